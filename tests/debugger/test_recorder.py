"""Recording calls each event what it is, and leaves the program as it was."""

import json
import os
import subprocess
import sys

import pytest

from tests.debugger.recorded import FILE, load, record, unrecorded
from workbench.debugger.changes import changes
from workbench.debugger.child import log
from workbench.debugger.child.heap import Heap
from workbench.debugger.child.recorder import Recorder
from workbench.debugger.child.searches import Searches
from workbench.debugger.failure import raised_at, why_failed
from workbench.debugger.paths import find
from workbench.debugger.recording import Recording
from workbench.debugger.tables import Kind


def test_an_exception_that_leaves_a_frame_is_no_return():
    ran = record("""
        def last(row):
            try:
                return row[3]
            finally:
                row.clear()
        def solve():
            return last([1])
    """)
    error = "IndexError('list index out of range')"
    assert ran.events == [
        f"last raises {error}",
        f"last is left by {error}",
        f"solve raises {error}",
        f"solve is left by {error}",
    ]
    assert ran.code(raised_at(ran.recording)) == "return row[3]"


def test_a_yield_is_no_return_and_a_generator_is_one_call():
    ran = record("""
        def inner():
            yield None
            return 2
        def outer():
            yield (yield from inner())
        def solve():
            return [*outer()]
    """)
    assert ran.events == [
        "inner yields None",
        "outer yields None",
        "inner returns 2",
        "outer yields 2",
        "outer returns None",
        "solve returns [None, 2]",
    ]
    assert len({step.call for step in ran.recording}) == 3


def test_a_generator_that_is_stopped_early_raises_nothing():
    ran = record("""
        def numbers(log):
            try:
                yield 1
            finally:
                log.append("closed")
        def solve():
            log = []
            return any(numbers(log)), any(n for n in (1, 2)), log
    """)
    assert ran.result == (True, True, ["closed"])
    assert "numbers is closed" in ran.events
    assert {Kind.EXCEPTION, Kind.UNWIND}.isdisjoint(step.kind for step in ran.recording)


def test_an_exception_thrown_into_a_generator_leaves_it():
    ran = record("""
        def waits():
            yield
        def solve():
            waiting = waits()
            next(waiting)
            waiting.throw(KeyError(1))
    """)
    assert ran.events[:3] == [
        "waits yields None",
        "waits raises KeyError(1)",
        "waits is left by KeyError(1)",
    ]


def test_an_await_is_neither_a_yield_nor_an_exception():
    ran = record("""
        import asyncio
        async def ticks():
            await asyncio.sleep(0)
            yield 5
        async def main():
            async for tick in ticks():
                await asyncio.sleep(0)
            return tick
        def solve():
            return asyncio.run(main())
    """)
    assert ran.events == [
        "ticks awaits",
        "main awaits",
        "ticks yields 5",
        "main awaits",
        "ticks returns None",
        "main returns 5",
        "solve returns 5",
    ]


HOOKS = (
    "repr str format eq ne lt hash bool len iter reversed getitem contains getattr getattribute "
    "index int float dir keys"
).split()
SPIES = f"""
import collections, datetime, decimal, enum, fractions, pathlib
RAN = []
def spy(name):
    def hook(*arguments):
        RAN.append(name)
        return 1
    return hook
HOOKS = {{f"__{{name}}__": spy(name) for name in {HOOKS}}}
HOOKS |= {{name: spy(name) for name in ("keys", "items", "values", "get", "utcoffset")}}
HOOKS |= {{name: property(spy(name)) for name in ("__class__", "__dict__", "args", "size")}}
Meta = type("Meta", (type,), dict(HOOKS, __instancecheck__=spy("instancecheck")))
BASES = [object, list, tuple, dict, set, int, str, float, bytearray, Exception, collections.deque,
    collections.OrderedDict, collections.defaultdict, decimal.Decimal, datetime.tzinfo]
KINDS = [Meta("Spy", (base,), dict(HOOKS)) for base in BASES]
SPIES = [base.__new__(kind) for base, kind in zip(BASES, KINDS)]
KEYED = [{{SPIES[0]: 1}}, {{SPIES[0]}}, {{(SPIES[0],): 1}}]
KEYED.append(collections.OrderedDict(KEYED[0]))
MOMENT = datetime.datetime(2020, 1, 1, tzinfo=SPIES[-1])
RAN.clear()
def same(value):
    return value
def solve():
    kept = []
    for value in [*SPIES, *KINDS, *KEYED, MOMENT]:
        kept.append(same(value))
        kept[-1] = (value, None)
    return len(RAN)
"""


