"""Protection from accidents: a memory cap, a scratch folder and, on Linux, Landlock."""

import os
import resource
import signal
import sys
import tempfile
from contextlib import suppress

from workbench.judge import limits

if sys.platform == "linux":
    import ctypes

    from py_landlock import AccessFs, Landlock, LandlockError

    _LIBC = ctypes.CDLL(None)
    _PR_SET_PDEATHSIG = 1


def confine(scratch: str, writable: list[str]) -> None:
    """Restrict this process, and whatever it starts, for good."""
    os.chdir(scratch)
    tempfile.tempdir = scratch
    # RLIMIT_DATA rather than RLIMIT_AS: threads reserve far more address space than they use.
    for kind, size in (
        (resource.RLIMIT_DATA, limits.MEMORY_BYTES),
        (resource.RLIMIT_FSIZE, limits.SCRATCH_FILE_BYTES),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError, OSError):  # the system's own limit is lower already
            resource.setrlimit(kind, (size, size))
    if sys.platform == "linux":
        _LIBC.prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
        with suppress(LandlockError):  # a kernel without Landlock
            rules = Landlock(strict=False).allow_read("/").allow_execute("/")
            rules.allow_read_write(scratch, *filter(os.path.isdir, writable))
            rules.add_path_rule(os.devnull, access=AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
            rules.apply()
