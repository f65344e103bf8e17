"""Reads the forms in which Failure Map is published into the import store."""