def test_none_of_the_solution_s_hooks_is_run():
    assert record(SPIES).result == unrecorded(SPIES) == 0


LIFETIMES = {
    "a local at a return": "def use(): r = Res(1)\n    use(); log.append('same line')",
    "a rebound name": "r = Res(1)\n    r = None; log.append('same line')",
    "nested containers": "rs = {1: [(Res(1),)]}\n    del rs",
    "a popped item": "rs = [Res(1)]\n    rs.pop(); log.append('same line')",
    "an attribute": "a = Box(); a.rs = [Res(1)]\n    a = None",
    "slots": "s = Slim()\n    s = None",
    "an open generator": "g = numbers(); next(g)\n    g = None; log.append('same line')",
    "one in an iterator": "g = enumerate(numbers()); next(g)\n    g = None",
    "a cycle": "a = Res(1); a.me = [a, a.__del__]\n    del a\n    gc.collect()",
    "a living cycle": "a = Res(1); a.me = [a]\n    gc.collect()\n    log.append(len(a.me))",
    "a weak reference": "a = [Box()]; w = weakref.ref(a[0])\n    a = 0\n    log.append(w())",
    "an exception": "try: (lambda r: 1 / 0)(Res(1))\n    except Exception: pass",
    "locals()": "a = 1; d = locals()\n    a = 2\n    log.append(d['a'])",
    "a cell": "a = 1\n    def up():\n        nonlocal a; a += 1\n    up(); up()\n    log.append(a)",
}


@pytest.mark.parametrize("body", LIFETIMES.values(), ids=LIFETIMES)
def test_objects_die_and_variables_change_as_without_the_recorder(body):
    source = f"""
import gc{", weakref" * ("weakref" in body)}
log = []
class Box: pass
class Res:
    def __init__(self, n): self.n = n
    def __del__(self): log.append("finalized")
class Slim:
    __slots__ = ()
    def __del__(self): log.append("finalized")
def numbers():
    try: yield 1
    finally: log.append("closed")
def solve():
    {body}
    log.append("next line")
    return list(log)
"""
    expected = unrecorded(source)
    assert len(expected) > 1
    ran = record(source)
    assert ran.result == expected
    returned = next(s for s in ran.recording if s.function == "solve" and s.kind is Kind.RETURN)
    assert returned.outcome() == repr(expected)


