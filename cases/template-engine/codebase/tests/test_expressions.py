from types import SimpleNamespace

import pytest

from stencil import RenderError, UndefinedError


def test_arithmetic_follows_the_usual_precedence(render):
    assert render("{{ 2 + 3 * 4 }} {{ (2 + 3) * -4 }} {{ 9 - 4 - 1 }}") == "14 -20 4"


def test_comparisons_and_logic(render):
    assert render("{{ 1 < 2 and not 3 in [1, 2] }} {{ none or 'spare' }}") == "true spare"


def test_and_stops_at_the_first_false_value(render):
    assert render("{{ false and 1 / 0 }}") == "false"


def test_any_values_can_be_joined_as_text(render):
    assert render("{{ 'page ' ~ 1 + 1 ~ none }}") == "page 2"


def test_members_are_keys_attributes_or_indexes(render):
    order = {"items": [SimpleNamespace(sku="A1"), SimpleNamespace(sku="B2")]}
    assert (
        render("{{ order.items[0].sku }} {{ order['items'][-1]['sku'] }}", order=order) == "A1 B2"
    )


def test_private_attributes_are_refused(render):
    with pytest.raises(RenderError, match="private"):
        render("{{ user._token }}", user=SimpleNamespace(_token="t"))


def test_what_is_missing_is_false_and_takes_a_default(render):
    source = "{% if user.plan.name %}paid{% endif %}{{ user.tags[3] | default('-') }}"
    assert render(source, user=SimpleNamespace(tags=[])) == "-"


@pytest.mark.parametrize("source", ["{{ x }}", "{{ x.y + 1 }}", "{% for y in x %}{% endfor %}"])
def test_using_an_undefined_value_is_an_error(render, source):
    with pytest.raises(UndefinedError, match="'x'"):
        render(source)
