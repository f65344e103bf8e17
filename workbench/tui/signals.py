"""The signals that end the screens. Each may come at any moment, and any number of times."""

import asyncio
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_ENDINGS = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)
_GRACE_SECONDS = 10


def end_with(leave: Callable[[], None]) -> None:
    """Have the running loop call `leave`. A handler may interrupt anything, so it does no work.

    Not `loop.add_signal_handler`, whose callbacks fire even while another handler stands in.
    """
    loop = asyncio.get_running_loop()

    def handle(number: int, _: object) -> None:
        # After a hang-up nobody is left to end an editor or a pdb that holds up the loop.
        if number == signal.SIGHUP and not signal.getitimer(signal.ITIMER_REAL)[0]:
            signal.setitimer(signal.ITIMER_REAL, _GRACE_SECONDS)
        with suppress(RuntimeError):  # the loop has ended
            loop.call_soon_threadsafe(leave)

    signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
    for number in _ENDINGS:
        signal.signal(number, handle)


def ignore_endings() -> None:
    """For the last moments, in which Python would put the default, fatal handlers back."""
    for number in (*_ENDINGS, signal.SIGALRM):
        signal.signal(number, signal.SIG_IGN)


@contextmanager
def keyboard_lent() -> Iterator[None]:
    """Ctrl-C and Ctrl-\\ are for the child that has the terminal, which would inherit SIG_IGN."""
    before = {n: signal.signal(n, lambda *_: None) for n in (signal.SIGINT, signal.SIGQUIT)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
