import pytest

from stencil import RenderError


@pytest.fixture(autouse=True)
def base(loader):
    loader.save(
        "base", "<h1>{% block title %}Shop{% endblock %}</h1>{% block main %}{% endblock %}"
    )


def test_a_page_overrides_only_the_blocks_that_it_has(render):
    source = "{% extends 'base' %}ignored{% block main %}Cart{% endblock %}"
    assert render(source) == "<h1>Shop</h1>Cart"


def test_super_climbs_one_layout_at_a_time(loader, render):
    loader.save("help", "{% extends 'base' %}{% block title %}{{ super() }}/Help{% endblock %}")
    source = "{% extends 'help' %}{% block title %}{{ super() }}/Returns{% endblock %}"
    assert render(source) == "<h1>Shop/Help/Returns</h1>"


def test_top_level_variables_reach_the_layout(loader, render):
    loader.save("tabs", "[{{ tab }}]")
    assert render("{% extends 'tabs' %}{% set tab = 'orders' %}") == "[orders]"


def test_a_page_can_place_a_macros_output_in_a_block(render):
    source = """{% extends 'base' %}
    {% macro link(url, label) %}
      <a href="{{ url }}">{{ label }}</a>
    {% endmacro %}
    {% block main %}({{ link('/faq', 'Q&A') | trim }}){% endblock %}"""
    assert render(source) == '<h1>Shop</h1>(<a href="/faq">Q&amp;A</a>)'


def test_a_circle_of_layouts_is_an_error(env, loader):
    loader.save("a", "{% extends 'b' %}")
    loader.save("b", "{% extends 'a' %}")
    with pytest.raises(RenderError, match="extends itself"):
        env.render("a")
