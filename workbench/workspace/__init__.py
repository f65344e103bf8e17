"""The user's files: solutions, history, progress and settings."""
