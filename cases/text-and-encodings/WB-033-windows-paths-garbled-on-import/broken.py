NULL = r"\N"


def unescape(field):
    """Return the text that a field of the dump stands for."""
    field = field.replace(r"\t", "\t")
    field = field.replace(r"\n", "\n")
    return field.replace("\\\\", "\\")


def solve(line):
    fields = line.split("\t")
    return [None if field == NULL else unescape(field) for field in fields]
