"""What crosses the socket: a pickled job to the worker, and a JSON line for each event back.

Events are not pickled, because the process that sends them runs other people's code.
"""

import json
import signal
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from workbench.model.report import Failure, Outcome, Result

Event = tuple[Any, ...]
"""A NamedTuple that is marked with `@event`."""
_E = TypeVar("_E", bound=Event)

UNTIMED = 60.0
"""The patience with a worker that is starting, or doing work of ours."""
AGAIN = 75
"""The exit code by which a worker that has the terminal asks to be started afresh."""

_EVENTS: dict[str, type[Event]] = {}
_encode = json.JSONEncoder(
    default=lambda value: sorted(value) if isinstance(value, frozenset) else vars(value)
).encode


class Host(NamedTuple):
    """A kind of process that workers are forked from."""

    module: str
    """It has `perform(job, runtime)`, and `warm_up()`, which makes the next job quicker."""
    writable: str = ""
    """A folder that its workers may write to, besides their scratch folder."""
    python: str = ""
    """The interpreter, if not ours. It has its own packages, and of ours only those `lent`."""
    lent: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Job:
    """By itself, it asks only that a worker starts."""

    host: Host
    timeout: float | None = None


def event(kind: type[_E]) -> type[_E]:
    assert kind.__name__ not in _EVENTS, "an event is known by its name"
    _EVENTS[kind.__name__] = kind
    return kind


def encode(sent: Event) -> bytes:
    return f"{_encode((type(sent).__name__, sent))}\n".encode()


def decode(line: bytes | bytearray) -> Event | None:
    """None for a line that a crash cut short, or a stray write."""
    import msgspec  # only the app decodes

    try:
        name, fields = json.loads(line)
        return msgspec.convert(fields, _EVENTS[name])
    except (ValueError, TypeError, KeyError, RecursionError, msgspec.ValidationError):
        return None


@event
class Ready(NamedTuple):
    """The worker has its job."""

    confinement: str


@event
class Refused(NamedTuple):
    """No worker could be started."""

    cause: str


@event
class Alive(NamedTuple):
    """The silence so far was not a hang."""

    patience: float = 0.0
    """How long the next may last, if longer than the job's usual."""


@event
class NotLoaded(NamedTuple):
    error: Failure
    output: str = ""


@event
class Judged(NamedTuple):
    result: Result


@event
class Fault(NamedTuple):
    """The job raised CaseError, and so does the app."""

    message: str


@event
class Done(NamedTuple):
    """The job ran to its end."""


@event
class Lost(NamedTuple):
    """The worker ended before its job did, or was silent for too long."""

    code: int | None = None
    hung: bool = False
    stack: tuple[tuple[str, int, str], ...] = ()
    """The file, line and function of each call that it was in, the innermost first."""

    def cause(self, timeout: float) -> str:
        if self.hung:
            return f"took longer than {timeout:g} s, and could not be interrupted"
        if self.code is None:
            return "the process was lost"
        if self.code < 0:
            return f"the process crashed: {signal.strsignal(-self.code) or f'signal {-self.code}'}"
        return f"the process exited with code {self.code} instead of returning"

    def result(self, label: str, timeout: float) -> Result:
        """That of the check which was running."""
        status = Outcome.TIMEOUT if self.hung else Outcome.ERROR
        return Result(label, status, error=Failure(self.cause(timeout)), fatal=True)
