"""Times `fm-workbench import` beside `json.loads` over the same lines, then the store's reads.

    python -m tests.benchmarks.importing [ROWS...]

The default is 20,000 and 200,000 synthetic rows, which need about 4 GB in the temporary folder.
An import is the whole command, from its launch until the store is flushed to disk.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.benchmarks.synthetic import write_rows
from tests.commands import PROGRAM
from workbench.workspace.workspace import Workspace

REPEATS = 3
QUERIES = ("e", "q", "zq", "the", "fa-1234", "nowhere", "tier t1 the a of", "merge overlap span")


def timed(action):
    """Wall and CPU seconds."""
    wall, cpu = time.perf_counter(), time.process_time()
    action()
    return time.perf_counter() - wall, time.process_time() - cpu


def parse_lines(path):
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            json.loads(line)


def run_import(path, home):
    """Wall seconds, CPU seconds and peak MiB."""
    start = time.perf_counter()
    command = [*PROGRAM, "import", path, "--workspace", home]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("The import failed.")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak


def medians(runs):
    return [statistics.median(column) for column in zip(*runs, strict=True)]


def measure_import(folder, count):
    path, home = write_rows(folder / "rows.jsonl", count), folder / "home"
    store = Workspace(home, print).store_path
    peer, first, again = [], [], []
    for _ in range(REPEATS):
        store.unlink(missing_ok=True)
        peer.append(timed(partial(parse_lines, path)))
        first.append(run_import(path, home))
        again.append(run_import(path, home))
    peer_wall, peer_cpu = medians(peer)
    sizes = f"{path.stat().st_size / 2**20:,.0f} MiB; store {store.stat().st_size / 2**20:,.0f} MiB"
    print(f"\n{count:,} rows, {sizes}; medians of {REPEATS}")
    print(f"  {'json.loads':<14} {peer_wall:6.2f} s          CPU {peer_cpu:6.2f} s")
    for name, runs in (("import", first), ("import again", again)):
        wall, cpu, peak = medians(runs)
        print(
            f"  {name:<14} {wall:6.2f} s {wall / peer_wall:5.1f}x   CPU {cpu:6.2f} s "
            f"{cpu / peer_cpu:5.1f}x   peak {peak:.0f} MiB   {wall / count * 1e6:.0f} µs a row"
        )
    path.unlink()


def measure_reads(home):
    catalog = Workspace(home, print).catalog
    largest = max(catalog.counts().items(), key=lambda item: item[1])[0]

    def report(name, action, *before):
        """Each run starts from a closed store, so that no earlier search helps it."""
        runs = []
        for _ in range(5):
            catalog.store.close()
            for step in before:
                step()
            runs.append(action())
        wall, cpu = medians(runs)
        print(f"  {name:<44} {wall * 1000:6.1f} ms   CPU {cpu * 1000:6.1f} ms")

    def slowest_key(query):
        return max(timed(partial(catalog.search, query[: n + 1])) for n in range(len(query)))

    load = partial(catalog.store.search, [])
    report("counts", partial(timed, catalog.counts))
    report("ids of the largest category", partial(timed, partial(catalog.ids, largest)))
    report("first search, which loads the words", partial(timed, partial(catalog.search, "e")))
    for query in QUERIES:
        report(f"pasting {query!r}", partial(timed, partial(catalog.search, query)), load)
        report("  the slowest key when typing it", partial(slowest_key, query), load)
    catalog.store.close()


def main(counts):
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(tempfile.mkdtemp(dir=scratch)) for _ in counts]
        # Imports first: on Linux a child's peak memory is never less than its parent's size.
        for folder, count in zip(folders, counts, strict=True):
            measure_import(folder, count)
        for folder, count in zip(folders, counts, strict=True):
            print(f"\nThe catalog with {count:,} rows; medians of 5")
            measure_reads(folder / "home")


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])] or [20_000, 200_000])
