"""Runs typed jobs in confined workers, and streams their events back. It knows no kind of case."""
