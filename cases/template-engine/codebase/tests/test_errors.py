from dataclasses import dataclass

import pytest

from stencil import RenderError, TemplateNotFound


@dataclass
class Order:
    net: float
    region: object

    @property
    def total(self):
        return self.net * (1 + self.region.tax)


def test_the_trace_runs_from_the_failing_tag_outwards(env, loader):
    loader.save("lib", "{% macro half(n) %}\n\n{{ n / 0 }}{% endmacro %}")
    loader.save("row", "{% import 'lib' as lib %}\n{{ lib.half(1) }}")
    loader.save("page", "{% if true %}{% include 'row' %}{% endif %}")
    with pytest.raises(RenderError) as caught:
        env.render("page")
    assert caught.value.trace == [("lib", 3), ("row", 2), ("page", 1)]


def test_a_failing_function_is_the_cause(render):
    with pytest.raises(RenderError) as caught:
        render("{{ number('x') }}", number=int)
    assert isinstance(caught.value.__cause__, ValueError)


def test_an_order_without_a_region_fails_in_the_receipt(env, loader):
    loader.save("amount", "<td>\n{{ amount | fixed }}\n</td>")
    loader.save("receipt", "{% set amount = order.total %}\n\n{% include 'amount' %}")
    with pytest.raises(RenderError) as caught:
        env.render("receipt", {"order": Order(net=10, region=None)})
    assert caught.value.trace == [("receipt", 1)]


def test_a_missing_include_names_the_tag(render):
    with pytest.raises(TemplateNotFound) as caught:
        render("\n{% include 'gone' %}")
    assert (caught.value.name, caught.value.trace) == ("gone", [("<string>", 2)])


def test_an_unknown_filter_is_named(render):
    with pytest.raises(RenderError, match="shout"):
        render("{{ 1 | shout }}")


def test_endless_includes_are_stopped(env, loader):
    loader.save("page", "{% include 'page' %}")
    with pytest.raises(RenderError, match="30 deep"):
        env.render("page")
