"""Handing cases out in packs, taking them in, and judging the work that comes back."""
