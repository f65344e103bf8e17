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


ALIKE = [["ab", "AB", "ab "], ["7", "07", "10"], ["é", "e\u0301", "e"], ["", "None", "a:b"]]
ALIKE += [["k" * 299 + last for last in "abc"]]


def draw_names(d, count):
    """Often ones that differ only in case, spacing, zeros, accents or their last letter."""
    if count <= 3 and d.chance(0.6):
        return d.sample(d.choice(ALIKE), count)
    return d.names(count)


def leaders_logs(messages):
    """For each leader, the terms that the messages show its log to have, by index."""
    commands, before, shown = {}, {}, {}
    for term, prev, prev_term, entries, commit in messages:
        assert 1 <= term <= 10**19 and 0 <= prev_term <= term and (prev == 0) == (prev_term == 0)
        assert 0 <= prev <= 3000 - len(entries) and 0 <= commit <= 3000
        places = [(prev, prev_term)]
        for index, (made_in, command) in enumerate(entries, prev + 1):
            assert 1 <= made_in <= term and len(command) <= 300
            place = index, made_in
            assert commands.setdefault(place, command) == command, "one entry has two commands"
            assert before.setdefault(place, places[-1]) == places[-1], "one entry has two pasts"
            places.append(place)
        shown.setdefault(term, set()).update(places)
        for place in places:
            shown.setdefault(place[1], set()).add(place)
    logs = {term: {} for term in shown}
    for term, places in shown.items():
        for place in places:
            while place and place[0] not in logs[term]:
                logs[term][place[0]] = place[1]
                place = before.get(place)
            assert not place or logs[term][place[0]] == place[1], "a leader never rewrites its log"
    return logs


def check_range(messages):
    assert len(messages) <= 3000
    commits = {}
    for term, *_, commit in messages:
        commits[term] = max(commit, commits.get(term, 0))
    committed, fixed = 0, {}
    for term, log in sorted(leaders_logs(messages).items()):
        made = [log[index] for index in sorted(log)]
        assert made == sorted(made), "terms never fall along a log"
        own = [index for index in log if index and log[index] == term]
        assert all(index > committed for index in own), "a leader keeps what was committed"
        committed = max(committed, commits.get(term, 0))
        for index, made_in in log.items():
            if index <= committed:
                assert fixed.setdefault(index, made_in) == made_in, "a committed entry is replaced"


def draw_wide(d):
    """A small history with other terms and commands, which goes on from a shared log."""
    (small,) = d.small()
    term = d.spread(range(5), 1, 10**19)
    if d.chance(0.5):
        first = d.pick(7, 97, d.integer(1, 10**19 - 4), d.integer(1, 10**19 - 4))
        term = {n: first + n for n in range(5)}
    word = dict(zip("abcdefghijkl", cycle(draw_names(d, 3))))
    shared = d.pick(0, 1) if (size := d.size("shared", 70)) < 7 else size
    made = []
    if shared:
        made.append([term[0], 0, 0, [[term[0], word["abc"[n % 3]]] for n in range(shared)], 0])
    for now, prev, prev_term, entries, commit in small:
        wide = [[term[made_in], word[command]] for made_in, command in entries]
        prev_term = term[prev_term] if prev + shared else 0
        made.append([term[now], prev + shared, prev_term, wide, commit + shared])
    return (made,)


# The lowest and highest characters: alone, repeated and after a prefix.
EXTREME = [
    stem + end * count
    for stem in ("", "a")
    for end in ("\U0010ffff", "\0", "\uffff")
    for count in (2, 1)
] + ["a", "", "\U0010ffff" * 300]


# Names that hold a separator and each other.
SEPARATORS = [" -> ", "->", ", ", *",|:/-_. \n\0"]


def joined_names(mark):
    return [f"a{mark}b", "a", "b", f"b{mark}a", f"a{mark}", f"{mark}b", f"a{mark}1", mark]


def draw_shaped(d):
    held, new = [[1, f"c{n}"] for n in range(260)], [[2, "cd"]]  # places just past 256
    sent = [1, 0, 0, held, 0]
    for prev in (259, 260, 261):  # the last entry, and either side of it
        yield ([sent, [2, prev, 1, new, 260], [2, prev, 1, [], 261]],)
    yield ([sent, sent, [1, 0, 0, held, 260], [1, 260, 1, [], 260], [1, 259, 1, held[-1:], 260]],)
    for names in map(joined_names, SEPARATORS):
        yield ([[1, 0, 0, [[1, command] for command in names], commit] for commit in (1, 8)],)
    yield ([[1, n, min(n, 1), [[1, "ab"]], n] for n in range(3000)],)
    yield ([[n, 0, 0, [[n, "ab"]], 0] for n in [*range(1, 1100), 1098]],)
    log = [[300, "ab"]] * 2999
    whole, fork = [300, 0, 0, log, 0], [[301, "cd"]]
    yield ([whole, [300, 0, 0, log[:2500], 3000], [300, 1, 300, [], 0]],)  # a long batch, late
    yield ([whole, [301, 0, 0, log[:2500] + fork, 2501]],)  # a conflict far into a batch
    yield ([[300, 0, 0, log[:1100], 0], [301, 1, 300, fork, 2]],)
    yield ([[300, 0, 0, log[:400], 0], [301, 300, 300, fork, 0], [301, 301, 301, [], 301]],)
    top = 10**19  # the highest terms, at the last place in the log
    full, final = [top - 1, 0, 0, [[top - 1, "ab"]] * 3000, 0], [[top, "cd"]]
    ends = [[top, 3000, top, [], 3000], [top, 2999, top - 1, final, 2999]]
    yield ([full, *ends, ends[0], [top - 1, 3000, top - 1, [], 0]],)
    odd = [[1, command] for command in EXTREME]
    yield ([[1, 0, 0, odd, 1], [1, 0, 0, odd, len(odd)]],)
