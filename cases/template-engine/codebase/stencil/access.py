"""What `a.b` and `a[b]` mean."""

import inspect
from collections.abc import Mapping
from typing import Any

from stencil.errors import RenderError
from stencil.values import Undefined, defined


def member(target: Any, name: str) -> Any:
    if isinstance(target, Undefined | Mapping):
        return item(target, name)
    if name.startswith("_"):
        raise RenderError(f"{name!r} is private")
    try:
        return getattr(target, name)
    except AttributeError:
        if _is_computed(target, name):
            raise
        return _absent(target, name)


def item(target: Any, key: Any) -> Any:
    if isinstance(target, Undefined):
        return target
    defined(key)
    if isinstance(target, Mapping):
        return target[key] if key in target else _absent(target, key)
    if isinstance(key, str):
        return member(target, key)
    return target[key] if -len(target) <= key < len(target) else _absent(target, key)


def follow(target: Any, path: str) -> Any:
    """Reads a dotted path such as "customer.name"."""
    for name in path.split("."):
        target = member(target, name)
    return target


def _is_computed(target: object, name: str) -> bool:
    """Whether reading the attribute runs code of its class. An empty slot runs none."""
    declared = inspect.getattr_static(type(target), name, None)
    return hasattr(declared, "__get__") and not inspect.ismemberdescriptor(declared)


def _absent(target: object, key: object) -> Undefined:
    return Undefined(f"{type(target).__name__} has no {key!r}")
