def index_in_line(line, column):
    """Return the index in the line that a column refers to."""
    units = 0
    for index, char in enumerate(line):
        units += 2 if ord(char) > 0xFFFF else 1
        if units > column:
            return index
    return len(line)


def offset_of(text, position):
    """Return the index in the text that a position refers to."""
    row, column = position
    lines = text.split("\n")
    if row >= len(lines):
        return len(text)
    line_start = sum(len(line) + 1 for line in lines[:row])
    return line_start + index_in_line(lines[row], column)


def apply_edit(text, start, end, new):
    return text[: offset_of(text, start)] + new + text[offset_of(text, end) :]


def solve(text, edits):
    for start, end, new in edits:
        text = apply_edit(text, start, end, new)
    return text
