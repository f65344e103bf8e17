"""The commands, with their plain and JSON output."""
