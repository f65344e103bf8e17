"""Code as panes show it: in colours, or as a diff."""

import difflib
from functools import lru_cache

from rich.text import Text

from workbench.model.snapshot import Snapshot
from workbench.text import visible, without_header
from workbench.tui.lines import Block, line, prose

TAB = "→"

_COLOURED_CHARS = 50_000  # Pygments takes about a second for each megabyte
_DIFF_LINES = 2_000


def _show_tabs(code: str) -> str:
    """Among spaces, a tab is an error that nothing else on the screen would show."""
    return code.replace("\t", f"{TAB:<4}")


@lru_cache(maxsize=4)
def python(source: str) -> list[Text]:
    """A Text for each line of the source, in colours."""
    source = _show_tabs(visible(source)).removesuffix("\n")
    if len(source) > _COLOURED_CHARS:
        return [Text(row) for row in source.split("\n")]
    from pygments import token  # 60 ms that the browser's first paint does not need
    from pygments.lexers.python import PythonLexer

    styles = (
        (token.Comment, "muted"),
        (token.String, "string"),
        (token.Number, "number"),
        (token.Keyword, "keyword"),
        (token.Operator.Word, "keyword"),
        (token.Name.Function, "heading"),
        (token.Name.Class, "heading"),
        (token.Name.Builtin, "accent"),
    )
    rows = [Text()]
    for _, kind, value in PythonLexer().get_tokens_unprocessed(source):
        style = next((name for parent, name in styles if token.is_token_subtype(kind, parent)), "")
        first, *rest = value.split("\n")
        rows[-1].append(first, style)
        for piece in rest:
            rows.append(Text().append(piece, style))
    return rows


def diff(old: Snapshot, new: Snapshot, context: int = 3) -> list[Block]:
    """The changed lines with a little context, leaving out the contract's comment."""
    before, after = (without_header(each.text())[1].rstrip().split("\n") for each in (old, new))
    cut = max(len(before), len(after)) > _DIFF_LINES
    blocks = []
    rows = difflib.unified_diff(before[:_DIFF_LINES], after[:_DIFF_LINES], n=context, lineterm="")
    for row in list(rows)[3:]:
        style = {"+": "good", "-": "bad", "@": "muted"}.get(row[0], "")
        sign, text = (" ", "⋯") if row[0] == "@" else (row[0], _show_tabs(row[1:]))
        blocks.append(Block(line((text, style)), line((f"{sign} ", style))))
    if cut:
        blocks += prose(f"Only the first {_DIFF_LINES:,} lines were compared.", "muted")
    return blocks or prose("No difference in the code.", "muted")
