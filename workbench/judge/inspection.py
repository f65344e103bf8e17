"""Looks inside a solution on request: a trace, the lines run, a trial input, or pdb."""

import ast
import dis
import marshal
import os
import signal
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from types import CodeType
from typing import Any

from workbench.errors import CaseError, WorkbenchError
from workbench.judge import limits, probes
from workbench.judge.fixtures import FixtureRun, fixtures_job, stopped
from workbench.judge.judge import Judge
from workbench.judge.report import Failure, Fixture, Outcome, Report, Solution
from workbench.judge.sandbox import start_child, temp_folder
from workbench.library.case import Code

TRIAL = "your input"


@dataclass(frozen=True)
class Target:
    """The fixture or counterexample to look into."""

    solution: Solution
    fixture: Fixture
    among: Sequence[Fixture] = ()
    """The fixtures that the same solution gave, to step around those that hang."""


@dataclass(frozen=True)
class Step:
    kind: str
    """`line` just before a line runs, or `return` or `exception` with its `outcome`."""
    line: int
    function: str
    locals: dict[str, str]
    stack: Sequence[tuple[str, int]]
    """The innermost calls of the user's functions, outermost first."""
    depth: int
    outcome: str | None
    printed: str
    """Since the step before."""


@dataclass(frozen=True)
class Trace:
    solution: Solution
    steps: tuple[Step, ...]
    truncated: bool
    result: Fixture | None
    """None if the trace was cut first."""

    def changes(self) -> list[list[str]]:
        """For each step, the locals that are new or different since its frame's last step."""
        frames: dict[tuple[int, str], dict[str, str]] = {}
        changes = []
        for step in self.steps:
            before = frames.pop((step.depth, step.function), {})
            changes.append(
                [name for name, value in step.locals.items() if before.get(name) != value]
            )
            if step.kind != "return":
                frames[step.depth, step.function] = step.locals
        return changes


def trace(judge: Judge, target: Target) -> Trace:
    solution, chosen = target.solution, target.fixture
    job, spans = _job(judge.case.code, target)
    job |= {"trace": spans, "timeout": judge.timeout}
    steps, result = [], None
    with closing(judge.sandbox.run(job, judge.timeout + limits.GRACE)) as events:
        for event in events:
            match event.pop("event"):
                case "step":
                    steps.append(Step(**event))
                case "cut":
                    return Trace(solution, tuple(steps), True, None)
                case "unloadable":
                    raise unloadable(Failure(**event["error"]))
                case "row" if event["spans"][-1] in spans:
                    result = event
                    break
                case "hung" | "exit" as kind:
                    result = stopped(event | {"event": kind}, judge.timeout)
    if result is None:
        return Trace(solution, tuple(steps), False, None)
    fixture = Fixture.from_event(
        result | {"label": chosen.label, "arguments": chosen.arguments},
        chosen.variant,
        chosen.index,
    )
    return Trace(solution, tuple(steps), fixture.status is Outcome.TIMEOUT, fixture)


def debug(judge: Judge, target: Target) -> None:
    """Give the terminal to pdb until the user leaves it. Call it from the main thread."""
    job, spans = _job(judge.case.code, target)
    reading, writing = os.pipe()
    before = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is pdb's meanwhile
    try:
        with tempfile.TemporaryDirectory(prefix="fm-workbench-", dir=temp_folder()) as scratch:
            child = start_child("debugger", str(reading), scratch, pass_fds=[reading])
            try:
                os.close(reading)
                with suppress(BrokenPipeError), open(writing, "wb") as pipe:
                    marshal.dump(job | {"debug": spans, "timeout": None}, pipe)
                child.wait()
            finally:
                child.kill()
                child.wait()
    finally:
        signal.signal(signal.SIGINT, before)


def locate(judge: Judge, solution: Solution, variant: int) -> tuple[Fixture, ...]:
    """One variant's fixtures, with `breakpoint()` ignored, to choose from for a trace or pdb."""
    run = FixtureRun(judge.sandbox, judge.case.code, solution, judge.timeout)
    report = run.run([variant], inspect=True)
    if report.error:
        raise unloadable(report.error)
    return report.fixtures


