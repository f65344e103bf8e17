"""Fixtures as people read them: those that are alike in several variants share a row."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from workbench.model.report import Report, Result, without_addresses

Key = tuple[int, str, int]
"""Names a fixture from one run to the next: its variant, its label, and which use of the label."""


@dataclass(frozen=True)
class Row:
    result: Result
    """The first of the alike fixtures."""
    keys: tuple[Key, ...]

    @property
    def variants(self) -> str:
        """`N=2`, `N=1-5` or `N=1,3`."""
        numbers = [key[0] for key in self.keys]
        if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
            return f"N={numbers[0]}-{numbers[-1]}"
        return "N=" + ",".join(map(str, numbers))


def rows_of(fixtures: Iterable[Result]) -> list[Row]:
    """In the order of running, so that the first screenful shows each kind of fixture."""
    uses: Counter[tuple[int, str]] = Counter()
    alike: dict[tuple[object, ...], tuple[Result, list[Key]]] = {}
    for f in fixtures:
        use = uses[f.variant, f.label]
        uses[f.variant, f.label] += 1
        look = (f.look, use, f.error and f.error.traceback, without_addresses(f.output))
        alike.setdefault(look, (f, []))[1].append((f.variant, f.label, use))
    return [Row(fixture, tuple(keys)) for fixture, keys in alike.values()]


def tally(report: Report) -> tuple[int, int]:
    """How many rows pass, and how many there are."""
    rows = rows_of(report.fixtures)
    return sum(row.result.passed for row in rows), len(rows)
