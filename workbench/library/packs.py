"""The installed packs, as a source of the cases that they carry."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from workbench.errors import CaseError, WorkbenchError
from workbench.library.folders import Folders
from workbench.library.pack import MANIFEST, Pack, read_pack
from workbench.text import caseless


class Packs(Folders):
    """Where two packs carry one case, the copy that was installed last is used."""

    def __init__(self, root: Path) -> None:
        super().__init__([])
        self.installed: list[Pack] = []
        """In order of name, with `Week 2` before `Week 10`."""
        for folder in sorted(filter(os.path.isdir, root.glob("[!.]*"))):
            try:
                pack = read_pack(folder)
                if twin := self.named(pack.name):
                    raise WorkbenchError(f"{folder}: has the same `name` as {twin.root}")
                self.installed.append(pack)
            except WorkbenchError as error:
                self.problems.append(str(error))
        for pack in sorted(self.installed, key=_installed_at):
            for case_id in pack.carried:
                try:
                    self._known[case_id] = pack.case(case_id)
                    self.paths[case_id] = pack.folder(case_id)
                except CaseError as error:
                    self.problems.append(f"{error}. Import {pack.name} again.")
                    self.broken[case_id] = error
        self.installed.sort(
            key=lambda p: re.sub(r"\d+", lambda n: n[0].zfill(60), caseless(p.name))
        )

    def named(self, name: str) -> Pack | None:
        wanted = caseless(name).split()
        return next(
            (pack for pack in self.installed if caseless(pack.name).split() == wanted), None
        )

    def give_up(self, ids: Iterable[str]) -> None:
        """For the ids that a later release has given to bundled cases."""
        for case_id in self._known.keys() & ids:
            del self._known[case_id], self.paths[case_id]


def _installed_at(pack: Pack) -> float:
    try:
        return os.path.getmtime(pack.root / MANIFEST)
    except OSError:  # it is being removed
        return 0
