"""One judging sequence, and a folder with a Harness for each kind of case."""
