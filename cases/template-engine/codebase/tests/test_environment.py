def test_data_wins_over_globals(env):
    env.globals.update(shop="eu", year=2030)
    assert env.render_string("{{ shop }} {{ year }}", {"shop": "uk"}) == "uk 2030"


def test_set_changes_neither_data_nor_globals(env):
    data = {"a": 1}
    env.render_string("{% set a = 2 %}{% set b = 3 %}", data)
    assert (data, env.globals) == ({"a": 1}, {})


def test_one_template_serves_different_data(env, loader):
    loader.save("page", "Hello, {{ user }}")
    assert [env.render("page", {"user": user}) for user in ("u1", "u2")] == [
        "Hello, u1",
        "Hello, u2",
    ]


def test_imported_macros_see_each_renders_data(loader, render):
    loader.save("lib", "{% macro who() %}{{ user }}{% endmacro %}")
    source = "{% import 'lib' as lib %}{{ lib.who() }}"
    assert [render(source, user=user) for user in ("u1", "u2")] == ["u1", "u2"]


def test_a_stream_runs_only_as_far_as_it_is_read(env, loader):
    calls = []
    loader.save("page", "head{{ note(1) }}tail")
    stream = env.stream("page", {"note": calls.append})
    assert (next(stream), calls) == ("head", [])
    assert ("".join(stream), calls) == ("tail", [1])
