from itertools import cycle

from hypothesis import strategies as st


@st.composite
def histories(draw):
    """Each leader starts from part of an earlier one's log, with all that was committed."""
    commands = cycle(draw(st.sampled_from(["abcdefghijkl", "abcdefghijkl", "ab", "a"])))
    log, committed, sent, earlier = [], 0, [], []
    for term in range(1, draw(st.sampled_from([1, 2, 2, 3, 3, 4])) + 1):
        starts = [
            old[:length]
            for old in earlier
            if old[:committed] == log[:committed]
            for length in range(committed, len(old) + 1)
        ]
        log = draw(st.sampled_from(starts or [[]]))
        inherited = len(log)
        log = log + [(term, next(commands)) for _ in range(draw(st.sampled_from([2, 1, 3, 0])))]
        earlier.append(log)
        known = committed
        committed = draw(st.sampled_from([known, known, *range(inherited + 1, len(log) + 1)]))
        spans = [(prev, end) for end in range(len(log) + 1) for prev in range(end + 1)]
        span = st.sampled_from([(0, len(log))] * len(log) + spans)
        for prev, end in draw(st.lists(span, min_size=1, max_size=3)):
            prev_term = log[prev - 1][0] if prev else 0
            entries = [list(entry) for entry in log[prev:end]]
            commit = draw(st.sampled_from([committed, committed, known]))
            sent.append([term, prev, prev_term, entries, commit])
    return list(draw(st.just(sent) | st.permutations(sent)))


inputs = st.tuples(histories())
