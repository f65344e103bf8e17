"""Lets fixture code and a solution share a few global names, and no others."""

from collections.abc import Callable, Iterable
from typing import Any

_UNBOUND = object()


class SharedNames:
    """Copies a rebinding on either side to the other. The guarded fixture code calls `sync`."""

    def __init__(self, names: Iterable[str], fixtures: dict[str, Any], solution: dict[str, Any]):
        self._fixtures = fixtures
        self._solution = solution
        self._last: dict[str, Any] = dict.fromkeys(names, _UNBOUND)

    def sync(self) -> None:
        for name, last in self._last.items():
            for changed, other in (
                (self._fixtures, self._solution),
                (self._solution, self._fixtures),
            ):
                if (value := changed.get(name, _UNBOUND)) is not last:
                    self._last[name] = value
                    if value is _UNBOUND:
                        other.pop(name, None)
                    else:
                        other[name] = value
                    break


class Solve:
    """Stands in for the solution's `solve`, attributes included, so that calls are recorded."""

    def __init__(self, solution: dict[str, Any], call: Callable[..., Any]) -> None:
        vars(self).update(_solution=solution, _call=call, __wrapped__=solution["solve"])

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._call(self._solution["solve"], args, kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._solution["solve"], name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._solution["solve"], name, value)

    def __deepcopy__(self, _: object) -> "Solve":
        return self  # as a function does
