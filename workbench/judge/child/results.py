"""A fixture while it runs, and the row that reports it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from workbench.judge import limits
from workbench.judge.child.calls import Call
from workbench.judge.child.clock import Timeout
from workbench.judge.child.difference import difference
from workbench.judge.child.runtime import Runtime
from workbench.judge.child.values import cut, show

NOTHING: Any = object()


class Skip(BaseException):
    """Leaves a fixture that is not to run."""


@dataclass
class Running:
    span: int
    label: str
    expect: Callable[[], Any] | None = None
    calls: list[str] = field(default_factory=list)
    actual: Any = NOTHING
    expected: Any = NOTHING
    passed: bool | None = None
    """None until it has been compared."""
    skipping: bool = False
    interruption: BaseException | None = None
    """What stopped `solve`, in case the fixture code catches it."""

    def row(
        self, runtime: Runtime, loose: list[Call], error: BaseException | None, late: bool
    ) -> dict[str, Any]:
        """`loose` are the calls outside the check that its actual value came from."""
        status, failure = "passed" if self.passed else "failed", None
        if isinstance(error, Skip):
            status = "skipped"
        elif late or isinstance(error, Timeout):
            status = "timeout"
            failure = runtime.failure(error if isinstance(error, Timeout) else Timeout())
        elif error is not None:
            status, failure = "error", runtime.failure(error)
        printed = "".join(call.output for call in loose) + runtime.output.take()
        return {
            "label": self.label,
            "status": status,
            "input": "\n".join(self.calls or [call.text for call in loose]) or None,
            "expected": None if self.expected is NOTHING else show(self.expected),
            "actual": None if self.actual is NOTHING else show(self.actual),
            "difference": difference(self.actual, self.expected) if status == "failed" else None,
            "error": failure,
            "output": cut(printed, limits.TEXT_CHARS + 20),
            "spans": [*(call.span for call in loose), self.span],
        }


class Observations(list[Mapping[str, Any]]):
    """A published program's list of results. Its own `check` reports to the judge through it."""

    def __init__(self, observe: Callable[[Mapping[str, Any]], None]) -> None:
        self._observe = observe

    def append(self, entry: Mapping[str, Any]) -> None:
        self._observe(entry)
        super().append(entry)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)  # a copy reports nothing


def label_text(label: object) -> str:
    return cut(label, 500) if isinstance(label, str) else show(label, 500)
