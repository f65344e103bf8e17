import re

NULL = r"\N"


def unescape(field):
    """Return the text that a field of the dump stands for."""
    field = re.sub(r"(?<!\\)\\t", "\t", field)
    field = re.sub(r"(?<!\\)\\n", "\n", field)
    return field.replace("\\\\", "\\")


def solve(line):
    fields = line.split("\t")
    return [None if field == NULL else unescape(field) for field in fields]
