from stencil import Markup


def test_values_are_escaped(render):
    assert render("{{ text }}", text='<a b="c">&') == "&lt;a b=&quot;c&quot;&gt;&amp;"


def test_markup_is_printed_as_it_is(render):
    assert render("{{ a }}{{ b | safe }}", a=Markup("<br>"), b="<hr>") == "<br><hr>"


def test_escaping_twice_is_escaping_once(render):
    assert render("{{ 'R&D' | escape | escape }}") == "R&amp;D"


def test_joining_markup_with_text_escapes_only_the_text(render):
    assert render("{{ '<br>' | safe ~ 'R&D' }}") == "<br>R&amp;D"
    assert render("{{ ['<', '>'] | join('<br>' | safe) }}") == "&lt;<br>&gt;"


def test_replacing_text_with_markup_escapes_the_rest(render):
    assert render("{{ 'a&b;c' | replace(';', '<br>' | safe) }}") == "a&amp;b<br>c"


def test_filtered_text_is_still_escaped(render):
    assert render("{{ ' <b> ' | trim }}{{ ['<', '>'] | join }}") == "&lt;b&gt;&lt;&gt;"


def test_a_macro_escapes_its_arguments_once(render):
    source = "{% macro bold(text) %}<b>{{ text }}</b>{% endmacro %}{{ bold('R&D') }}"
    assert render(source) == "<b>R&amp;D</b>"
