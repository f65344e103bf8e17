import re

from hypothesis import strategies as st

numbers = st.sampled_from([*range(15), 20, 99, 100, 101, 500, "00", "007"])
headers = st.one_of(
    st.builds("bytes={}-{}".format, numbers, numbers),
    st.builds("bytes={}-".format, numbers),
    st.builds("bytes=-{}".format, numbers),
)
sizes = st.sampled_from([*range(1, 15), 20, 99, 100, 101, 500])

inputs = st.tuples(headers, sizes)


def check_range(header, size):
    assert 1 <= size <= 2**64
    assert re.fullmatch(r"bytes=[0-9]{0,40}-[0-9]{0,40}", header) and header != "bytes=-"


def draw_wide(d):
    size = d.integer(1, 2**64)

    def number():
        near = max(0, size + d.randint(-2, 1))
        value = d.pick(near, near, d.integer(1, 2**64), d.integer(0, 10**40 - 1), d.randint(0, 2))
        return d.digits(40) if d.chance(0.1) else str(value).zfill(d.pick(0, 0, 0, 0, 4, 21, 40))

    return d.pick(f"bytes={number()}-{number()}", f"bytes={number()}-", f"bytes=-{number()}"), size


def draw_shaped(d):
    for size in (257, 1000, 2**31, 2**32 + 1, 2**53 + 1, 10**18 + 1, 2**63 + 1, 2**64):
        for n in (0, 1, size - 1, size, size + 1, 2**64 + 1, 10**39 + 1):
            for form in ("{0}-", "-{0}", "0-{0}", "{0}-{0}"):
                yield "bytes=" + form.format(n), size
        yield f"bytes={size - 1}-{size - 2}", size
