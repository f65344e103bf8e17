"""Replays probes against a solution, and gets the repair's answers for them."""

import ast
import binascii
import marshal
from collections.abc import Callable
from typing import Any

from workbench.judge.child.clock import Timeout
from workbench.judge.child.difference import difference
from workbench.judge.child.observers import LOADING, Observer
from workbench.judge.child.runtime import Runtime, Unloadable
from workbench.judge.child.values import equals_anything, show

Same = Callable[[Any, Any], Any]
_REPLAY = 1


class CaseFault(Exception):
    """The repair or the probes are wrong. The message names the file."""


def replay(runtime: Runtime, observer: Observer) -> None:
    """Stop at the first probe on which the solution disagrees with the cached answer."""
    try:
        same = load_same(runtime)
    except CaseFault as fault:
        runtime.emit("fault", message=str(fault))
        return
    try:
        observer.enter(LOADING)
        solve = runtime.load_solution().solve
    except Unloadable as error:
        runtime.emit("unloadable", error=error.failure, output=runtime.output.take())
        return
    observer.enter(_REPLAY)
    for index, packed in enumerate(runtime.job["probes"]):
        runtime.emit("probe", index=index)
        arguments, expected = marshal.loads(binascii.a2b_base64(packed))
        if row := disagreement(runtime, solve, arguments, expected, same):
            runtime.emit("row", **row)
            return
    observer.leave(_REPLAY)
    runtime.emit("agreed", **observer.seen([LOADING, _REPLAY]))


def disagreement(
    runtime: Runtime, solve: Callable[..., Any], arguments: Any, expected: Any, same: Same | None
) -> dict[str, Any] | None:
    runtime.output.take()
    runtime.clock.start()
    try:
        actual = solve(*arguments)
        agrees = actual == expected or (same and _tolerated(same, actual, expected))
        cheats = agrees and equals_anything(actual)
        if runtime.clock.stop():
            raise Timeout
    except BaseException as error:
        runtime.clock.stop()
        status = "timeout" if isinstance(error, Timeout) else "error"
        return {"status": status, "error": runtime.failure(error), "output": runtime.output.take()}
    if agrees and not cheats:
        return None
    runtime.heartbeat()
    words = "it claims to equal anything" if cheats else difference(actual, expected)
    output = runtime.output.take()
    return {"status": "failed", "actual": show(actual), "difference": words, "output": output}


def answer(runtime: Runtime) -> None:
    """The repair's answer for each of some given arguments. No solution is loaded."""
    try:
        repair = load_repair(runtime)
        for text in runtime.job["arguments"]:
            runtime.emit("answer", **pack(text, ask(runtime, repair, text)))
    except CaseFault as fault:
        runtime.emit("fault", message=str(fault))


def load_repair(runtime: Runtime) -> Callable[..., Any]:
    try:
        module = runtime.load_solver(runtime.job["repair"], "repair.py", "repair")
    except Unloadable as error:
        raise CaseFault(f"repair.py does not load: {error.failure['message']}") from None
    solve: Callable[..., Any] = module.solve
    return solve


def load_probes(runtime: Runtime, source: bytes) -> dict[str, Any]:
    try:
        return vars(runtime.load(source, "probes.py", "probes"))
    except Unloadable as error:
        raise CaseFault(f"probes.py does not load: {error.failure['message']}") from None


def load_same(runtime: Runtime) -> Same | None:
    return load_probes(runtime, runtime.job["same"]).get("same") if runtime.job["same"] else None


def ask(runtime: Runtime, repair: Callable[..., Any], text: str) -> Any:
    """The repair's answer, as a fresh literal."""
    arguments = ast.literal_eval(text)
    runtime.clock.start()
    try:
        result = repair(*arguments)
    except BaseException as error:
        message = runtime.failure(error)["message"]
        raise CaseFault(f"repair.py fails on the arguments {text[:200]}: {message}") from None
    finally:
        runtime.clock.stop()
    return ast.literal_eval(literal(result, "repair.py returns"))


def literal(value: Any, source: str) -> str:
    text = repr(value)
    try:
        if ast.literal_eval(text) == value:
            return text
    except (ValueError, SyntaxError, RecursionError):
        pass  # reported below
    raise CaseFault(f"{source} {text[:200]}, which is not a Python literal")


def pack(text: str, expected: Any) -> dict[str, str]:
    """A probe as text to show, and as data that loads fifty times faster than text would."""
    data = marshal.dumps((ast.literal_eval(text), expected))
    return {
        "arguments": text,
        "expected": repr(expected),
        "packed": binascii.b2a_base64(data).decode(),
    }


def _tolerated(same: Same, actual: Any, expected: Any) -> bool:
    try:
        return bool(same(actual, expected))
    except Exception:  # `same` was tried on every right answer, so the shape is at fault
        return False
