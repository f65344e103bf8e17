import pytest

from hamper import ParseError, dumps, loads, resolve

TEXT = """\
hamper-lock 1
roots web

package certs 3.1

package codec 2.1

package http 1.4
  features tls
  needs certs codec

package web 2.0
  needs http
"""


def test_a_lock_is_written_in_order_of_name(index):
    assert dumps(resolve(["web"], index)) == TEXT


def test_an_entry_is_read_with_its_features_and_needs():
    lock = loads(TEXT)
    assert lock.roots == {"web"}
    assert str(lock["http"]) == "http[tls] 1.4"
    assert lock["http"].needs == {"certs", "codec"}


def test_a_lock_is_read_back_equal(index):
    lock = resolve(["http[tls]"], index)
    assert loads(dumps(lock)) == lock


def test_each_entry_has_only_its_own_lines(index):
    assert loads(TEXT) == resolve(["web"], index)


def test_an_empty_lock_is_read_back_equal(index):
    lock = resolve([], index)
    assert loads(dumps(lock)) == lock


def test_comments_and_indentation_are_ignored():
    text = "# generated\nhamper-lock 1\n roots Codec\n\tpackage codec 2.1 # held back\n"
    assert dumps(loads(text)) == "hamper-lock 1\nroots codec\n\npackage codec 2.1\n"


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("hamper-lock 1", "hamper-lock 2", "starts with"),
        ("package certs 3.1", "package certs", "line 4"),
        ("package web 2.0", "package http 2.0", "listed twice"),
        ("package codec 2.1", "", "not listed: codec"),
    ],
    ids=["format", "version", "twice", "missing"],
)
def test_a_damaged_lock_file_is_refused(old, new, problem):
    with pytest.raises(ParseError, match=problem):
        loads(TEXT.replace(old, new))
