"""What belongs to the user: workspace, solutions, history, progress and the live checks."""