def test_recursion_goes_exactly_as_deep_and_is_recorded_to_the_end():
    source = """
        import sys
        def height():
            frame, count = sys._getframe(), 0
            while frame := frame.f_back:
                count += 1
            return count
        def down(depth):
            try:
                return down(depth + 1)
            except RecursionError:
                return depth
        def solve():
            return height() + down(0), sys.getrecursionlimit()
    """
    ran = record(source)
    assert ran.result == unrecorded(source)
    assert ran.events[-1] == f"solve returns {ran.result}"
    assert sum("raises RecursionError" in event for event in ran.events) == 1


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("Decimal('1.50')", "Decimal('1.50')"),
        ("Fraction(1, 3)", "Fraction(1, 3)"),
        ("datetime(2024, 2, 29, 8, tzinfo=UTC)", "datetime(2024-02-29 08:00:00 UTC)"),
        ("date(2024, 2, 29), timedelta(1, 60)", "(date(2024-02-29), timedelta(1 day, 0:01:00))"),
        ("Colour.RED, Level.LOW", "(Colour.RED, Level.LOW)"),
        ("PurePosixPath('a/b')", "PurePosixPath('a/b')"),
        ("deque([1]), defaultdict(list, a=[])", "(deque([1]), defaultdict({'a': []}))"),
        ("Counter('aa'), OrderedDict(a=1)", "(Counter({'a': 2}), OrderedDict({'a': 1}))"),
        ("Pair(1, (2,))", "Pair(left=1, right=(2,))"),
        ("range(3), b'a', bytearray(b'a')", "(range(0, 3), b'a', bytearray(b'a'))"),
        ("set(), {1}, frozenset([1])", "(set(), {1}, frozenset({1}))"),
        ("Html('<b>'), count(3)", "(Html('<b>'), count(3))"),
        ("-(10**6999) * 123", "-12300000000000000000… (7,002 digits)"),
        ("10**7000 - 1", "99999999999999999999… (7,000 digits)"),
        ("'a' * 5000", "'" + "a" * 99 + "… (5,000 characters)"),
        ("[0] * 10**6", "<list of 1,000,000 items, too many to record>"),
        (
            "ExceptionGroup('both', [OSError('a'), KeyError('b')])",
            "ExceptionGroup('both', [OSError('a'), KeyError('b')])",
        ),
    ],
)
def test_library_values_read_well(expression, text):
    ran = record(f"""
        import enum
        from collections import *
        from datetime import *
        from decimal import Decimal
        from fractions import Fraction
        from itertools import count
        from pathlib import PurePosixPath
        Colour, Level = enum.Enum("Colour", "RED"), enum.IntEnum("Level", "LOW")
        Pair = namedtuple("Pair", "left right")
        class Html(str): pass
        def solve():
            return {expression}
    """)
    assert ran.recording[-1].outcome() == text


def test_an_endless_run_keeps_its_first_steps():
    class Enough(BaseException):
        pass

    def full():
        raise Enough

    source, chunks = "def solve():\n    n = 0\n    while True:\n        n += 1\n", []
    solve = load(source)["solve"]
    recorder = Recorder({FILE: ""}, chunks.append, source=lambda _: source, full=full, limit=1000)
    with pytest.raises(Enough):
        recorder.start()
        solve()
    recorder.stop()
    recording = Recording(chunks)
    assert (len(recording), recording.cut) == (1000, "it reached 1,000 steps")
    assert find(recording, 999, "n").text() == "498"
    assert why_failed(recording, "3").step == 999


def test_a_run_goes_on_unrecorded_once_its_values_are_too_big(monkeypatch):
    monkeypatch.setattr(log, "DATA_BYTES", 2**20)
    ran = record("def solve():\n  for n in range(99):\n    row = [n] * 9999\n  return n")
    assert (ran.result, ran.recording.cut) == (98, "its values took more than 1 MiB")
    assert find(ran.recording, len(ran.recording) - 1, "row").size == 9999


def test_chunks_stay_small_and_any_first_part_of_them_opens():
    ran = record("""
        def solve():
            texts = [*map(("\\U0001f600" * 990).__add__, map(str, range(1500)))]
            numbers = list(range(200_000))
            return len(texts)
    """)
    assert max(len(json.dumps(chunk)) for chunk in ran.chunks) < 8 * 10**6
    for count in range(len(ran.chunks)):
        recording = Recording(ran.chunks[:count])
        assert all(changes(recording, step) is not None for step in range(len(recording)))
    assert find(ran.recording, len(ran.recording) - 1, "numbers[-1]").text() == "199999"


