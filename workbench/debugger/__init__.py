"""Looks inside a run: its recording, the lines that it reaches, and pdb."""
