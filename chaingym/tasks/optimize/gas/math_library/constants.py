"""Drawing each function's constants, its domain and its weight in the workload."""

from itertools import count
from math import gcd, isqrt
from random import Random

from chaingym.tasks.optimize.gas.math_library.spec import Constants

# The functions that have more room for skill are called more.
_OFTEN, _SOMETIMES, _SELDOM = range(22, 31), range(12, 19), range(8, 11)
_WEIGHTS = dict.fromkeys(("votes", "median", "shuffle", "priceAt", "log", "rate"), _OFTEN)
_WEIGHTS |= dict.fromkeys(("convert", "date", "digits", "power"), _SELDOM)


def draw_functions(random: Random) -> dict[str, Constants]:
    """Return the constants of every function, the easiest first. Its x is from `low` to just under `end`."""
    wide_prime, narrow_prime = _prime(random, 31), _prime(random, 16)
    functions: dict[str, Constants] = {
        "convert": _conversion(random),
        "tax": _brackets(random),
        "votes": {"end": 2**120, "stakes": [random.randrange(1, 100) for _ in range(120)]},
        "date": {"end": 2**33, "launch": random.randrange(1_600_000_000, 1_800_000_000)},
        "digits": {"end": 10**32},
        "addCapped": {"end": 2**248, "widths": _widths(random)},
        "select": {"low": 1, "end": 2**128},
        "median": {"end": 2**108},
        "sqrt": {"low": 1, "end": 2**96, "scale": random.randrange(2**29, 2**30)},
        "power": {"end": wide_prime, "prime": wide_prime, "exponent": random.randrange(2**29, 2**30)},
        "share": {
            "end": narrow_prime,
            "prime": narrow_prime,
            "coefficients": [random.randrange(1, narrow_prime) for _ in range(49)],
        },
        "crc": {"end": 2**160, "polynomial": random.randrange(2**16, 2**17) | 1},
        "shuffle": {"end": 2**80, "targets": random.sample(range(80), 80)},
        "priceAt": {"end": 2**20, "step": random.randrange(40, 101)},
        "log": {"low": 1000, "end": 2**128, "scale": random.randrange(10**12, 5 * 10**12)},
        "rate": _curve(random),
    }
    return {
        name: {"weight": random.choice(_WEIGHTS.get(name, _SOMETIMES)), "low": 0} | constants
        for name, constants in functions.items()
    }


def _prime(random: Random, bits: int) -> int:
    start = random.randrange(5 << bits - 3, 7 << bits - 3)
    return next(n for n in count(start) if all(n % divisor for divisor in range(2, isqrt(n) + 1)))


def _conversion(random: Random) -> Constants:
    denominator = random.randrange(2**199, 2**200) | 1
    numerator = next(n for n in count(random.randrange(2**190, 2**198)) if gcd(n, denominator) == 1)
    return {"end": 2**256, "numerator": numerator, "denominator": denominator}


def _brackets(random: Random) -> Constants:
    unit = random.choice((1, 2, 5)) * 10**8
    starts = [0, *sorted(unit * step for step in random.sample(range(1, 4000), 19))]
    return {"end": 4000 * unit, "starts": starts, "rates": random.sample(range(1, 5000), len(starts))}


def _widths(random: Random) -> list[int]:
    while True:
        widths = [random.randint(8, 32) for _ in range(13)]
        if sum(widths) == 248:
            return widths


def _curve(random: Random) -> Constants:
    one = 10**11
    end = random.randrange(one, 2 * one)
    bends = []
    for _ in range(6):
        width = end * random.randrange(100, 200) // 50_000 * 2 ** random.randrange(5)
        centre = random.randrange(end // 20, end - end // 20)
        bends.append([centre, width, random.randrange(50, 900), random.randrange(one // 200, one // 20)])
    return {"end": end, "base": random.randrange(one // 50, one // 10), "bends": sorted(bends)}
