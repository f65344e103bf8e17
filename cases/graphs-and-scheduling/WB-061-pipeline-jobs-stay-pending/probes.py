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
