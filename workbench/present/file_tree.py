"""A project's files as a tree, and finding a file or a text among them."""

from collections.abc import Iterator
from dataclasses import dataclass

from workbench.model.snapshot import Location, Snapshot


@dataclass(frozen=True)
class TreeRow:
    name: str
    """The whole path. That of a folder ends in a slash."""
    change: str = ""
    """`changed`, `added` or `deleted`, since the starter."""

    @property
    def is_file(self) -> bool:
        return not self.name.endswith("/") and self.change != "deleted"

    @property
    def indented(self) -> str:
        parents = self.name.rstrip("/").rpartition("/")[0]
        depth = parents.count("/") + bool(parents)
        return "  " * depth + self.name.removeprefix(f"{parents}/")


def tree_of(solution: Snapshot, starter: Snapshot) -> list[TreeRow]:
    """Each folder's own files come before its folders, so the README is near the top."""
    rows: dict[str, TreeRow] = {}
    for name in sorted(
        {*solution.files, *starter.files}, key=lambda name: [*name.split("/")[:-1], "", name]
    ):
        parts = name.split("/")
        for folder in ("/".join(parts[:depth]) + "/" for depth in range(1, len(parts))):
            rows.setdefault(folder, TreeRow(folder))
        now, then = solution.files.get(name), starter.files.get(name)
        change = (
            "added" if then is None else "deleted" if now is None else "changed" * (now != then)
        )
        rows[name] = TreeRow(name, change)
    return list(rows.values())


def occurrences(solution: Snapshot, text: str) -> Iterator[tuple[Location, str]]:
    """The lines that hold `text`. Letter case counts only if it has a capital."""
    exact = text != text.lower()
    # The code before its tests, and the README last.
    for name in sorted(solution.files, key=lambda name: (not name.endswith(".py"), "test" in name)):
        content = "" if b"\0" in solution.files[name] else solution.text(name)
        if text in (content if exact else content.lower()):
            for number, line in enumerate(content.split("\n"), start=1):
                if text in (line if exact else line.lower()):
                    yield Location(name, number), line.strip()


def same_line(at: Location, was: Snapshot, now: Snapshot) -> Location:
    """Where a line of one version of a file has gone in another: the nearest that reads alike."""
    if was.files.get(at.file) == now.files.get(at.file):
        return at
    wanted = was.text(at.file).split("\n")[at.line - 1 : at.line]
    alike = (n for n, line in enumerate(now.text(at.file).split("\n"), start=1) if [line] == wanted)
    return Location(at.file, min(alike, key=lambda n: abs(n - at.line), default=at.line))
