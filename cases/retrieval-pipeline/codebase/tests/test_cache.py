from quarry import Retriever, at_least, at_most, equals


def test_a_repeat_does_not_call_the_embedder(helpdesk, embedder):
    first = helpdesk.search("money back", where=equals("team", "sales"))
    embedder.batches.clear()
    assert helpdesk.search(" money  back", where=equals("team", "sales")) == first
    assert embedder.batches == []
    assert (helpdesk.stats().cache_hits, helpdesk.stats().cache_misses) == (1, 1)


def test_other_arguments_make_another_search(helpdesk):
    assert len(helpdesk.search("refund")) == 4
    assert len(helpdesk.search("refund", limit=3)) == 3
    assert len(helpdesk.search("refund", mode="keyword")) == 1
    assert len(helpdesk.search("refund", where=equals("team", "sales"))) == 2
    assert len(helpdesk.search("refund", where=equals("team", "it"))) == 1


def test_opposite_bounds_make_another_search(helpdesk):
    assert len(helpdesk.search("refund", where=at_least("year", 2022))) == 3
    assert len(helpdesk.search("refund", where=at_most("year", 2022))) == 2


def test_changing_a_result_does_not_change_the_cache(helpdesk):
    helpdesk.search("refund").clear()
    assert len(helpdesk.search("refund")) == 4


def test_the_least_recently_used_search_is_dropped(embedder):
    retriever = Retriever(embedder, cache_size=2)
    for query in ["one", "two", "one", "three", "one", "two"]:
        retriever.search(query)
    assert embedder.texts == ["one", "two", "three", "two"]


def test_size_zero_turns_the_cache_off(embedder):
    retriever = Retriever(embedder, cache_size=0)
    retriever.search("one")
    retriever.search("one")
    assert embedder.texts == ["one", "one"]
