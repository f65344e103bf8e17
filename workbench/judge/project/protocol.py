"""The job and the events of a project case."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from workbench.model.report import Failure, Result
from workbench.model.snapshot import Location, Snapshot
from workbench.sandbox.child.observer import UNWATCHED, Watch
from workbench.sandbox.protocol import Host, Job, event

HOST = Host("workbench.judge.project.child.jobs")
FOLDER = "project"
"""Where in its scratch folder a worker puts the files."""


class Bytecode(NamedTuple):
    name: str
    """That of the `.pyc` file, from the project's folder."""
    data: str


@dataclass(frozen=True, kw_only=True)
class RunTests(Job):
    host: Host = HOST
    project: Snapshot
    paths: tuple[str, ...] = ()
    """The test modules to collect. With none, the project's settings choose."""
    only: str = ""
    """The one test to run, if not all."""
    leave_out: frozenset[str] = frozenset()
    """Tests and test modules."""
    first: str = ""
    """A test to run beforehand as well, apart, so that the order of the others stays the same."""
    until_failure: bool = False
    strikes: int = 0
    watch: Watch = UNWATCHED
    bytecode: Mapping[str, Bytecode] = field(default_factory=dict)
    """By the file that it was compiled from."""


@event
class Collecting(NamedTuple):
    module: str


@event
class NotCollected(NamedTuple):
    module: str
    error: Failure
    late: bool


@event
class Collected(NamedTuple):
    tests: dict[str, Location | None]
    output: str
    lines: frozenset[Location]


@event
class Begun(NamedTuple):
    test: str


@event
class Previewed(NamedTuple):
    """The result of `first`, until it has had its turn."""

    result: Result


@event
class CompiledFiles(NamedTuple):
    """For the app to hand to later workers, which get the same source."""

    bytecode: dict[str, Bytecode]
