"""Gives the verdict on a solution: fixtures, then probes, then a smaller counterexample."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import replace
from typing import Self

from workbench.errors import CaseError
from workbench.judge import limits, probes
from workbench.judge.fixtures import FixtureRun
from workbench.judge.probes import Probe
from workbench.judge.report import Failure, Outcome, ProbeStatus, Probing, Report, Solution
from workbench.judge.sandbox import Sandbox
from workbench.judge.soundness import require_sound
from workbench.library.case import Case

_STATEFUL = "; alone this input passes, so something is kept from one call to the next"


class Judge:
    """Judges solutions of one case, from one thread at a time. Interrupt it by its sandbox."""

    def __init__(self, case: Case, sandbox: Sandbox, timeout: float = limits.TIMEOUT) -> None:
        self.case, self.sandbox, self.timeout = case, sandbox, timeout
        self._sound = False
        self._probes: Future[list[Probe]] | None = None
        self._answers: dict[str, Probe] = {}
        self._maker: Sandbox | None = None
        self._shrinker: Sandbox | None = None
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed = True
        for sandbox in (self._maker, self._shrinker):
            if sandbox:
                sandbox.close()

    def interrupt(self) -> None:
        """End the work in flight with Cancelled. Probes go on being made."""
        self.sandbox.interrupt()
        if self._shrinker:
            self._shrinker.interrupt()

    def check(self, solution: Solution, kept: Sequence[str] = ()) -> Report:
        """The whole verdict, however long the probes take to make."""
        report = self.probe(self.run_fixtures(solution), kept)
        return self.shrink(report, kept)

    def run_fixtures(self, solution: Solution, *, lines: bool = False) -> Report:
        with self._blaming_the_case():
            code = self.case.code
            if not self._sound:
                require_sound(self.sandbox, self.case, self.timeout)
                self._sound = True
            if len(solution.source) > limits.SOLUTION_BYTES:
                size = limits.SOLUTION_BYTES // 2**20
                report = Report(
                    solution, error=Failure(f"The file is over the limit of {size} MiB")
                )
            else:
                run = FixtureRun(self.sandbox, code, solution, self.timeout)
                report = run.run(lines=lines, inspect=lines)
        if code.probes is None:
            return replace(report, probing=Probing(ProbeStatus.UNAVAILABLE))
        return report

    def probe(self, report: Report, kept: Sequence[str] = ()) -> Report:
        """Settle a report whose fixtures all pass. `kept` counterexamples are tried first."""
        if report.verdict is not None:
            return report
        with self._blaming_the_case():
            # In a worker of their own, so that what was kept never changes what the probes find.
            if first := self.answers(sorted(kept, key=probes.size)):
                probing = self.replay(report.solution, first)
                if probing.counterexample:
                    return replace(report, probing=probing)
            return replace(report, probing=self.replay(report.solution, self.probes()))

    def shrink(self, report: Report, kept: Sequence[str] = ()) -> Report:
        """The same report, with the smallest counterexample that can be found in time."""
        found = report.probing.counterexample
        if not found or not found.arguments or found.fatal or found.status is Outcome.TIMEOUT:
            return report
        candidates = {found.arguments}
        with self._blaming_the_case():
            if found.arguments not in kept:
                self._shrinker = self._shrinker or self._search_sandbox()
                self._shrinker.resume()
                self.sandbox.raise_if_interrupted()
                code, solution = self.case.code, report.solution
                candidates |= probes.smaller_arguments(
                    self._shrinker, code, solution, found.arguments, self.timeout
                )
            # The search ran the repair beside the solution, so its finds are confirmed apart.
            for arguments in dict.fromkeys([min(candidates, key=probes.size), found.arguments]):
                if smaller := self.replay(
                    report.solution, self.answers([arguments])
                ).counterexample:
                    return replace(report, probing=replace(report.probing, counterexample=smaller))
        stateful = replace(found, difference=(found.difference or "it fails") + _STATEFUL)
        return replace(report, probing=replace(report.probing, counterexample=stateful))

    def replay(self, solution: Solution, some: Sequence[Probe], *, lines: bool = False) -> Probing:
        return probes.replay(
            self.sandbox, self.case.code, solution, some, self.timeout, lines=lines
        )

    def answers(self, arguments: Sequence[str]) -> list[Probe]:
        """The repair's answers, from a process that loads no solution."""
        if missing := [text for text in arguments if text not in self._answers]:
            answers = probes.answer(self.sandbox, self.case.code, missing, self.timeout)
            self._answers.update(zip(missing, answers, strict=True))
        return [self._answers[text] for text in arguments]

    def probes(self) -> list[Probe]:
        future = self.prepare()
        while not wait([future], timeout=0.005).done:
            self.sandbox.raise_if_interrupted()
        if future.exception():
            self._probes = None  # the cause may pass, so the next save tries again
        return future.result()

    def prepare(self) -> Future[list[Probe]]:
        """Read the probes from the cache, or start to make them in the background."""
        if self._probes is None:
            self._probes = future = Future[list[Probe]]()
            code = self.case.code
            if (known := [] if code.probes is None else probes.cached(code)) is not None:
                future.set_result(known)
            else:
                self._maker = self._search_sandbox()
                threading.Thread(target=self._make, args=(self._maker, future), daemon=True).start()
        return self._probes

    def _make(self, sandbox: Sandbox, future: Future[list[Probe]]) -> None:
        try:
            with sandbox:
                made = probes.generate(sandbox, self.case.code, self.timeout)
        except Exception as error:
            future.set_exception(error)
        else:
            future.set_result(made)

    def _search_sandbox(self) -> Sandbox:
        sandbox = probes.search_sandbox()
        if self._closed:
            sandbox.close()
        return sandbox

    @contextmanager
    def _blaming_the_case(self) -> Iterator[None]:
        try:
            yield
        except CaseError as error:
            raise CaseError(
                f"{self.case.id} cannot be judged, and the fault is in the case, not in your "
                f"solution: {error}"
            ) from error
