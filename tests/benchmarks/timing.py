"""Times what a person would see, and prints it beside a peer."""

import statistics
import time
from contextlib import suppress

from tests.terminal import Terminal


def until_shown(terminal, words, since, start, patience=30):
    """Milliseconds from `start` until `words` reach the terminal, after the offset `since`.

    It reads raw bytes, because emulating the screen would take longer than what is measured.
    """
    while terminal.output.find(words.encode(), since) < 0:
        if not terminal.read(0.5) or time.perf_counter() - start > patience:
            raise AssertionError(f"{words!r} never appeared on:\n{terminal.text}")
    return (time.perf_counter() - start) * 1000


def launch_time(command, words, **options):
    with Terminal(command, (140, 40), **options) as terminal:
        return until_shown(terminal, words, 0, terminal.started)


def drain(terminal, seconds):
    deadline = time.perf_counter() + seconds
    while (left := deadline - time.perf_counter()) > 0:
        terminal.read(left)


def timed_save(terminal, path, text, words, period, patience=30):
    """One save in place, as most editors do it; then a wait for the rest of the `period`."""
    since, start = len(terminal.output), time.perf_counter()
    path.write_text(text)
    elapsed = until_shown(terminal, words, since, start, patience)
    drain(terminal, period - (time.perf_counter() - start))
    return elapsed


def peer_saves(terminal, path, edits, period):
    """A peer may miss a save that falls during its run. That sample is left out, and counted."""
    samples = []
    for text, words in edits:
        with suppress(AssertionError):
            samples.append(timed_save(terminal, path, text, words, period, patience=3))
    if missed := len(edits) - len(samples):
        print(f"  (the peer missed {missed} of {len(edits)} saves)")
    return samples


def spread(samples):
    p95 = statistics.quantiles(samples, n=20, method="inclusive")[-1]
    return f"{statistics.median(samples):6.1f} ms (p95 {p95:6.1f})"


def compare(measure, ours, peer, theirs, target):
    ratio = statistics.median(ours) / statistics.median(theirs)
    verdict = "met" if ratio <= target else "MISSED"
    print(f"{measure:<34} {spread(ours)}  {peer:<16} {spread(theirs)}", end="  ")
    print(f"{ratio:.2f}x, target {target}x: {verdict}", flush=True)
