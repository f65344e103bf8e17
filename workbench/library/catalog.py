"""Every case that a workspace can practise: bundled, the user's own, and imported."""

import difflib
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar, cast

from workbench.errors import CaseError, WorkbenchError
from workbench.library.case import Case, Origin, Summary, parse_id
from workbench.library.folder import case_folders, read_case
from workbench.library.store import Store
from workbench.library.store_format import fold

T = TypeVar("T")

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the cases inside the package; a checkout has them beside it.
BUNDLED = _PACKAGE / "cases" if (_PACKAGE / "cases").is_dir() else _PACKAGE.parent / "cases"
MAX_RELATED = 8


class Catalog:
    """Case folders are read at once. Imported cases stay in the store until asked for."""

    def __init__(self, own: Path, store: Store) -> None:
        self.store = store
        self.problems: list[str] = []
        """What could not be read. Everything else still loads."""
        self.broken: dict[str, str] = {}
        """The problem with each broken folder, by the id that its name begins with."""
        found: dict[str, Case] = {}
        for root, origin in ((BUNDLED, Origin.BUNDLED), (own, Origin.OWN)):
            for folder in case_folders(root):
                try:
                    case = read_case(folder, origin)
                    if case.id in found:
                        raise CaseError(f"{folder / 'case.toml'}: `id` {case.id} is already taken")
                    found[case.id] = case
                except CaseError as error:
                    self.problems.append(str(error))
                    name = parse_id("-".join(folder.name.split("-")[:2])) or folder.name
                    self.broken[name] = str(error)
        ordered = sorted(found.values(), key=lambda c: (c.category.casefold(), c.difficulty, c.id))
        self.folders = {case.id: case for case in ordered}

    def get(self, text: str) -> Case:
        """The case with this id, in any letter case. An unknown id suggests near ones."""
        wanted = text.strip().upper()
        if wanted in self.folders:
            return self.folders[wanted]
        if wanted in self.broken:
            raise CaseError(self.broken[wanted])
        if parse_id(wanted) and (case := self.store.case(wanted)):
            return case
        wanted = wanted[:40].encode("ascii", "replace").decode()
        near = difflib.get_close_matches(wanted, {*self.folders, *self.store.near(wanted)})
        advice = f"Did you mean {', '.join(near)}?" if near else "`fm-workbench list` shows them."
        raise WorkbenchError(f"There is no case {text[:60]!r}. {advice}")

    def has(self, case_id: str) -> bool:
        """Whether the id is in use, even by a broken folder. Raises if the store cannot tell."""
        return bool(
            case_id in self.folders or case_id in self.broken or self.store.summary(case_id)
        )

    def summary(self, case_id: str) -> Summary | None:
        return self.folders.get(case_id) or self._imported(lambda s: s.summary(case_id), None)

    def counts(self) -> dict[str, int]:
        """The size of each category, in the order that categories are shown."""
        imported = Counter(self._imported(Store.counts, {}))
        imported -= Counter(self._imported(lambda s: s.categories_of(self.folders), {}).values())
        sizes = Counter(case.category for case in self.folders.values())
        sizes.update({name: imported[name] for name in sorted(imported, key=str.casefold)})
        return dict(sizes)

    def ids(self, category: str) -> list[str]:
        """A category's cases, easiest first, then the imported ones."""
        ours = [case.id for case in self.folders.values() if case.category == category]
        return ours + self._unshadowed(self._imported(lambda s: s.ids(category), []))

    def search(self, text: str) -> dict[str, list[str]]:
        """By category, the cases whose id, title, category or contract hold every word."""
        words = fold(text).split()
        found: dict[str, list[str]] = {}
        for case in self.folders.values():
            public = fold(f"{case.id}\n{case.title}\n{case.category}\n{case.contract}")
            if all(word in public for word in words):
                found.setdefault(case.category, []).append(case.id)
        imported = self._imported(lambda s: s.search(words), {})
        for category in sorted(imported, key=str.casefold):
            if ids := self._unshadowed(imported[category]):
                found.setdefault(category, []).extend(ids)
        return found

    def categories_of(self, ids: Iterable[str]) -> dict[str, str]:
        """The category of each of `ids` that still exists."""
        wanted = set(ids)
        imported = self._imported(lambda s: s.categories_of(wanted - self.folders.keys()), {})
        return imported | {i: self.folders[i].category for i in wanted & self.folders.keys()}

    def related(self, case: Case) -> list[Summary]:
        """Cases with the same mechanism, then those with the same kind of fault."""
        others = [other for other in self.folders.values() if other.id != case.id]
        ids = [other.id for other in others if case.group and other.group == case.group]
        ids += self._imported(lambda s: s.related(case.id, MAX_RELATED), [])
        ids += [other.id for other in others if other.fault == case.fault][:3]
        summaries = map(self.summary, list(dict.fromkeys(ids))[:MAX_RELATED])
        return [summary for summary in summaries if summary]

    def complete(self, prefix: str) -> list[Summary]:
        """The cases whose id begins with `prefix`, for a shell."""
        prefix = prefix.upper()
        ids = [case_id for case_id in self.folders if case_id.startswith(prefix)]
        ids += self._unshadowed(self._imported(lambda s: s.starting_with(prefix, 200), []))
        return [summary for summary in map(self.summary, sorted(ids)) if summary]

    def _unshadowed(self, ids: list[str]) -> list[str]:
        return [case_id for case_id in ids if case_id not in self.folders]

    def _imported(self, read: Callable[[Store], T], otherwise: Any) -> T:
        """A store that cannot be read is a problem to report, not the end of the other cases."""
        try:
            return read(self.store)
        except WorkbenchError as error:
            if str(error) not in self.problems:
                self.problems.append(str(error))
            return cast(T, otherwise)