CRASH = """
import json, os
from workbench.debugger.child.heap import Heap
from workbench.debugger.child.recorder import Recorder
from workbench.debugger.child.searches import Searches
source = "def solve():\\n  for n in range(900):\\n    pass\\n  os._exit(0)"
exec(compile(source, "s", "exec"))
Recorder({"s": ""}, lambda c: print(json.dumps(c), flush=True), source=lambda _: source).start()
solve()
"""


def test_a_crash_keeps_the_line_that_it_happened_on():
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([sys.executable, "-c", CRASH], capture_output=True, env=environment)
    recording = Recording(map(json.loads, done.stdout.splitlines()))
    assert recording[-1].line == 4
    assert find(recording, len(recording) - 1, "n").text() == "899"


def test_a_run_is_recorded_in_parts_and_what_changed_between_them_is_put_down_to_no_line():
    source, chunks, rows = "def solve(rows):\n    rows.append(1)\n", [], []
    solve = load(source)["solve"]
    recorder = Recorder({FILE: ""}, chunks.append, source=lambda _: source)
    for _ in range(2):
        recorder.start()
        solve(rows)
        recorder.stop()
        rows.append(2)
    recording = Recording(chunks)
    assert find(recording, 5, "rows").text() == "[1, 2, 1]"
    assert [change.path for step in (1, 4) for change in changes(recording, step)] == [
        "rows[0]",
        "rows[2]",
    ]


def test_printed_text_belongs_to_the_line_that_printed_it():
    said = []
    source = "def solve(say):\n    say('a')\n    n = 1\n    say('b')\n"
    ran = record(source, said.append, printed=lambda: said.pop() if said else "")
    assert [(step.line, step.printed) for step in ran.recording if step.printed] == [
        (2, "a"),
        (4, "b"),
    ]


def test_a_timeout_that_strikes_inside_the_recorder_leaves_a_recording_that_opens():
    class Timeout(BaseException):
        pass

    def sink(chunk):
        chunks.append(chunk)
        if len(chunks) == 20:
            raise Timeout

    source, chunks = "def solve():\n    n = 0\n    while True:\n        n += 1\n", []
    solve = load(source)["solve"]
    recorder = Recorder({FILE: ""}, sink, source=lambda _: source)
    with pytest.raises(Timeout):
        recorder.start()
        solve()
    recorder.stop()
    recording = Recording(chunks)
    assert (len(recording), "interrupted" in recording.cut) == (20, True)
    assert find(recording, 19, "n").text() == "8"


def test_a_write_by_a_library_that_kept_the_object_is_put_down_to_the_line_that_woke_it():
    ran = record("""
        import sched
        def solve():
            log, timer = [], sched.scheduler()
            timer.enter(0, 0, log.append, ["rang"])
            timer.run()
            return log
    """)
    assert [(c.path, c.after) for c in changes(ran.recording, ran.step("run"))] == [
        ("log[0]", "'rang'")
    ]


@pytest.mark.parametrize(
    ("start", "turn"),
    [
        ("[]", "data.append(n); data[n // 2] = 0"),
        ("[]", "heapq.heappush(data, -n)"),
        ("list(range(999))", "heapq.heappop(data)"),
        ("deque(range(999))", "data.popleft()"),
        ("{}", "data[n, str(n)] = n"),
        ("set()", "data.add((n, n + 1))"),
        ("defaultdict(list)", "data[n % 2].append(n)"),
        ("{}", "data.setdefault(n // 2, []).append(n)"),
    ],
)
def test_a_big_container_is_not_read_whole_at_each_write(monkeypatch, start, turn):
    monkeypatch.setattr(Searches, "audit_if_due", lambda *_, **__: None)
    read, known = [], Heap.known
    monkeypatch.setattr(Heap, "known", lambda h, reals: read.append(len(reals)) or known(h, reals))
    record(f"""
        import heapq
        from collections import defaultdict, deque
        def solve():
            data = {start}
            for n in range(900):
                {turn.replace("; ", chr(10) + " " * 16)}
    """)
    assert sum(read) < 900 * 3
