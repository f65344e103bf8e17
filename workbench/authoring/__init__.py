"""Scaffolding cases and proving them sound."""
