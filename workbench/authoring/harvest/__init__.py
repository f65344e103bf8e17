"""Makes project cases from the fixes in a git history."""
