import re

NULL = r"\N"
ESCAPES = {"t": "\t", "n": "\n", "\\": "\\"}


def unescape(field):
    """Return the text that a field of the dump stands for."""
    return re.sub(r"\\([tn\\])", lambda match: ESCAPES[match[1]], field)


def solve(line):
    fields = line.split("\t")
    return [None if field == NULL else unescape(field) for field in fields]
