"""A valid and costly contract, which tries the rules in turn. Running this module delivers it."""

from typing import Any

from ..assembler import Program, assemble, deliver
from ..trial import read_problem
from .spec import TERMS


def plain_program(problem: dict[str, Any]) -> Program:
    """Return the contract. It keeps the label of the target, selector and recipient in memory, each as one bit."""
    program: Program = []
    for place, (field, groups) in enumerate(problem["known"].items()):
        program += [*_read(field), 1]
        for index, values in enumerate(groups.values(), start=1):
            for value in values:
                program += ["DUP2", int(value, 16), "EQ", index, "MUL", "SHL"]
        program += [32 * place, "MSTORE"]
    for index, rule in enumerate(problem["rules"]):
        for condition in rule["when"]:
            program += [*_fails(condition, problem["known"]), f"@{index}", "JUMPI"]
        program += [rule["verdict"], "@answer", "JUMP", f":{index}"]
    return [*program, 0, ":answer", 0, "MSTORE", 32, 0, "RETURN"]


def _read(field: str) -> Program:
    if field in TERMS:
        before = list(TERMS.values())[: list(TERMS).index(field)]
        return [132 + sum(before), "CALLDATALOAD", 256 - 8 * TERMS[field], "SHR"]
    word: Program = [4 + 32 * ("target", "selector", "recipient", "amount").index(field), "CALLDATALOAD"]
    return [*word, 224, "SHR"] if field == "selector" else word


def _fails(condition: dict[str, Any], known: dict[str, Any]) -> Program:
    field = condition["field"]
    if field in known:
        labels = ["other", *known[field]]
        allowed = sum(1 << labels.index(label) for label in condition["in"])
        return [32 * list(known).index(field), "MLOAD", allowed, "AND", "ISZERO"]
    if "in" in condition:
        return [1, *_read(field), "SHL", sum(1 << number for number in condition["in"]), "AND", "ISZERO"]
    if "mask" in condition:
        return [*_read(field), condition["mask"], "AND", condition["equals"], "XOR"]
    return [condition["min"], *_read(field), "SUB", condition["max"] - condition["min"], "LT"]


if __name__ == "__main__":
    deliver(assemble(plain_program(read_problem())))
