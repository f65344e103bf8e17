"""Version numbers and their order."""

import re
from dataclasses import dataclass
from functools import cached_property, total_ordering
from typing import Self

from hamper.errors import ParseError

MAX_NUMBERS = 4

_STAGES = ("alpha", "beta", "rc")
_VERSION = re.compile(r"([0-9]+(?:\.[0-9]+)*)(?:-(alpha|beta|rc)([0-9]+))?")


@total_ordering
@dataclass(frozen=True)
class Version:
    """A version such as `1.4` or `2.0.0-rc1`."""

    numbers: tuple[int, ...]
    pre: tuple[str, int] | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        match = _VERSION.fullmatch(text.strip())
        if not match:
            raise ParseError(f"not a version: {text!r}")
        dotted, stage, serial = match.groups()
        numbers = tuple(int(number) for number in dotted.split("."))
        if len(numbers) > MAX_NUMBERS:
            raise ParseError(f"a version has at most {MAX_NUMBERS} numbers: {text!r}")
        return cls(numbers, (stage, int(serial)) if stage else None)

    @property
    def is_prerelease(self) -> bool:
        return self.pre is not None

    @property
    def final(self) -> "Version":
        """The release that this version is, or leads up to."""
        return Version(self.numbers)

    def bump(self, position: int) -> "Version":
        """The first release with a higher number at `position`, counted from 0."""
        return Version((*self._padded[:position], self._padded[position] + 1))

    @property
    def _padded(self) -> tuple[int, ...]:
        return self.numbers + (0,) * (MAX_NUMBERS - len(self.numbers))

    @cached_property
    def _key(self) -> tuple[int, ...]:
        if self.pre is None:
            return (*self._padded, len(_STAGES), 0)
        stage, serial = self.pre
        return (*self._padded, _STAGES.index(stage), serial)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Version):
            return NotImplemented
        return self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __lt__(self, other: object) -> bool:
        if not isinstance(other, Version):
            return NotImplemented
        return self._key < other._key

    def __str__(self) -> str:
        dotted = ".".join(str(number) for number in self.numbers)
        return f"{dotted}-{self.pre[0]}{self.pre[1]}" if self.pre else dotted

    def __repr__(self) -> str:
        return f"<Version {self}>"
