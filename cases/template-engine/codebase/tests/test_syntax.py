import pytest

from stencil import TemplateSyntaxError


def test_text_is_copied_and_comments_are_dropped(render):
    assert render("<p>a { b }{# {{ note }} #}</p>\n") == "<p>a { b }</p>\n"


def test_a_dash_removes_white_space_on_its_side(render):
    assert render("a \n {{- 1 }} b {{ 2 -}} \n c {#- note -#} d") == "a1 b 2cd"


def test_a_string_may_hold_a_delimiter(render):
    assert render('{{ "}}" }}') == "}}"


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("a\n{{ total", 2),
        ("{# one\ntwo -#}\n\n{{ 1 + }}", 4),
        ("\n{% if x %}\nyes\n", 2),
        ("\n\n{% endfor %}", 3),
        ("a\n{% extends 'base' %}", 2),
    ],
)
def test_a_syntax_error_names_its_line(render, source, line):
    with pytest.raises(TemplateSyntaxError) as caught:
        render(source)
    assert caught.value.trace == [("<string>", line)]
