from hypothesis import strategies as st

items = st.sampled_from([(start, stride) for start in range(10) for stride in range(4)])
names = st.sampled_from(["add", "add", "remove", "remove", "count", "count"])
amounts = {2: [1, 1, 2, 3, 4], 4: [1, 2, 7, 14, 15, 16]}


@st.composite
def runs(draw):
    bits = draw(st.sampled_from([2, 4]))
    pool = draw(st.lists(items, min_size=1, max_size=3))
    step = st.tuples(names, st.sampled_from(pool), st.sampled_from(amounts[bits]))
    operations = [
        [name, list(item), times] if name == "add" else [name, list(item)]
        for name, item, times in draw(st.lists(step, max_size=8))
    ]
    operations += [["count", list(item)] for item in pool]
    return draw(st.integers(1, 9)), bits, draw(st.integers(1, 3)), operations


@st.composite
def neighbours(draw):
    """Two items share one of their two counters, and the first may be popular or absent."""
    bits = draw(st.sampled_from([2, 4]))
    first, second = draw(st.permutations([0, 1]))
    times = draw(st.sampled_from([0, 1, 2**bits - 2, 2**bits - 1, 2**bits]))
    operations = [["add", [first, 1], times]] if times else []
    operations.append(["add", [second, 1], draw(st.integers(1, 2))])
    for start in draw(st.lists(st.sampled_from([first, second]), min_size=1, max_size=2)):
        operations.append(["remove", [start, 1]])
    operations += [["count", [first, 1]], ["count", [second, 1]]]
    return draw(st.integers(3, 5)), bits, 2, operations


inputs = runs() | neighbours()


def check_range(size, bits, k, operations):
    assert 1 <= size <= 10**6 and bits in (2, 4) and 1 <= k <= 100
    assert len(operations) <= 3000
    for name, (start, stride), *rest in operations:
        assert name in ("add", "remove", "count") and len(rest) == (name == "add")
        assert 0 <= start < 2**64 and 0 <= stride < 2**64
        assert all(1 <= times <= 5000 for times in rest)


def draw_wide(d):
    size = d.pick(d.randint(2, 12), d.integer(1, 5000))
    k = d.size("k", 100, least=1)
    start, stride = d.integer(0, 2**64 - 1), d.integer(0, 2**64 - 1)
    # One item, the same counters from small hashes, and two items that overlap it.
    pool = [[start, stride], [start % size, stride % size], [(start + stride) % size, stride]]
    pool.append([(start + (k - 1) * stride) % size, 0])
    operations = [["add", pool[0], d.pick(1, 1, 2, 3)]]
    for name in d.choices(["add", "remove", "count"], k=d.size("operations", 300) // 2):
        operations.append([name, d.choice(pool), *[d.pick(1, 1, 2, 15)] * (name == "add")])
    return size, d.pick(2, 4), k, [*operations, ["count", d.choice(pool[1:])]]


def draw_shaped(d):
    for start, stride in ((259, 1), (130, 130), (260, 260)):  # a position lands on size itself
        yield (
            260,
            4,
            3,
            [["add", [start, stride], 1], ["count", [0, 0]], ["remove", [start, stride]]],
        )
    item = [3, 1]
    for times in (255, 256, 257, 1025, 5000):
        yield 5, 4, 1, [["add", item, times], ["remove", item], ["count", item]]
    yield 5, 4, 1, [["add", item, 1], *[["remove", item], ["add", item, 1]] * 1499, ["count", item]]
    yield 5, 4, 1, [["add", item, 15], *[["remove", item]] * 300, ["count", item]]
    yield 4096, 2, 1, [*(["add", [n, 0], 1] for n in range(2100)), ["count", [0, 0]]]
    last = 10**6 - 1
    others = [["count", [last % modulus, 0]] for modulus in (256, 1024, 4096, 2**16, 2**19, 10**6)]
    yield 10**6, 4, 2, [["add", [last, 2**64 - 1], 2], *others]
    yield 600, 4, 3, [["add", [299, 300], 1], ["count", [599, 0]]]  # a position comes round again
    asked = [["count", [1, 1]], ["remove", [1, 1]], ["count", [99, 0]]]
    yield 101, 2, 100, [["add", [0, 1], 1], *asked]
    # The last position comes from the greatest start, stride and k together.
    top, size = 2**64 - 1, 10**6 - 1
    ends = [["count", [top * n % size, 0]] for n in (99, 100, 101)]
    yield size, 4, 100, [["add", [top, top], 2], *ends]
