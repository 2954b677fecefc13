"""The whole math library. The test of the smallest size reaches only two of its functions."""

from collections import defaultdict
from decimal import localcontext
from random import Random

import pytest

from chaingym.env.episode import Episode
from chaingym.env.script import ToolScript
from chaingym.tasks import catalogue
from chaingym.tasks.optimize.gas.assembler import RETURN_TOP
from chaingym.tasks.optimize.gas.evm import Contract
from chaingym.tasks.optimize.gas.math_library.reference import best_code
from chaingym.tasks.optimize.gas.math_library.reference_layout import Packing, Piece, Space
from chaingym.tasks.optimize.gas.math_library.spec import FUNCTIONS

TASK = "optimize-math-library"


def test_the_starter_is_valid_and_the_command_prices_each_function():
    with Episode(TASK, 0).rehearsal() as episode:
        output = ToolScript(episode).use("shell", command="python measure.py Library.sol", timeout=600)
        assert episode.grade().quantity.value > 5000
        assert all(f"\n{name}: " in output for name in episode.instance.trial.names)


def test_the_reference_is_valid_and_cheap():
    library = catalogue()[TASK]().instance(1, {}).trial
    with localcontext(prec=60):
        code = best_code(library)
    assert len(code) <= library.code_limit
    assert library.measure(code, Random(0)) < 220


def test_grading_tries_each_power_of_two_each_day_of_the_year_and_each_rank(monkeypatch):
    library, tried = catalogue()[TASK]().instance(0, {}).trial, defaultdict(set)
    monkeypatch.setattr(library, "rounds", 1)
    monkeypatch.setattr(library, "_try", lambda contract, name, case: tried[name].add(case) or (0, 0))
    library.measure(b"", Random(0))
    assert tried["log"] >= {(2**bit - less,) for bit in range(10, 128) for less in (0, 1)}
    assert len({FUNCTIONS["date"].exact(library.functions["date"], x) % 10_000 for (x,) in tried["date"]}) == 366
    assert {k for _, k in tried["select"]} == set(range(128))
    for name, constants in library.functions.items():
        assert all(constants["low"] <= x and max(x, *rest, 0) < constants["end"] for x, *rest in tried[name])


@pytest.mark.parametrize("last_byte", [0x00, 0x60, 0x7F])
def test_code_that_goes_on_after_a_table_is_not_taken_for_data(last_byte):
    space = Space()
    space.add_table("table", bytes([last_byte]))
    start = Piece(1, [1, 2, "ADD", 3, "ADD", 4, "ADD", *RETURN_TOP])
    packing = Packing(space, {0: start, 6: Piece(0, [":other", "STOP"])}, limit=100)
    assert packing.gas > 0
    assert Contract(packing.code(), 1000).call(b"").output == (10).to_bytes(32)
