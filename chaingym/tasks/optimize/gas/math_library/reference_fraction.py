"""Straight code for a continued fraction."""

from itertools import product

from ..assembler import Program, gas_of
from .reference_fit import Fraction, Level
from .reference_layout import size_of


def codes_of(fraction: Fraction) -> list[Program]:
    """Return short code that replaces x with the fraction's value, and then any longer code that is cheaper.

    Any value on the way may be negated, so that every constant is positive and short. Some order of adding
    often ends with the right sign for free. If none does, the last constant can be a whole negative word.
    """
    programs = [_code_of(fraction, late) for late in product((False, True), repeat=3)]
    short = min(programs, key=lambda program: (gas_of(program), size_of(program)))
    match short:
        case [*start, int(last), "SWAP1", "SUB"]:
            return [short, [*start, 2**256 - last, "ADD"]]
        case [*start, int(last), "ADD", "NOT"]:
            return [short, [*start, 2**256 - last, "SUB"]]
        case [*start, int(last), "SDIV" | "MUL" as operation, "NOT"]:
            return [short, [*start, 2**256 - last, operation]]
    return [short]


def _code_of(fraction: Fraction, late: tuple[bool, ...]) -> Program:
    constant, levels, slope = fraction
    if slope:
        program, sign = _sum(constant, levels, late)
        program += [abs(slope.multiplier), "MUL"] if abs(slope.multiplier) > 1 else []
        program += [abs(slope.halvings), "SAR" if slope.halvings > 0 else "SHL"] if slope.halvings else []
        return program if sign * slope.multiplier > 0 else [*program, "NOT"]
    program, sign = _sum(levels[0].shift, levels[1:], late)
    program += [abs(levels[0].numerator), "SDIV"]
    sign *= _sign(levels[0].numerator)
    if constant > 0:
        return [*program, constant, "ADD" if sign > 0 else "SUB"]
    if constant < 0:
        program += [-constant, "SWAP1", "SUB"] if sign > 0 else [-constant, "ADD"]
    return program if sign > 0 else [*program, "NOT"]


def _sum(shift: int, levels: list[Level], late: tuple[bool, ...], given_sign: int = 1) -> tuple[Program, int]:
    """Return code from `given_sign` * x to x + shift + the first level, and the sign that it gives that sum.

    `late` says for each depth whether its shift is added after its level.
    """
    shift_last = any(late[:1])
    program: Program = []
    sign, added = given_sign, 0
    if not shift_last:
        program += [abs(shift), "ADD" if _sign(shift) == sign else "SUB"]
        sign, added = _sign(shift), shift
    if levels:
        inner, inner_sign = _sum(levels[0].shift - added, _moved(levels[1:], added), late[1:], sign)
        inner_sign *= _sign(levels[0].numerator)
        program += ["DUP1", *inner, abs(levels[0].numerator), "SDIV", "ADD" if inner_sign == sign else "SUB"]
        sign = inner_sign
    if shift_last:
        return [*program, abs(shift), "ADD" if _sign(shift) == sign else "SUB"], _sign(shift)
    return program, sign


def _moved(levels: list[Level], added: int) -> list[Level]:
    return [level._replace(shift=level.shift - added) for level in levels]


def _sign(number: int) -> int:
    return -1 if number < 0 else 1
