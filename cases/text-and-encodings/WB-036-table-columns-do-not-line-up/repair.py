import unicodedata


def char_width(char):
    """Return the number of terminal columns that a character takes."""
    if unicodedata.category(char) == "Mn":
        return 0
    return 2 if unicodedata.east_asian_width(char) in ("W", "F") else 1


def text_width(text):
    return sum(char_width(char) for char in text)


def split_word(word, width):
    """Cut a word into pieces that each fit the column."""
    pieces = []
    piece, used = "", 0
    for char in word:
        needed = char_width(char)
        if used + needed > width:
            pieces.append(piece)
            piece, used = "", 0
        piece += char
        used += needed
    pieces.append(piece)
    return pieces


def wrap(text, width):
    """Return the lines of one cell."""
    lines = []
    for word in text.split():
        for piece in split_word(word, width):
            if lines and text_width(f"{lines[-1]} {piece}") <= width:
                lines[-1] += f" {piece}"
            else:
                lines.append(piece)
    return lines or [""]


def pad(text, width):
    return text + " " * (width - text_width(text))


def render_row(row, widths):
    """Return the lines of one row, with its cells side by side."""
    cells = [wrap(text, width) for text, width in zip(row, widths, strict=True)]
    height = max(len(lines) for lines in cells)
    columns = []
    for lines, width in zip(cells, widths, strict=True):
        filled = lines + [""] * (height - len(lines))
        columns.append([pad(line, width) for line in filled])
    return ["|".join(parts) for parts in zip(*columns, strict=True)]


def solve(rows, widths):
    return [line for row in rows for line in render_row(row, widths)]
