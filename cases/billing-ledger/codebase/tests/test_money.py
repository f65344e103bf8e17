import pytest

from billing import InvalidInput, format_amount, parse_amount
from billing.money import share


def test_a_share_is_rounded_to_the_nearest_cent():
    assert [share(100, part, 3) for part in range(4)] == [0, 33, 67, 100]


def test_halves_go_away_from_zero():
    assert (share(5, 1, 2), share(-5, 1, 2)) == (3, -3)


def test_amounts_are_read_with_up_to_two_decimals():
    assert [parse_amount(text) for text in ("49", "49.5", " -0.05 ")] == [4900, 4950, -5]


@pytest.mark.parametrize("text", ["", "1,50", "1.005"])
def test_other_text_is_not_an_amount(text):
    with pytest.raises(InvalidInput):
        parse_amount(text)


def test_amounts_are_written_with_two_decimals():
    assert [format_amount(cents) for cents in (0, 4950, -5)] == ["0.00", "49.50", "-0.05"]
