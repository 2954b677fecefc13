"""The risk engine: its formulas keep their promises, its reference is right, and `check` proves it."""

import ast
from random import Random

import pytest

from chaingym.tasks import catalogue
from chaingym.tasks.check import check_task
from chaingym.tasks.optimize.gas.evm import MAX, Contract
from chaingym.tasks.optimize.gas.risk_engine.drawing import Drawing
from chaingym.tasks.optimize.gas.risk_engine.reference import compile_engine
from chaingym.tasks.optimize.gas.risk_engine.spec import RiskEngine


@pytest.mark.parametrize("size", [2, 8])
def test_check_proves_a_small_size(size):
    assert check_task(catalogue()["optimize-risk-engine"](), params={"size": size}).problems == []


@pytest.mark.parametrize("seed", range(2))
def test_the_reference_is_right_and_cheap(seed):
    engine = RiskEngine(Drawing(12, Random(seed)).problem())
    code, random = compile_engine(engine.problem), Random(0)
    assert engine.measure(code, random) < 2800
    # The fast path's lanes are fullest at the corners of the usual ranges.
    contract = Contract(code, engine.gas_limit)
    for _ in range(1000):
        corner = [random.choice(it["usual"]) for it in engine.inputs]
        engine.expect(contract, engine.exact(*corner), *(it & MAX for it in corner))


def test_edge_cases_take_both_sides_of_each_test_and_divide_nothing_negative():
    engine, random = RiskEngine(Drawing(32, Random(0)).problem()), Random(0)
    program = ast.parse("\n".join(engine.problem["formulas"]))
    nodes = list(ast.walk(program))
    tests = [node.test for node in nodes if isinstance(node, ast.IfExp)]
    dividends = [node.left for node in nodes if isinstance(node, ast.BinOp) and isinstance(node.op, ast.FloorDiv)]
    watched = ast.Tuple([ast.List(tests, ast.Load()), ast.List(dividends, ast.Load())], ast.Load())
    watch = compile(ast.fix_missing_locations(ast.Expression(watched)), "watched", "eval")
    formulas = compile(program, "formulas", "exec")
    seen = set()
    for _ in range(400):
        values = dict(zip((it["name"] for it in engine.inputs), engine.edge_case(random), strict=True))
        exec(formulas, {}, values)
        outcomes, divided = eval(watch, {}, values)
        seen |= set(enumerate(outcomes))
        assert min(divided) >= 0
    assert len(seen) == 2 * len(tests) > 0
