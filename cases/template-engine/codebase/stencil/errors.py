"""The errors that the engine raises, and how they learn where they happened."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple


class Location(NamedTuple):
    template: str
    line: int


class TemplateError(Exception):
    """Base of every error. `trace` lists the places that it passed, innermost first."""

    def __init__(self, message: str, where: Location | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.trace: list[Location] = [where] if where else []

    def __str__(self) -> str:
        places = (f"  at {template}, line {line}" for template, line in self.trace)
        return "\n".join([self.message, *places])


class TemplateNotFound(TemplateError):
    def __init__(self, name: str) -> None:
        super().__init__(f"no template named {name!r}")
        self.name = name


class TemplateSyntaxError(TemplateError):
    """The text of a template cannot be parsed."""


class RenderError(TemplateError):
    """A template failed while it ran."""


class UndefinedError(RenderError):
    """A template used a value that does not exist."""


@contextmanager
def located(where: Location) -> Iterator[None]:
    """Adds `where` to the trace of whatever goes wrong inside."""
    try:
        yield
    except TemplateError as error:
        error.trace.append(where)
        raise
    except Exception as error:
        raise RenderError(f"{type(error).__name__}: {error}", where) from error
