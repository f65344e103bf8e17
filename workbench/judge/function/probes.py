"""A case's probes: made once with Hypothesis, answered by the repair, replayed on solutions."""

import ast
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import cached_property

from workbench.errors import CaseError
from workbench.judge.function import probe_cache
from workbench.judge.function import protocol as said
from workbench.judge.function.arguments import as_call, size
from workbench.judge.function.code import FunctionCode
from workbench.judge.function.names import needed_for, parse
from workbench.judge.function.protocol import HOST, Probe
from workbench.model import limits
from workbench.model.report import Outcome, ProbeStatus, Probing, Result, Role
from workbench.model.snapshot import Snapshot
from workbench.sandbox.child.observer import UNWATCHED, Watch
from workbench.sandbox.protocol import Host, Job, Judged, Lost, NotLoaded
from workbench.sandbox.sandbox import Sandbox

_PATIENCE = 60.0  # the first use of `st.text()` builds Unicode tables for seconds, in silence


class Probes:
    def __init__(self, code: FunctionCode, repair: Snapshot, sandbox: Sandbox, timeout: float):
        self._code, self._repair = code, repair.source
        self._sandbox, self._timeout = sandbox, timeout
        self._all: Future[list[Probe]] | None = None
        self._answers: dict[str, Probe] = {}
        self._maker: Sandbox | None = None
        self._closed = False

    def prepare(self) -> Future[list[Probe]]:
        """Read them from the cache, or start to make them in the background."""
        if self._all is None:
            self._all = future = Future[list[Probe]]()
            if (known := probe_cache.load(self._code.digest)) is not None:
                future.set_result(known)
            else:
                self._maker = Sandbox()
                if self._closed:
                    self._maker.close()
                threading.Thread(target=self._make, args=(self._maker, future), daemon=True).start()
        return self._all

    def close(self) -> None:
        self._closed = True
        if self._maker:
            self._maker.close()

    def all(self) -> list[Probe]:
        future = self.prepare()
        while not wait([future], timeout=0.005).done:
            self._sandbox.raise_if_interrupted()
        if future.exception():
            self._all = None  # the cause may pass, so the next save tries again
        return future.result()

    def answers(self, arguments: Sequence[str]) -> list[Probe]:
        """The repair's answers for some tuple literals."""
        if missing := [text for text in arguments if text not in self._answers]:
            timeout = max(self._timeout, limits.TIMEOUT)
            job = said.Answer(host=HOST, timeout=timeout, repair=self._repair, arguments=missing)
            self._answers.update(zip(missing, _collect(self._sandbox, job), strict=True))
        return [self._answers[text] for text in arguments]

    def replay(
        self, solution: Snapshot, some: Sequence[Probe], watch: Watch = UNWATCHED
    ) -> Probing:
        job = said.Replay(
            host=HOST,
            timeout=self._timeout,
            solution=solution,
            packed=[probe.packed for probe in some],
            same=self._same,
            watch=watch,
        )
        at, found = 0, Lost(code=0).result("", self._timeout)
        with self._sandbox.run(job) as events:
            for event in events:
                match event:
                    case said.Probed(position):
                        at = position
                    case said.Agreed(lines):
                        return Probing(ProbeStatus.PASSED, len(some), lines=lines)
                    case said.Fault(message):
                        raise CaseError(message)
                    case Judged(result):
                        found = result
                        break
                    case NotLoaded(error, output):
                        found = Result("", Outcome.ERROR, error=error, output=output)
                        break
                    case Lost():
                        found = event.result("", self._timeout)
        arguments, expected, _ = some[at]
        found = replace(found, label="counterexample", role=Role.COUNTEREXAMPLE)
        found = replace(found, arguments=arguments, input=as_call(arguments), expected=expected)
        return Probing(ProbeStatus.FAILED, at + 1, found)

    def smaller(self, solution: Snapshot, known: str) -> set[str]:
        """The disagreements that Hypothesis meets while it shrinks, within the time limit."""
        deadline, found = time.monotonic() + limits.SHRINK_SECONDS, set()
        search = vars(self._search(self._timeout))
        job = said.Shrink(**search, solution=solution, known_size=len(known))
        with self._sandbox.run(job, limits.SHRINK_SECONDS) as events:
            for event in events:
                if isinstance(event, said.Candidate):
                    found.add(event.arguments)
                if time.monotonic() > deadline:
                    break
        return found

    @cached_property
    def _same(self) -> bytes:
        """`same` and what it uses, without the rest, so that a replay never imports Hypothesis."""
        statements = needed_for(["same"], parse(self._code.probes, "probes.py").body)
        return "\n".join(map(ast.unparse, statements)).encode()

    def _search(self, timeout: float) -> said.Generate:
        return said.Generate(
            host=Host("workbench.judge.function.child.search", probe_cache.hypothesis_home()),
            timeout=timeout,
            repair=self._repair,
            strategy=self._code.probes.encode(),
            same=self._same,
        )

    def _make(self, sandbox: Sandbox, future: Future[list[Probe]]) -> None:
        try:
            with sandbox:
                made = _collect(sandbox, self._search(max(self._timeout, 10 * limits.TIMEOUT)))
            if not made:
                raise CaseError("probes.py: `inputs` gives no input")
            made.sort(key=lambda probe: size(probe.arguments))
            probe_cache.store(self._code.digest, made)
        except Exception as error:
            future.set_exception(error)
        else:
            future.set_result(made)


def _collect(sandbox: Sandbox, job: Job) -> list[Probe]:
    probes = []
    with sandbox.run(job, patience := _PATIENCE + (job.timeout or 0)) as events:
        for event in events:
            match event:
                case Probe():
                    probes.append(event)
                case said.Fault(message):
                    raise CaseError(message)
                case Lost():
                    raise CaseError(f"repair.py or probes.py: {event.cause(patience)}")
    return probes
