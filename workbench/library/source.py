"""What the catalog asks of each place that cases come from."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from workbench.model.case import Case, Summary


class CaseSource(Protocol):
    """Any of these raises WorkbenchError if the source cannot be read."""

    def case(self, case_id: str) -> Case | None: ...

    def summary(self, case_id: str) -> Summary | None: ...

    def counts(self) -> dict[str, int]:
        """The size of each category."""

    def ids(self, category: str) -> list[str]:
        """A category's cases, in the order in which to take them."""

    def search(self, words: Sequence[str]) -> dict[str, list[str]]:
        """By category, the ids whose id, title, category or contract hold every folded word."""

    def categories_of(self, ids: Iterable[str]) -> dict[str, str]:
        """The category of each of `ids` that it has."""

    def related(self, case: Case, limit: int) -> list[str]: ...

    def near(self, text: str) -> Iterable[str]:
        """Some ids, among which are those that `text` may be a slip for."""

    def starting_with(self, prefix: str, limit: int) -> list[str]: ...
