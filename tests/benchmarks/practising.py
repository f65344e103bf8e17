"""The launch after years of practice."""

import random
from datetime import UTC, datetime, timedelta

from tests.benchmarks.peers import BIN
from tests.benchmarks.timing import compare, launch_time
from tests.sittings import write_sitting
from workbench.model.report import Verdict
from workbench.workspace.workspace import Workspace

SITTINGS = 10_000


def sittings(space):
    full, empty = (Workspace(space.root / name, print) for name in ("practised", "fresh"))
    cases, chance, now = list(space.catalog.folders.values()), random.Random(0), datetime.now(UTC)
    for number in range(SITTINGS):
        case, when = cases[number % len(cases)], now - timedelta(hours=3 * (SITTINGS - number))
        go = {"number": number // len(cases) + 1, "again": number >= len(cases)}
        write_sitting(full, case.id, case.fault, when, seconds=chance.randrange(60, 1500), **go)
    for case in cases:
        full.progress.record(case.id, Verdict.SOLVED)
    homes = [{"FM_WORKBENCH_HOME": str(each.root)} for each in (full, empty)]
    pairs = [
        [launch_time([BIN / "fm-workbench"], cases[0].title, env=env) for env in homes]
        for _ in range(25)
    ]
    ours, theirs = zip(*pairs, strict=True)
    compare(f"Launch with {SITTINGS:,} sittings", ours, "with none", theirs, 1.1)
