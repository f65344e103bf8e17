"""Protection from accidents: a memory cap, a scratch folder and, on Linux, Landlock."""

import os
import resource
import signal
import sys
import tempfile
from contextlib import suppress

from workbench.model import limits

if sys.platform == "linux":
    import ctypes
    import ctypes.util

    from py_landlock import AccessFs, Landlock, LandlockError, get_abi_version

    _LIBC = ctypes.CDLL(None)
    _PR_SET_PDEATHSIG = 1
    _TCP_ABI = 4

    # py-landlock looks libc up on first use, by running `ldconfig`, and gives up where that fails.
    # So use it once before any fork, with the name that both glibc and musl answer to.
    _find, ctypes.util.find_library = ctypes.util.find_library, lambda name: "libc.so.6"
    with suppress(LandlockError, OSError):
        get_abi_version()
    ctypes.util.find_library = _find


def confine(scratch: str, writable: str) -> str:
    """Restrict this process, and whatever it starts, for good. Returns how far, in words."""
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
    if sys.platform != "linux":
        return "off: only Linux has Landlock"
    _LIBC.prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
    try:
        rules = Landlock(strict=False).allow_read("/").allow_execute("/")
        folders = [*filter(os.path.isdir, (scratch, writable))]
        # Without REFER a file cannot be moved from one folder to another.
        more = AccessFs.REFER | AccessFs.MAKE_FIFO | AccessFs.MAKE_SOCK
        rules.allow_read_write(*folders).add_path_rule(*folders, access=more)
        rules.add_path_rule(os.devnull, access=AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
        rules.apply()
    except (LandlockError, OSError) as error:
        return f"off: {error}"
    tcp = ", and no TCP" if rules.abi_version >= _TCP_ABI else ""
    return f"on: no writes outside a scratch folder{tcp}"
