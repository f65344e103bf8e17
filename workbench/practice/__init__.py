"""The live loop, the user's editor, and what to do next."""