def locate_counterexample(judge: Judge, solution: Solution, kept: Sequence[str]) -> Target:
    """The input that this solution fails now, or else the last one that an earlier version did."""
    if judge.case.code.probes is None:
        raise WorkbenchError(
            f"{judge.case.id} is imported: it has no probes, so no counterexample."
        )
    locate(judge, solution, 1)
    for arguments in reversed(kept):
        if found := judge.replay(solution, judge.answers([arguments])).counterexample:
            return Target(solution, found)
    report = Report(solution, probing=judge.replay(solution, judge.probes()))
    if found := judge.shrink(report).probing.counterexample:
        return Target(solution, found)
    if kept:
        return Target(solution, try_input(judge, solution, kept[-1]))
    raise WorkbenchError("There is no counterexample: this solution passes every probe.")


def parse_arguments(text: str) -> str:
    """The tuple literal for what the user typed between the brackets of `solve(...)`."""
    advice = "Type Python literals with commas between them, such as [1, 2], 'a'."
    try:
        with warnings.catch_warnings(action="ignore"):
            call = ast.parse(f"solve({text}\n)", mode="eval").body
        if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name) or call.keywords:
            raise ValueError
        arguments = repr(tuple(map(ast.literal_eval, call.args)))
        ast.literal_eval(arguments)  # 1e999 is a literal, but its repr is not
    except SyntaxError as error:
        raise WorkbenchError(f"That is not valid Python: {error.msg}. {advice}") from error
    except (ValueError, TypeError, RecursionError, MemoryError) as error:
        raise WorkbenchError(f"Names, calls and operators cannot be used here. {advice}") from error
    return arguments


def try_input(judge: Judge, solution: Solution, arguments: str, *, lines: bool = False) -> Fixture:
    """The solution's result, with the repair's as `expected` if there is one for this input."""
    answers, note = [], None
    try:
        answers = judge.answers([arguments]) if judge.case.code.repair else []
    except CaseError:
        note = "the repair has no answer here: this input is outside the contract"
    code = _calling(arguments, answers[0].expected if answers else None)
    report = FixtureRun(judge.sandbox, code, solution, judge.timeout).run(
        [1], lines=lines, inspect=lines
    )
    if report.error:
        raise unloadable(report.error)
    called = replace(report.fixtures[0], arguments=arguments)
    if not answers:
        status = called.status if called.error else Outcome.SKIPPED
        return replace(called, status=status, expected=None, difference=note)
    if called.status is Outcome.FAILED and not judge.replay(solution, answers).counterexample:
        return replace(called, status=Outcome.PASSED, difference=None)  # close enough for `same`
    return called


def body_lines(source: bytes) -> frozenset[int]:
    """The lines inside functions that could run."""
    with warnings.catch_warnings(action="ignore"):
        module = compile(source, "solution.py", "exec", dont_inherit=True)
    return frozenset(line for code in _functions(module) for line in _lines(code))


def unloadable(failure: Failure) -> WorkbenchError:
    where = f" (line {failure.line})" if failure.line else ""
    return WorkbenchError(f"The solution does not load: {failure.message}{where}")


def _calling(arguments: str, expected: str | None) -> Code:
    """Fixture code for a single call. Both texts are `repr`s of literals, made or checked by us."""
    return Code("", f"check({TRIAL!r}, {probes.as_call(arguments)}, {expected})")


def _job(code: Code, target: Target) -> tuple[dict[str, Any], tuple[int, ...]]:
    solution, chosen = target.solution, target.fixture
    if chosen.arguments:
        single = _calling(chosen.arguments, chosen.expected)
        return fixtures_job(single, solution, [1], (), inspect=True), (1,)
    earlier = [f for f in target.among if f.variant == chosen.variant and f.index < chosen.index]
    if chosen.status is Outcome.ERROR and not chosen.fatal:
        earlier.append(chosen)  # its own exception is known to be uncaught too
    return fixtures_job(code, solution, [chosen.variant], earlier, inspect=True), chosen.spans


def _functions(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            if constant.co_flags & 1:  # CO_OPTIMIZED: not a class body
                yield constant
            yield from _functions(constant)


def _lines(code: CodeType) -> set[int]:
    """Without the `def` line, where a function's preamble stands and no line event fires."""
    lines = {line for _, line in dis.findlinestarts(code) if line}
    return lines - {code.co_firstlineno} or lines
