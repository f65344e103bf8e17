"""The words for a trace."""

from workbench.debugger.trace import Trace
from workbench.model import limits
from workbench.model.report import Role


def trace_ending(trace: Trace) -> str:
    if trace.result is None:
        cut = f"Cut after {limits.TRACE_STEPS:,} steps. Is a loop making no progress?"
        return cut if trace.truncated else "The fixture code did not reach this fixture."
    result = trace.result
    if result.error:
        return f"Ends with {'a timeout: it ' if trace.truncated else ''}{result.error.message}"
    if result.actual is None:
        return f"Ends: the test has {result.status}"
    if result.expected in (None, "None") and result.role is not Role.FIXTURE:
        return f"Ends with {result.actual}"
    return f"Ends with {result.actual}, " + (
        "as expected" if result.passed else f"expected {result.expected}"
    )
