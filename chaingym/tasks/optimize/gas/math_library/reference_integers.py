"""The functions of exact arithmetic. Each returns code that leaves its result on the stack."""

from datetime import date as Date
from datetime import timedelta
from functools import cache
from itertools import pairwise
from math import inf

from ..assembler import Program, parse
from .reference_lanes import X
from .reference_layout import Space
from .spec import DAY, EPOCH, Constants

UNREDUCED = 8  # A word holds a product of this many elements of the 31-bit field.
MULTIPLES = 24  # of the group's order, which are tried as additions to the exponent
HELPERS = (3, 5, 7, 9)
LANES, LANE_BITS = 7, 36


def convert(c: Constants, space: Space) -> Program:
    """Subtract the remainder, so that the division is exact, and is a multiplication modulo 2^256."""
    numerator, denominator = c["numerator"], c["denominator"]
    inverse = pow(denominator, -1, 2**256)
    return parse(f"{X} {denominator} {numerator} DUP3 MULMOD SWAP1 {numerator} MUL SUB {inverse} MUL")


def date(c: Constants, space: Space) -> Program:
    """Count quarter days, add a day for each century to make every fourth year a leap year, and look up month and day.

    Years start on 1 March. The origin is set so that the year 2000 comes out right, with its 20 added days.
    """
    days = [Date(2003, 3, 1) + timedelta(days=day) for day in range(366)]
    numbers = [(day.year - 2003) * 10_000 + day.month * 100 + day.day for day in days]
    space.add_table("days", bytes(1) + b"".join(number.to_bytes(2) for number in numbers))
    days_before_epoch = 500 * 1461 - 20 - (Date(2000, 3, 1) - EPOCH).days
    quarters = f"{DAY // 4} {X} {c['launch'] + days_before_epoch * DAY} ADD DIV 3 OR"
    julian = f"{4 * 36_524} DUP2 DIV 2 SHL ADD"
    look_up = "2 1461 DUP3 MOD 1 SHR 1 OR @days ADD 30 CODECOPY"
    return parse(f"1461 {quarters} {julian} {look_up} DIV 10000 MUL 0 MLOAD ADD")


def power(c: Constants, space: Space) -> Program:
    """Search for the cheapest chain of squares, cubes and products, which reduces only when a word is full.

    It multiplies by x, or by one small power of x that is worked out first.
    """
    prime = c["prime"]
    exponents = [c["exponent"] + multiple * (prime - 1) for multiple in range(MULTIPLES)]
    plans = []
    for helper in HELPERS:
        setup_gas, setup = _chain(helper, 1, 1)
        gas, chain = min(_chain(exponent, 1, helper) for exponent in exponents)
        plans.append((setup_gas + gas, setup, chain))
        _chain.cache_clear()
    program = parse(X)
    for earlier, chain in enumerate(min(plans)[1:]):
        depth = chain.count("MULMOD")  # The moduli are pushed first.
        program += [prime] * depth
        for word in chain.split():
            program.append({"helper": f"DUP{depth + 1}", "x": f"DUP{depth + 1 + earlier}"}.get(word, word))
            depth += {"MULMOD": -2, "MUL": -1}.get(word, 1)
    return program


@cache
def _chain(exponent: int, factors: int, helper: int) -> tuple[float, str]:
    """Return the gas and the code of a power that is a product of at most this many reduced elements."""
    if factors < 1 or exponent < 1:
        return inf, ""
    if exponent in (1, helper):
        return 3, "x" if exponent == 1 else "helper"
    options = [(inf, "")]
    for extra, name in {0: "", helper: "helper", 1: "x"}.items():
        for degree, copies in ((2, "DUP1"), (3, "DUP1 DUP1 MUL")):
            if (exponent - extra) % degree:
                continue
            root, steps = (exponent - extra) // degree, f"{copies} MUL {name}" if extra else copies
            gas = 8 * (degree - 1 + bool(extra))
            before, code = _chain(root, (factors - bool(extra)) // degree, helper)
            options.append((before + gas, f"{code} {steps} MUL"))
            before, code = _chain(root, UNREDUCED // (degree if extra else degree - 1), helper)
            options.append((before + gas + 6, f"{code} {steps} MULMOD"))
    return min(options)


def share(c: Constants, space: Space) -> Program:
    """Sum seven polynomials in the lanes of a word, and join them by Horner's rule in x^7.

    The sum uses Horner's rule modulo 2^256, which takes the powers off the stack with no DUP, and needs odd words. A
    lane is read with those above it, and the coefficients make up for that. So no mask is needed.
    """
    prime, coefficients = c["prime"], c["coefficients"]
    words = []
    for row in range(LANES):
        word = 0
        for coefficient in reversed(coefficients[row::LANES]):
            word <<= LANE_BITS
            word += (coefficient - word) % prime
        words.append(word if word % 2 else word + prime)
    text = f"{prime} {X} " + " ".join(f"DUP{count + 1} DUP2 DUP{count + 2} MULMOD" for count in range(1, LANES - 1))
    text += " DUP1 DUP7 MUL SWAP6"  # The stack is now the prime, x^7, x^2 to x^6, and x.
    order = [words[1], *reversed(words[2:])]
    for upper, lower in pairwise(order):
        text += f" {upper * pow(lower, -1, 2**256)} MUL ADD"
    text += f" {order[-1]} MUL {words[0]} ADD DUP1 {LANE_BITS * (LANES - 1)} SHR"
    for lane in reversed(range(1, LANES - 1)):
        text += f" DUP3 MUL DUP2 {LANE_BITS * lane} SHR ADD"
    return parse(f"{text} SWAP1 SWAP2 MUL ADDMOD")
