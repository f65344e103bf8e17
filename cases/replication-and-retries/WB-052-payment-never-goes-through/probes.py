from hypothesis import strategies as st

changes = st.integers(-4, 4)
online = st.sampled_from([True, True, True, False])


@st.composite
def requests(draw):
    usual = {key: draw(changes) for key in "abc"}
    made = []
    for key in draw(st.lists(st.sampled_from("abc"), max_size=8)):
        edited = draw(st.sampled_from([False, False, False, True]))
        made.append([key, draw(changes) if edited else usual[key], draw(online)])
    return made


inputs = st.tuples(st.integers(0, 4), requests())
