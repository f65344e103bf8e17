def test_text_filters_apply_from_left_to_right(render):
    assert render("{{ ' a-b ' | trim | replace('-', '+') | upper }}") == "A+B"


def test_indent_leaves_the_first_line_alone(render):
    assert render("{{ text | indent(3) }}", text="a\nb") == "a\n   b"


def test_fixed_groups_thousands(render):
    assert render("{{ 1234.5 | fixed }} {{ 7 | fixed(0) }}") == "1,234.50 7"


def test_default_keeps_false_values(render):
    assert render("{{ 0 | default(5) }}") == "0"


def test_lists_are_filtered_by_dotted_paths(render):
    rows = [{"bill": {"due": due, "cents": cents}} for due, cents in [(1, 5), (0, 7), (1, 11)]]
    source = "{{ rows | where('bill.due') | pluck('bill.cents') | sum }}/{{ rows | length }}"
    assert render(source, rows=rows) == "16/3"


def test_sort_leaves_its_input_alone(render):
    rows = [{"id": 2}, {"id": 1}]
    assert render("{{ rows | sort('id') | pluck('id') | join(', ') }}", rows=rows) == "1, 2"
    assert rows == [{"id": 2}, {"id": 1}]


def test_a_filter_can_be_added(env):
    env.filters["times"] = lambda value, count: value * count
    assert env.render_string("{{ 'ab' | times(2) }}") == "abab"
