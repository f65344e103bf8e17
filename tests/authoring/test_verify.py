import pytest

from tests.own_cases import FITS_THE_FIXTURES, PROGRAMS, RIGHT, STARTER, pages, write_case
from workbench.authoring.verify import verify

STRATEGIES = "from hypothesis import strategies as st\n"
RANDOM = "__import__('os').urandom(8).hex()"
UNREACHED = "def solve(items, per_page):\n    if items > 99:\n        items += 0\n    return {}\n"
VIOLATIONS = {
    "broken.py passes every fixture for N = 4": {
        "broken": pages("5 if items == 17 else items // per_page")
    },
    "broken.py does not load": {"broken": "1 / 0\n" + STARTER},
    "attempt.py does not load": {"attempt": "pass\n"},
    "repair.py does not load": {"repair": "1 / 0\n" + RIGHT},
    "repair.py does not pass 'more' for N = 5": {
        "repair": pages("0 if items == 21 else -(-items // per_page)")
    },
    "no probe exposes attempt.py, so it counts as solved": {"attempt": RIGHT},
    "no probe exposes attempt.py": {
        "attempt": pages("0 if per_page == 4 else -(-items // per_page)")
    },
    "no probe exposes broken.py": {
        "broken": pages("0 if per_page == 4 else -(-items // per_page)")
    },
    "broken.py does not give the same results twice": {"broken": pages(RANDOM)},
    "attempt.py does not give the same result twice on the probes": {
        "attempt": pages(f"0 if per_page == 4 else {RANDOM}")
    },
    "repair.py is too slow, or disagrees with itself": {
        "repair": pages(f"-(-items // 4) if per_page == 4 else {RANDOM}")
    },
    "no fixture or probe reaches line 3 of repair.py": {
        "repair": UNREACHED.format("-(-items // per_page)")
    },
    "checks.py": {"checks": "pass\n"},
    "`inputs`": {"probes": STRATEGIES},
}


@pytest.fixture
def prove(workspace, home, sandbox):
    def prove(mutants=False, **changes):
        write_case(home, **changes)
        return verify(workspace.catalog.get("MY-1"), sandbox, mutants=mutants)

    return prove


@pytest.mark.parametrize("words", VIOLATIONS)
def test_a_case_that_breaks_one_claim_gets_that_problem(prove, words):
    (problem,) = prove(**VIOLATIONS[words]).problems
    assert words in problem


def test_an_attempt_that_only_a_probe_exposes_is_sound(prove):
    proof = prove(attempt=FITS_THE_FIXTURES)
    assert (proof.problems, proof.probe_only, proof.probes) == ([], True, 30)
    assert proof.notes == ["probes.py gives only 30 distinct inputs"]


def test_a_mutant_is_caught_by_a_probe_or_a_fixture_or_else_survives(prove):
    repair = pages("max(0, -(-items // per_page)) if items != 99 else 7")
    checks = PROGRAMS["checks"] + 'check("odd one", solve(99, 1), 7)\n'
    proof = prove(mutants=True, repair=repair, checks=checks)
    assert (proof.problems, proof.mutants) == ([], 10)
    assert {mutant.after for mutant in proof.survivors} == {"-1", "-(-items // per_page)"}
