import pytest

from hamper import Constraint, ParseError, Requirement, Version

V = Version.parse


def allowed(constraint, versions):
    return [text for text in versions.split() if Constraint.parse(constraint).allows(V(text))]


def test_versions_sort_by_number_and_then_by_stage():
    texts = ["1.9", "1.10-alpha2", "1.10-beta1", "1.10-rc1", "1.10-rc10", "1.10", "1.10.1"]
    assert [str(version) for version in sorted(map(V, reversed(texts)))] == texts


def test_missing_numbers_count_as_zero():
    assert V("2") == V("2.0.0")
    assert V("2") < V("2.0.1")


def test_equal_versions_are_one_key():
    assert len({V("2"), V("2.0"), V("2.0.0"), V("2-rc1"), V("2.0-rc1")}) == 2


def test_a_version_is_shown_as_it_was_written():
    assert [str(V(text)) for text in ["2", "2.0.0", "2.0-rc1"]] == ["2", "2.0.0", "2.0-rc1"]


@pytest.mark.parametrize("text", ["1..2", "1.2.3.4.5", "1.0-final1"])
def test_a_malformed_version_is_refused(text):
    with pytest.raises(ParseError):
        V(text)


def test_every_clause_must_hold():
    assert allowed(">=1.2, !=1.3, <=1.4", "1.1 1.2 1.3 1.4 1.5") == ["1.2", "1.4"]


def test_a_star_allows_anything():
    assert allowed("*", "0.1 7") == ["0.1", "7"]


def test_an_upper_limit_keeps_out_its_own_prereleases():
    assert allowed("<2", "1.9-rc1 1.9 2.0-rc1 2") == ["1.9-rc1", "1.9"]


def test_a_caret_keeps_the_first_number_that_is_not_zero():
    assert allowed("^1.2", "1.1 1.2 1.9 2-rc1 2") == ["1.2", "1.9"]
    assert allowed("^0.3.1", "0.3 0.3.1 0.3.9 0.4") == ["0.3.1", "0.3.9"]


def test_a_caret_on_all_zeros_keeps_those_that_are_written():
    assert allowed("^0", "0 0.0.9 0.9 1") == ["0", "0.0.9", "0.9"]
    assert allowed("^0.0", "0 0.0.9 0.1") == ["0", "0.0.9"]


def test_a_tilde_keeps_two_numbers():
    assert allowed("~1.2.3", "1.2.2 1.2.3 1.2.9 1.3") == ["1.2.3", "1.2.9"]


def test_a_requirement_is_read_into_canonical_form():
    requirement = Requirement.parse(" Log_Core [Zip,tls]>=1.2,<2 ")
    assert str(requirement) == "log-core[tls, zip] >=1.2, <2"


@pytest.mark.parametrize("text", [">=1", "http[tls", "http 1.2"])
def test_a_malformed_requirement_is_refused(text):
    with pytest.raises(ParseError):
        Requirement.parse(text)
