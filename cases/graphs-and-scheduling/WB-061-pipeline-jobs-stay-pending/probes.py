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


inputs = st.tuples(pipelines() | releases() | busy_queues(), st.integers(1, 3))
