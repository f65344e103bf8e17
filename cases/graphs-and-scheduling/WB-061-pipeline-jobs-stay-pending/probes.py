import re
from graphlib import TopologicalSorter
from itertools import pairwise

from hypothesis import strategies as st

NAMES = ["build", "test1", "test2", "pack", "lint", "clean"]
FAILS, ALWAYS = {"fails": True}, {"always": True}
EARLY = st.sampled_from([{}, {}, FAILS, FAILS, FAILS | ALWAYS])
LATE = st.sampled_from([{}, {}, ALWAYS, ALWAYS, FAILS, FAILS | ALWAYS])


@st.composite
def pipelines(draw):
    names = NAMES[draw(st.integers(0, 1)) : draw(st.sampled_from([3, 4, 5, 6, 6, 6]))]
    jobs = {}
    for name in names:
        job = {"time": draw(st.integers(1, 3))}
        if name.startswith("test"):
            known = [*jobs, "b*"]
        else:
            known = [*reversed(jobs), "test*"] if jobs else ["docs*"]
        if needs := draw(st.lists(st.sampled_from(known), max_size=3 if name in NAMES[3:] else 1)):
            job["needs"] = needs
        jobs[name] = job | draw(LATE if name in NAMES[3:] else EARLY)
    return jobs


@st.composite
def releases(draw):
    """Parallel checks, a job that needs the tests, and a last job behind that."""
    times = st.integers(1, 3)
    jobs = {name: {"time": draw(times)} | draw(EARLY) for name in ["test1", "test2"]}
    jobs["pack"] = {"time": 1, "needs": draw(st.sampled_from([["test*"], ["test2", "test*"]]))}
    jobs["lint"] = {"time": draw(st.integers(1, 5))}
    needs = ["pack", *draw(st.sampled_from([["lint"], [], ["test1"], ["lint", "test*"]]))]
    jobs["clean"] = {"time": 1, "needs": needs} | draw(LATE)
    return jobs


@st.composite
def busy_queues(draw):
    """More jobs than workers, with names that contain one another."""
    first = draw(st.permutations(["test", "tests", "retest"]))
    jobs = {name: {"time": draw(st.sampled_from([1, 1, 2]))} for name in first}
    for name in ["docs", "pack", "upload"][: draw(st.integers(1, 3))]:
        jobs[name] = {"time": 1, "needs": [draw(st.sampled_from([*first, "test*"]))]}
    return jobs


@st.composite
def stages(draw):
    """A line of jobs behind one that fails."""
    names = ["build", "test", "pack", "sign", "upload", "clean"][: draw(st.integers(4, 6))]
    jobs = {"build": {"time": draw(st.integers(1, 2))} | FAILS}
    for before, name in pairwise(names):
        jobs[name] = {"time": 1, "needs": [before]} | draw(st.sampled_from([{}, {}, ALWAYS]))
    return jobs


@st.composite
def clean_ups(draw):
    """Two tests fail while a slow job is running, and the last job needs all of them."""
    jobs = {name: {"time": draw(st.integers(1, 2))} | FAILS for name in ["test1", "test2"]}
    jobs["pack"] = {"time": 1, "needs": ["test*"]}
    jobs["lint"] = {"time": draw(st.integers(3, 7))}
    jobs["clean"] = {"time": 1, "needs": ["pack", "lint"]} | ALWAYS
    return jobs


@st.composite
def photo_finishes(draw):
    """Two jobs end together, and more jobs than there are workers become ready."""
    time = draw(st.integers(1, 3))
    jobs = {"test": {"time": time}, "tests": {"time": time}}
    for name in ["docs", "pack", "upload"]:
        need = draw(st.sampled_from(["test", "tests", "tests*"]))
        jobs[name] = {"time": 1, "needs": [need]}
    return jobs, 2


def in_any_order(jobs):
    return st.just(jobs) | st.permutations(list(jobs.items())).map(dict)


shapes = pipelines() | releases() | busy_queues() | stages() | clean_ups()
runs = st.tuples(shapes.flatmap(in_any_order), st.integers(1, 3))
inputs = st.sampled_from([runs] * 5 + [photo_finishes()]).flatmap(lambda kind: kind)


TOP = 10**18


