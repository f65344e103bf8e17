def test_if_takes_the_first_true_branch(render):
    source = "{% if n > 1 %}many{% elif n %}one{% else %}none{% endif %}"
    assert [render(source, n=n) for n in (2, 1, 0)] == ["many", "one", "none"]


def test_a_loop_knows_its_position(render):
    source = (
        "{% for x in xs %}{{ loop.index }}{{ x }}{% if not loop.last %},{% endif %}{% endfor %}"
    )
    assert render(source, xs=iter("abc")) == "1a,2b,3c"


def test_an_empty_loop_runs_its_else(render):
    assert render("{% for x in [] %}{{ x }}{% else %}empty{% endfor %}") == "empty"


def test_a_variable_set_in_a_loop_ends_with_the_pass(render):
    source = "{% set n = 1 %}{% for x in [5, 7] %}{% set n = n + x %}{{ n }}{% endfor %}{{ n }}"
    assert render(source) == "681"


def test_a_macro_does_not_see_its_callers_variables(render):
    macro = "{% macro show(a) %}{{ a | default('-') }}{{ x | default('-') }}{% endmacro %}"
    assert render(macro + "{% for x in [1] %}{{ show() }}{% endfor %}") == "--"


def test_an_include_sees_variables_but_cannot_change_them(loader, render):
    loader.save("row", "{{ x }}{% set x = 0 %}")
    assert render("{% for x in [1, 2] %}{% include 'row' %}{{ x }}{% endfor %}") == "1122"


def test_an_import_offers_macros_and_variables(loader, render):
    loader.save("lib", "dropped{% set unit = 'kg' %}{% macro w(n) %}{{ n ~ unit }}{% endmacro %}")
    assert render("{% import 'lib' as lib %}{{ lib.w(3) }} {{ lib.unit }}") == "3kg kg"


def test_an_import_sees_the_data_but_not_its_importers_variables(loader, render):
    loader.save("lib", "{% set seen = shop ~ local | default('') %}")
    assert render("{% set local = 1 %}{% import 'lib' as lib %}{{ lib.seen }}", shop="eu") == "eu"


def test_a_template_imported_twice_runs_once(loader, render):
    calls = []
    loader.save("lib", "{{ note(1) }}")
    loader.save("row", "{% import 'lib' as lib %}")
    render("{% import 'lib' as lib %}{% include 'row' %}", note=calls.append)
    assert calls == [1]
