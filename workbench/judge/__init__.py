"""Runs a solution in a child process and reports a verdict."""
