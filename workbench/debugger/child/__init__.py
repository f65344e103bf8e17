"""The code that watches a solution from inside its worker."""
