import sys
import unicodedata

from workbench.text import count, decode, one_line, unwrap, visible, wrap


def test_no_control_character_survives_but_newline_and_tab():
    shown = visible("".join(map(chr, range(sys.maxunicode + 1))))
    assert {c for c in shown if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp")} == {"\n", "\t"}


def test_controls_are_spelt_out_and_other_text_stays():
    assert visible("\x1b[31m é [/b] \u202e\r") == "\\x1b[31m é [/b] \\u202e\\r"
    assert one_line("a\nb\tc") == "a\\nb\\tc"


def test_paragraphs_and_bullets_are_joined_but_examples_are_not():
    text = "One\ntwo.\n\n- a\n  b\n- c\n\n    f(1)\n    f(2)\n"
    assert unwrap(text) == "One two.\n\n- a b\n- c\n\n    f(1)\n    f(2)"


def test_wrapped_lines_keep_their_indentation():
    assert wrap("- aaa bbb\n\n    cc dd", 7) == ["- aaa", "  bbb", "", "    cc", "    dd"]


def test_a_mark_and_line_endings_do_not_reach_the_text():
    assert decode("\ufeffé\r\nb\rc\n".encode()) == "é\nb\nc\n"


def test_counts_agree_with_their_noun():
    assert [count(n, "case") for n in (0, 1, 1200)] == ["0 cases", "1 case", "1,200 cases"]
