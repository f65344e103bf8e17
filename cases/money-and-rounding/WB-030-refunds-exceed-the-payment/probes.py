from hypothesis import strategies as st

PRICES = {
    "pen": [100, 1, 50, 199, 0, 250],
    "mug": [500, 999, 1000, 1250],
    "lamp": [2500, 2400, 4900, 4999, 1900, 5000],
}
QUANTITIES = {"pen": [1, 2, 3, 4, 6], "mug": [1, 2, 3, 4], "lamp": [1, 1, 2]}
PARCELS = [
    *[{"pen": 1}, {"mug": 1}, {"lamp": 1}] * 3,
    {"pen": 2},
    {"pen": 3},
    {"mug": 2},
    {"pen": 1, "mug": 1},
    {"lamp": 1, "pen": 1},
]


@st.composite
def orders(draw):
    names = draw(st.sampled_from([["pen", "lamp"], ["pen", "mug"], list(PRICES), ["mug"]]))
    items = {
        name: [
            draw(st.sampled_from(PRICES[name])),
            draw(st.sampled_from(QUANTITIES[name])),
            draw(st.booleans()),
        ]
        for name in names
    }
    # A minimum close to the order's value is met at first and missed after a return.
    value = sum(price * (units - offer * (units // 3)) for price, units, offer in items.values())
    minimum = draw(st.sampled_from([value, value // 500 * 500, value + 1, 1000]))
    percent = draw(st.sampled_from([None, None, 10, 15, 25, 35, 50, 70, 100]))
    parcels = st.sampled_from([p for p in PARCELS if p.keys() <= items.keys()] + [{"hat": 1}])
    returns = draw(st.lists(parcels.map(dict), min_size=1, max_size=5))
    return items, [minimum, percent] if percent else None, returns


inputs = orders()
