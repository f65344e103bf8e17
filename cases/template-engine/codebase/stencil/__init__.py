"""A small HTML template engine that interprets its templates."""

from stencil.environment import Environment
from stencil.errors import (
    Location,
    RenderError,
    TemplateError,
    TemplateNotFound,
    TemplateSyntaxError,
    UndefinedError,
)
from stencil.loaders import ChainLoader, FileLoader, Loader, MemoryLoader
from stencil.markup import Markup, escape

__all__ = [
    "ChainLoader",
    "Environment",
    "FileLoader",
    "Loader",
    "Location",
    "Markup",
    "MemoryLoader",
    "RenderError",
    "TemplateError",
    "TemplateNotFound",
    "TemplateSyntaxError",
    "UndefinedError",
    "escape",
]
