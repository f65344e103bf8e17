"""Locks as text."""

from collections.abc import Iterator

from hamper.errors import ParseError
from hamper.lines import Line, read_lines
from hamper.lock import Lock, Locked
from hamper.names import canonical, name_set
from hamper.version import Version

HEADER = "hamper-lock 1"
_LISTS = ("features", "needs")


def dumps(lock: Lock) -> str:
    """The text of a lock file. It is sorted throughout, to keep diffs small."""
    lines = [HEADER, " ".join(["roots", *sorted(lock.roots)])]
    for entry in lock.values():
        lines += ["", f"package {entry.name} {entry.version}"]
        if entry.features:
            lines.append(f"  features {' '.join(sorted(entry.features))}")
        if entry.needs:
            lines.append(f"  needs {' '.join(sorted(entry.needs))}")
    return "\n".join(lines) + "\n"


def loads(text: str) -> Lock:
    """The lock that a lock file describes."""
    lines = read_lines(text)
    if not lines or f"{lines[0].keyword} {lines[0].rest}" != HEADER:
        raise ParseError(f"a lock file starts with {HEADER!r}")
    if len(lines) < 2 or lines[1].keyword != "roots":
        raise lines[0].error("the roots must come next")
    roots = name_set(lines[1].rest.split())
    entries = list(_entries(lines[2:]))
    _check_names(roots, entries)
    return Lock(roots, entries)


def _entries(lines: list[Line]) -> Iterator[Locked]:
    heading: Line | None = None
    lists: dict[str, frozenset[str]] = {}
    for line in lines:
        if line.keyword == "package":
            if heading:
                yield _entry(heading, lists)
            heading, lists = line, {}
        elif line.keyword in _LISTS and heading:
            lists[line.keyword] = name_set(line.rest.split())
        else:
            raise line.error(f"unexpected {line.keyword!r}")
    if heading:
        yield _entry(heading, lists)


def _entry(heading: Line, lists: dict[str, frozenset[str]]) -> Locked:
    words = heading.rest.split()
    if len(words) != 2:
        raise heading.error("expected a name and a version")
    return Locked(canonical(words[0]), Version.parse(words[1]), **lists)


def _check_names(roots: frozenset[str], entries: list[Locked]) -> None:
    listed: set[str] = set()
    for entry in entries:
        if entry.name in listed:
            raise ParseError(f"{entry.name} is listed twice")
        listed.add(entry.name)
    mentioned = roots.union(*(entry.needs for entry in entries))
    if missing := mentioned - listed:
        raise ParseError(f"needed but not listed: {', '.join(sorted(missing))}")
