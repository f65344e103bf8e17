from itertools import product

from hypothesis import strategies as st

COUNTS = sorted(product(range(3), repeat=3), key=sum)[1:]


@st.composite
def reads(draw):
    size = draw(st.sampled_from([1, 2, 3, 4, 4, 5, 5, 6]))
    counts = draw(st.lists(st.sampled_from(COUNTS), min_size=size, max_size=size, unique=True))
    if draw(st.booleans()):
        counts.sort(key=sum)
    labels = draw(st.sampled_from(["pqrstu", "pqrstu", "rpuqts"]))
    clocks = {}
    for name, row in zip(labels, counts, strict=False):
        entries = [(writer, count) for writer, count in zip("abc", row, strict=True) if count]
        clocks[name] = dict(entries[:: draw(st.sampled_from([1, -1]))])
    names = list(clocks)
    cut = draw(st.integers(0, size))
    dealt = draw(st.sampled_from([[names[:cut], names[cut:]], [[name] for name in names], []]))
    held = st.lists(st.sampled_from(names), max_size=3, unique=True)
    return clocks, dealt + draw(st.lists(held, max_size=2))


@st.composite
def merges(draw):
    """Versions by separate writers, and then one from a writer who saw most of them."""
    writers = "abcde"[: draw(st.integers(3, 5))]
    clocks = {name: {writer: 1} for name, writer in zip("pqrst", writers, strict=False)}
    siblings = list(draw(st.permutations(list(clocks))))
    unseen = draw(st.sampled_from([None, *writers]))
    clocks["z"] = {writer: 1 for writer in writers if writer != unseen}
    return clocks, [siblings, ["z"]]


inputs = st.sampled_from([reads()] * 4 + [merges()]).flatmap(lambda kind: kind)
