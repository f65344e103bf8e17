"""The SQLite file that holds imported cases."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from workbench.library.case import Case, Summary


class Store:
    """Reads imported cases. A missing file is an empty store, and reading never creates one."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def close(self) -> None:
        """Release the file. The next read opens it again."""

    def counts(self) -> dict[str, int]:
        """How many cases each category holds."""
        return {}

    def ids(self, category: str) -> list[str]:
        """A category's ids, in numeric order."""
        return []

    def search(self, words: Sequence[str]) -> dict[str, list[str]]:
        """By category, the ids whose id, title, category or contract hold every casefolded word."""
        return {}

    def categories_of(self, ids: Iterable[str]) -> dict[str, str]:
        """The category of each of `ids` that the store holds."""
        return {}

    def summary(self, case_id: str) -> Summary | None:
        return None

    def case(self, case_id: str) -> Case | None:
        return None

    def related(self, case_id: str, limit: int) -> list[str]:
        """Other cases of the same family or evaluation group."""
        return []

    def near(self, text: str) -> Iterator[str]:
        """A few hundred ids at most, among which are those that `text` may be a slip for."""
        return iter(())

    def starting_with(self, prefix: str, limit: int) -> list[str]:
        return []