def check_range(jobs, workers):
    assert len(jobs) <= 3000 and 1 <= workers <= 3000
    graph = {}
    for name, job in jobs.items():
        assert re.fullmatch(r"[a-z0-9_.-]{1,100}", name)
        assert job.keys() <= {"time", "needs", "fails", "always"} and 1 <= job["time"] <= TOP
        assert all(isinstance(job.get(flag, False), bool) for flag in ("fails", "always"))
        graph[name] = set()
        for entry in job.get("needs", []):
            if re.fullmatch(r"[a-z0-9_.-]*\*", entry):
                graph[name] |= {other for other in jobs if other.startswith(entry[:-1])}
            else:
                assert entry in jobs, "a need is a job's name or a pattern"
                graph[name].add(entry)
    depths = {}
    for name in TopologicalSorter(graph).static_order():
        depths[name] = 1 + max((depths[needed] for needed in graph[name]), default=0)
        assert depths[name] <= 150, "a chain has at most 150 jobs"


def draw_wide(d):
    if d.chance(0.6):  # the ties of a small probe, over long times
        jobs, workers = d.small()
        scale, nudge = d.integer(1, TOP // 8), d.pick(0, 0, 1)
        for job in jobs.values():
            job["time"] = job["time"] * scale + d.randint(0, nudge)
            if d.chance(0.2):
                job.setdefault(d.pick("fails", "always"), False)
        return jobs, workers
    alike = ["t.1", "t-1", "t_1", "t1", "t01", "t10", "t2", "tx1", "t", "9", "10"]
    count, jobs = d.size("jobs", 21), {}
    for name in d.sample(alike, count) if count <= 11 else d.names(count):
        known = [*jobs, *(other + "*" for other in jobs if not name.startswith(other))]
        needs = d.sample(known, min(len(known), d.pick(0, 0, 1, 2)))
        jobs[name] = {"time": d.integer(1, TOP), "needs": needs}
        jobs[name] |= d.pick({}, {}, {}, FAILS, ALWAYS)
    return jobs, d.pick(1, 2, 3, 3000)


def draw_shaped(d):
    crowd = {f"t{n}": {"time": 2} for n in range(262)}
    for workers in (260, 262):  # every worker is taken
        yield crowd | {"pack": {"time": 1, "needs": ["t*"]}}, workers
    for mark in "-_.":  # two needs that are one if their names are joined
        ab, bc = f"a{mark}b", f"b{mark}c"
        jobs = {ab: {"time": 1, "needs": ["c"]}, "a": {"time": 1, "needs": [bc]}}
        yield jobs | {"c": {"time": 2}, bc: {"time": 5}, "b": {"time": 1} | FAILS}, 3
    names = [f"t{n}" for n in range(2998)]
    last = {"clean": {"time": 1, "needs": ["pack", "t*", "t0"]} | ALWAYS}
    last["pack"] = {"time": 1, "needs": ["t*"]}
    failing = {name: {"time": 2} | FAILS for name in names}
    yield failing | {names[-1]: {"time": 9}} | last, 2997
    yield {name: {"time": TOP} for name in names[:260]} | last, 1
    yield {name: {"time": TOP} for name in names[:2060]}, 1
    yield {name: {"time": TOP - (name == "t1")} for name in names[:210]} | last, 2
    behind = {name: {"time": 1, "needs": ["a"]} for name in names[:10]}
    yield {"a": {"time": 1}, "b": {"time": 1, "needs": ["a"] * 1100 + ["t9"]}} | behind, 3
    line = {b: {"time": 1, "needs": [a]} for a, b in pairwise(names[:150])}
    line["t149"] |= ALWAYS
    yield dict(reversed(line.items())) | {"t0": {"time": TOP} | FAILS}, 2
    long = "n" * 99
    jobs = {long + "b": {"time": 1}, long + "a": {"time": 2}}
    yield jobs | {"c": {"time": 1, "needs": [long + "a"]}}, 1
    for gap in (0, 1, -1):  # two endings at one instant, or all but
        jobs = {"a": {"time": TOP - 1}, "b": {"time": TOP - 1 + gap}}
        for name, need in zip("cdef", "bbaa", strict=True):
            jobs[name] = {"time": 1, "needs": [need]}
        yield jobs, 2
    for letter in "-.09_az":  # what follows a prefix, and the names on either side of it
        for tail in (letter, letter * 2, letter * 96):
            jobs = {"test" + tail: {"time": 2}, "tesu": {"time": 5}, "tesszz": {"time": 7}}
            yield jobs | {"b": {"time": 1, "needs": ["test*"]}}, 4
        jobs = {letter * 100: {"time": 2}, letter: {"time": 1}, "m": {"time": 3}}
        yield jobs | {"b": {"time": 1, "needs": [letter + "*"]}}, 2
