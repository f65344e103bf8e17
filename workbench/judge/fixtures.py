"""Runs a case's fixtures, replaying in a fresh child after a hang, a crash or an escape."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from workbench.errors import CaseError
from workbench.judge import limits
from workbench.judge.guard import FILENAME, guard
from workbench.judge.report import Failure, Fixture, Outcome, Report, Solution
from workbench.judge.sandbox import Event, Sandbox, ending
from workbench.library.case import VARIANTS, Code
from workbench.library.names import globals_of

OUTSIDE = "fixture code"
"""The label of a failure outside any check."""

_ESCAPES = 20  # after this many replays of a variant, its exceptions are taken to be uncaught


def fixtures_job(
    code: Code, solution: Solution, variants: Sequence[int], earlier: Iterable[Fixture], **more: Any
) -> dict[str, Any]:
    """A job that steps around the `earlier` fixtures that hung, crashed or raised."""
    guarded = guard(code.checks, code.shared)
    replay: dict[int, tuple[set[int], set[int]]] = {}
    for fixture in earlier:
        skip, swallow = replay.setdefault(fixture.variant, (set(), set()))
        if fixture.fatal or fixture.status in (Outcome.TIMEOUT, Outcome.SKIPPED):
            skip.add(fixture.spans[-1])
        elif fixture.status is Outcome.ERROR:
            swallow.add(fixture.spans[-1])
    return {
        "kind": "fixtures",
        "source": solution.source,
        "filename": solution.filename,
        "checks": guarded.code,
        "checks_name": FILENAME,
        "protected": guarded.protected,
        "shared": code.shared,
        "starter": code.starter.encode() if code.shared else b"",
        "starter_names": _bound(code.starter) & code.shared if code.shared else frozenset(),
        "variants": list(variants),
        "replay": replay,
        "most": limits.FIXTURES_PER_VARIANT,
        "strikes": 0,
        "slow": set(),
    } | more


def stopped(event: Event, timeout: float) -> dict[str, Any]:
    """The result of the work during which a child hung or died."""
    if event["event"] == "hung":
        message = f"took longer than {timeout:g} s, and could not be interrupted"
        return {"status": "timeout", "error": {"message": message}, "fatal": True}
    return {"status": "error", "error": {"message": ending(event)}, "fatal": True}


@lru_cache(maxsize=16)
def _bound(starter: str) -> frozenset[str]:
    return globals_of(starter).bound


@dataclass
class _Open:
    """A check or a loose call that has started."""

    spans: list[int]
    label: str
    calls: list[str]


class FixtureRun:
    def __init__(self, sandbox: Sandbox, code: Code, solution: Solution, timeout: float) -> None:
        self._sandbox, self._code, self._timeout = sandbox, code, timeout
        self._report = Report(solution)
        self._rows: dict[int, list[Fixture]] = {}
        self._ended: set[int] = set()
        self._escapes = 0
        self._compiled: dict[str, str] = {}

    def run(self, variants: Sequence[int] = VARIANTS, **options: Any) -> Report:
        """Raises CaseError if the fixture code fails without the solution having a part in it."""
        while not self._report.error and (left := [n for n in variants if n not in self._ended]):
            # A published program has a process to itself, and may lean on that.
            self._one_child(left[:1] if self._code.repair is None else left, options)
        if self._report.error:
            return self._report
        fixtures = self._fixtures()
        empty = [n for n in variants if not self._rows.get(n)]
        if empty and all(fixture.passed for fixture in fixtures):
            raise CaseError(f"checks.py runs no fixture for N = {empty[0]}")
        return replace(self._report, fixtures=fixtures)

    def _fixtures(self) -> tuple[Fixture, ...]:
        return tuple(row for rows in self._rows.values() for row in rows)

    def _one_child(self, variants: list[int], options: dict[str, Any]) -> None:
        known = self._fixtures()
        slow = {(f.label, f.variant) for f in known if f.status is Outcome.TIMEOUT}
        strikes = sum(f.fatal or f.status is Outcome.TIMEOUT for f in known)
        job = fixtures_job(self._code, self._report.solution, variants, known, **options)
        job |= {"timeout": self._timeout, "strikes": strikes, "slow": slow}
        job["compiled"] = self._compiled
        if self._escapes >= _ESCAPES:
            job["protected"] = frozenset()
        n, index, loading = variants[0], 0, True
        opened: list[_Open] = []
        with closing(self._sandbox.run(job, self._timeout + limits.GRACE)) as events:
            for event in events:
                match event["event"]:
                    case "variant":
                        n, index, loading = event["n"], 0, True
                    case "compiled":
                        self._compiled[event["filename"]] = event["code"]
                    case "loaded":
                        loading, opened = False, [_Open([-1], OUTSIDE, [])]
                        self._loaded(event)
                    case "open":
                        opened.append(_Open([event["span"]], event["label"], []))
                    case "call" if event["span"]:
                        opened[0] = _Open([event["span"], -1], OUTSIDE, [event["text"]])
                    case "call":
                        opened[-1].calls.append(event["text"])
                    case "closed":
                        del opened[max(1, len(opened) - 1) :]
                    case "row":
                        del opened[max(1, len(opened) - 1) :]
                        self._add(event, n, index)
                        index += 1
                    case "escaped":
                        del self._rows.setdefault(n, [])[event["index"] :]
                        self._add(event["row"], n, event["index"])
                        self._escapes += 1
                        if self._escapes > _ESCAPES * len(VARIANTS):
                            self._ended.add(n)
                    case "ended":
                        self._ended.add(n)
                    case "unloadable":
                        failure = Failure(**event["error"])
                        self._report = replace(self._report, error=failure, output=event["output"])
                    case "hung" | "exit" if n not in self._ended and not self._report.error:
                        self._lost(event, n, index, None if loading else opened[-1], strikes)

    def _loaded(self, event: Event) -> None:
        lines = self._report.lines.union(event.get("lines", ()))
        self._report = replace(self._report, output=event["output"], lines=lines)

    def _add(self, row: dict[str, Any], n: int, index: int) -> None:
        if row.get("blameless"):
            raise CaseError(f"checks.py fails for N = {n}: {row['error']['message']}")
        rows = self._rows.setdefault(n, [])
        if index >= len(rows) or (row["spans"][-1] < 0 and row["status"] != "skipped"):
            rows.append(Fixture.from_event(row, n, len(rows)))
        elif rows[index].expected is None:  # the first result stands; a replay only adds to it
            rows[index] = replace(rows[index], expected=row.get("expected"))

    def _lost(self, event: Event, n: int, index: int, work: _Open | None, strikes: int) -> None:
        result = stopped(event, self._timeout)
        if work is None:
            failure = Failure(f"While the file was loading, {_subject(result)}")
            self._report = replace(self._report, error=failure)
            return
        rows = self._rows.setdefault(n, [])
        replayed = index < len(rows)
        where = {"label": work.label, "spans": work.spans, "input": "\n".join(work.calls) or None}
        rows.append(Fixture.from_event(result | where, n, len(rows)))
        if strikes >= limits.STRIKES:
            self._ended.update(VARIANTS)
        elif replayed or work.spans[-1] < 0:  # no replay could step around it
            self._ended.add(n)


def _subject(result: dict[str, Any]) -> str:
    message: str = result["error"]["message"]
    return f"it {message}" if result["status"] == "timeout" else message
