"""What a project or a release asks of another package."""

import re
from dataclasses import dataclass
from typing import Self

from hamper.constraint import Constraint
from hamper.errors import ParseError
from hamper.names import canonical, name_set, with_features

_REQUIREMENT = re.compile(r"([\w-]+)\s*(?:\[([^\]]*)\])?(.*)")


@dataclass(frozen=True)
class Requirement:
    """A package, the features it must have, and the versions that will do."""

    name: str
    features: frozenset[str]
    constraint: Constraint

    @classmethod
    def parse(cls, text: str) -> Self:
        match = _REQUIREMENT.fullmatch(text.strip())
        if not match:
            raise ParseError(f"not a requirement: {text!r}")
        name, features, constraint = match.groups()
        return cls(
            canonical(name),
            name_set(features.split(",") if features else ()),
            Constraint.parse(constraint),
        )

    def __str__(self) -> str:
        shown = with_features(self.name, self.features)
        return f"{shown} {self.constraint}" if self.constraint.clauses else shown
