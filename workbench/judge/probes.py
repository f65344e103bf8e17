"""A case's probes: made once with Hypothesis, cached as data, and replayed against solutions."""

import ast
import hashlib
import json
import os
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import astuple, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import platformdirs

from workbench import __version__
from workbench.errors import CaseError, WorkbenchError
from workbench.files import write_whole
from workbench.judge import limits
from workbench.judge.fixtures import stopped
from workbench.judge.report import Fixture, ProbeStatus, Probing, Solution
from workbench.judge.sandbox import Sandbox
from workbench.library.case import Code
from workbench.library.names import needed_for, parse

COUNTEREXAMPLE = "counterexample"

_PATIENCE = 60.0  # the first use of `st.text()` builds Unicode tables for seconds, in silence


@dataclass(frozen=True)
class Probe:
    arguments: str
    expected: str
    packed: str
    """Both again, in a form that only a worker unpacks."""


def size(arguments: str) -> tuple[int, str]:
    """The order in which probes are tried, and in which a counterexample counts as smaller."""
    return len(arguments), arguments


def as_call(arguments: str) -> str:
    """`solve(1)` for the tuple literal `(1,)`."""
    return f"solve({arguments[1:-1].removesuffix(',')})"


def cached(code: Code) -> list[Probe] | None:
    try:
        checksum, _, data = _cache_file(code).read_bytes().partition(b"\n")
    except OSError:
        return None
    if checksum != hashlib.sha256(data).hexdigest().encode():
        return None
    return [Probe(*entry) for entry in json.loads(data)]


def search_sandbox() -> Sandbox:
    """A sandbox in which Hypothesis can keep its tables from one run to the next."""
    with suppress(OSError):
        _hypothesis_home().mkdir(parents=True, exist_ok=True)
    return Sandbox(writable=_hypothesis_home())


def generate(sandbox: Sandbox, code: Code, timeout: float) -> list[Probe]:
    """Takes seconds. The result is cached if the cache can be written."""
    probes = _answers(sandbox, _job("generate", code, timeout=max(timeout, 10 * limits.TIMEOUT)))
    if not probes:
        raise CaseError("probes.py: `inputs` gives no input")
    probes.sort(key=lambda probe: size(probe.arguments))
    data = json.dumps([astuple(probe) for probe in probes]).encode()
    with suppress(WorkbenchError):
        write_whole(_cache_file(code), hashlib.sha256(data).hexdigest().encode() + b"\n" + data)
    return probes


def answer(sandbox: Sandbox, code: Code, arguments: Iterable[str], timeout: float) -> list[Probe]:
    """The repair's answers for some tuple literals."""
    job = _job("answer", code, timeout=max(timeout, limits.TIMEOUT), arguments=list(arguments))
    return _answers(sandbox, job)


def replay(
    sandbox: Sandbox,
    code: Code,
    solution: Solution,
    probes: Sequence[Probe],
    timeout: float,
    *,
    lines: bool = False,
) -> Probing:
    job = _job("replay", code, solution, timeout=timeout, lines=lines)
    job["probes"] = [probe.packed for probe in probes]
    index, row = 0, {}
    with closing(sandbox.run(job, timeout + limits.GRACE)) as events:
        for event in events:
            match event["event"]:
                case "probe":
                    index = event["index"]
                case "agreed":
                    reached = frozenset(event.get("lines", ()))
                    return Probing(ProbeStatus.PASSED, len(probes), lines=reached)
                case "fault":
                    raise CaseError(event["message"])
                case "row" | "unloadable":
                    row = {"status": "error"} | event
                    break
                case "hung" | "exit" | "done":
                    row = stopped({"code": 0} | event, timeout)
    probe = probes[index]
    row |= {"label": COUNTEREXAMPLE, "arguments": probe.arguments, "expected": probe.expected}
    row["input"] = as_call(probe.arguments)
    return Probing(ProbeStatus.FAILED, index + 1, Fixture.from_event(row, 1, 0))


def smaller_arguments(
    sandbox: Sandbox, code: Code, solution: Solution, known: str, timeout: float
) -> set[str]:
    """The disagreements that Hypothesis meets while it shrinks, within the time limit."""
    deadline = time.monotonic() + limits.SHRINK_SECONDS
    found = set()
    job = _job("shrink", code, solution, timeout=timeout, known_size=len(known))
    with closing(sandbox.run(job, limits.SHRINK_SECONDS)) as events:
        for event in events:
            if event["event"] == "candidate":
                found.add(event["arguments"])
            if time.monotonic() > deadline:
                break
    return found


def _answers(sandbox: Sandbox, job: dict[str, Any]) -> list[Probe]:
    probes = []
    with closing(sandbox.run(job, _PATIENCE + job["timeout"])) as events:
        for event in events:
            match event["event"]:
                case "answer":
                    probes.append(Probe(event["arguments"], event["expected"], event["packed"]))
                case "fault":
                    raise CaseError(event["message"])
                case "hung" | "exit":
                    cause = stopped(event, _PATIENCE)["error"]["message"]
                    raise CaseError(f"repair.py or probes.py: {cause}")
    return probes


def _job(kind: str, code: Code, solution: Solution | None = None, **more: Any) -> dict[str, Any]:
    assert code.repair is not None and code.probes is not None
    job = {"kind": kind, "same": _same(code.probes), **more}
    if solution:
        job |= {"source": solution.source, "filename": solution.filename}
    if kind != "replay":
        home = _hypothesis_home()
        job |= {"repair": code.repair.encode(), "strategy": code.probes.encode()}
        job["home"] = str(home) if os.access(home, os.W_OK) else "."
    return job


@lru_cache(maxsize=16)
def _same(probes: str) -> bytes:
    """`same` and what it uses, without the rest, so that a replay never imports Hypothesis."""
    statements = needed_for(["same"], parse(probes, "probes.py").body)
    return "\n".join(map(ast.unparse, statements)).encode()


def _cache_file(code: Code) -> Path:
    name = f"{code.digest}-{__version__}-{sys.implementation.cache_tag}.json"
    return platformdirs.user_cache_path("fm-workbench") / "probes" / name


def _hypothesis_home() -> Path:
    return platformdirs.user_cache_path("fm-workbench") / "hypothesis"
