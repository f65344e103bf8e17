from quarry import all_of, any_of, at_least, at_most, equals, negate, one_of


def accepted(retriever, where):
    return sorted(hit.doc_id for hit in retriever.search("refund", where=where))


def test_equals(helpdesk):
    assert accepted(helpdesk, equals("team", "sales")) == ["billing", "returns"]


def test_one_of(helpdesk):
    assert accepted(helpdesk, one_of("team", ["it", "depot"])) == ["account", "delivery"]


def test_at_least_includes_its_bound(helpdesk):
    assert accepted(helpdesk, at_least("year", 2023)) == ["delivery", "returns"]


def test_at_most_includes_its_bound(helpdesk):
    assert accepted(helpdesk, at_most("year", 2022)) == ["account", "billing"]


def test_a_string_is_not_compared_with_a_number(helpdesk):
    assert accepted(helpdesk, at_least("team", 0)) == []


def test_a_missing_field_is_rejected(helpdesk):
    assert accepted(helpdesk, at_most("price", 10)) == []
    assert len(accepted(helpdesk, negate(equals("price", 10)))) == 4


def test_filters_nest(helpdesk):
    recent_sales = all_of(equals("team", "sales"), at_least("year", 2023))
    assert accepted(helpdesk, any_of(recent_sales, equals("team", "it"))) == ["account", "returns"]


def test_the_filter_applies_before_the_limit(helpdesk):
    [hit] = helpdesk.search("parcel", mode="keyword", where=equals("team", "sales"), limit=1)
    assert (hit.doc_id, hit.metadata["year"]) == ("billing", 2022)
