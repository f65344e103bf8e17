"""Everything that hamper raises on purpose."""

from collections.abc import Sequence


class HamperError(Exception):
    """The base of all of hamper's errors."""


class ParseError(HamperError):
    """Text is not in the form that was expected."""


class SourceError(HamperError):
    """A source could not answer. The package may well exist."""


class UnknownPackage(HamperError):
    """A source has never heard of a package."""

    def __init__(self, name: str) -> None:
        super().__init__(f"no package is called {name}")
        self.name = name


class UnknownRelease(HamperError):
    """An index does not have that version of the package."""


class DuplicateRelease(HamperError):
    """An index already has that version of the package."""


class ResolutionError(HamperError):
    """No choice of releases meets the requirements on a package."""

    def __init__(self, package: str, reasons: Sequence[str]) -> None:
        super().__init__(f"no release of {package} fits: {'; '.join(reasons)}")
        self.package = package


class CycleError(HamperError):
    """Packages need each other, so none of them can be installed first."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(f"packages need each other: {' -> '.join(names)}")
        self.names = tuple(names)
