import ast
import random
from dataclasses import replace

import pytest

from tests.own_cases import STARTER, write_case
from workbench.model.case import Origin
from workbench.model.snapshot import Snapshot
from workbench.text import without_header
from workbench.workspace.solution_file import header

PIECES = [
    *"\n\r\0\f\v\x1b\x1c\x85\u2028\ud800\ufeff\t\\# é",
    *("\r\n", '"""', "coding: utf-7", "+AAo-", "exit()", "x" * 90),
]


@pytest.mark.parametrize("origin", [Origin.OWN, Origin.IMPORTED])
def test_a_contract_stays_a_comment_whatever_it_holds(workspace, home, origin):
    write_case(home)
    case, rng = workspace.catalog.get("MY-1"), random.Random(1)
    for _ in range(300):
        title, contract = ("".join(rng.choices(PIECES, k=12)) for _ in range(2))
        source = (
            header(replace(case, title=title, contract=contract, origin=origin)) + STARTER
        ).encode()
        assert ast.dump(ast.parse(source)) == ast.dump(ast.parse(STARTER))
        assert without_header(Snapshot.of(source).text())[1] == STARTER
        assert b"\x1b" not in source
