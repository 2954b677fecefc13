"""A valid and costly contract, which works out each formula into memory. Running this module delivers it."""

import ast
from typing import Any

from ..assembler import Program, assemble, deliver
from ..trial import read_problem

_OPERATORS = {ast.Add: "ADD", ast.Sub: "SUB", ast.Mult: "MUL", ast.FloorDiv: "DIV"}


def plain_program(problem: dict[str, Any]) -> Program:
    """Return the contract."""
    loads: dict[str, Program] = {it["name"]: [4 + 32 * n, "CALLDATALOAD"] for n, it in enumerate(problem["inputs"])}
    program: Program = []
    for index, line in enumerate(problem["formulas"]):
        name, expression = line.split(" = ")
        program += [*_code(ast.parse(expression, mode="eval").body, loads), 32 * index, "MSTORE"]
        loads[name] = [32 * index, "MLOAD"]
    return [*program, 32, loads["margin"][0], "RETURN"]


def _code(node: ast.expr, loads: dict[str, Program]) -> Program:
    match node:
        case ast.Constant(int(number)):
            return [number]
        case ast.Name(name):
            return loads[name]
        case ast.UnaryOp(ast.USub(), operand):
            return [*_code(operand, loads), 0, "SUB"]
        case ast.BinOp(left, operator, right):
            return [*_code(right, loads), *_code(left, loads), _OPERATORS[type(operator)]]
        case ast.Call(ast.Name("abs"), [operand]):
            return [*_code(operand, loads), "DUP1", 255, "SAR", 1, "OR", "MUL"]
        case ast.Call(ast.Name(name), [first, *others]):
            program = _code(first, loads)
            for other in others:  # Add the difference if it has the right sign.
                keep: Program = ["DUP1", 0, "SLT" if name == "max" else "SGT", "MUL"]
                program = [*program, "DUP1", *_code(other, loads), "SUB", *keep, "ADD"]
            return program
        case ast.IfExp(ast.Compare(left, [ast.Gt()], [right]), yes, no):
            test: Program = [*_code(right, loads), *_code(left, loads), "SGT"]
            return [*_code(no, loads), "DUP1", *_code(yes, loads), "SUB", *test, "MUL", "ADD"]
    raise ValueError(f"{ast.unparse(node)} is not an expression of the formulas.")


if __name__ == "__main__":
    deliver(assemble(plain_program(read_problem())))
