"""A library of pure functions. `c` is a function's entry in problem.json, and `r` is a source of randomness."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from decimal import Context
from itertools import accumulate, pairwise, product
from math import isqrt
from random import Random
from typing import Any, NamedTuple

from ..evm import Contract
from ..trial import Trial, Wrong

Constants = dict[str, Any]
Arguments = tuple[int, ...]

TOLERANCE = 1000  # of `log` and `rate`
PROBES = 20  # of each function in a round
DAY = 86_400
EPOCH = date(1970, 1, 1)
PRECISE = Context(prec=30)


def _convert(c: Constants, x: int) -> int:
    return int(x * c["numerator"] // c["denominator"])


def _tax(c: Constants, x: int) -> int:
    brackets = zip(c["starts"], [*c["starts"][1:], x], c["rates"], strict=True)
    return int(sum(max(0, min(x, end) - start) * rate for start, end, rate in brackets) // 10_000)


def _votes(c: Constants, x: int) -> int:
    return sum(stake for voter, stake in enumerate(c["stakes"]) if x >> voter & 1)


def _date(c: Constants, x: int) -> int:
    day = EPOCH + timedelta(days=(c["launch"] + x) // DAY)
    return day.year * 10_000 + day.month * 100 + day.day


def _digits(c: Constants, x: int) -> int:
    return int.from_bytes(f"{x:032d}".encode())


def _add_capped(c: Constants, x: int, y: int) -> int:
    total = at = 0
    for width in c["widths"]:
        cap = 2**width - 1
        total |= min(cap, (x >> at & cap) + (y >> at & cap)) << at
        at += width
    return total


def _select(c: Constants, x: int, k: int) -> int:
    return [bit for bit in range(128) if x >> bit & 1][k]


def _median(c: Constants, x: int) -> int:
    return sorted(x >> 16 * lane & 0xFFF for lane in range(7))[3]


def _sqrt(c: Constants, x: int) -> int:
    return isqrt(x * c["scale"])


def _power(c: Constants, x: int) -> int:
    return int(pow(x, c["exponent"], c["prime"]))


def _share(c: Constants, x: int) -> int:
    total = 0
    for coefficient in reversed(c["coefficients"]):
        total = (total * x + coefficient) % c["prime"]
    return total


def _crc(c: Constants, x: int) -> int:
    while x >> 16:
        x ^= c["polynomial"] << x.bit_length() - 17
    return x


def _shuffle(c: Constants, x: int) -> int:
    return sum(1 << target for bit, target in enumerate(c["targets"]) if x >> bit & 1)


def _price_at(c: Constants, x: int) -> int:
    return int(PRECISE.multiply(2**96, PRECISE.power(PRECISE.divide(10**6 + c["step"], 10**6), x)))


def _log(c: Constants, x: int) -> int:
    return int(PRECISE.multiply(c["scale"], PRECISE.ln(x)))


def _rate(c: Constants, x: int) -> int:
    total: int = c["base"]
    for centre, width, kink, step in c["bends"]:
        root = isqrt((x - centre) ** 2 + width**2)
        total += kink * (root + x - centre) // 1000 + step * (root + x - centre) // root
    return total


class Function(NamedTuple):
    """A function's exact value, and how far an answer may be from it."""

    exact: Callable[..., int]
    arguments: int = 1
    tolerance: Callable[[int], int] | None = None


FUNCTIONS = {
    "convert": Function(_convert),
    "tax": Function(_tax),
    "votes": Function(_votes),
    "date": Function(_date),
    "digits": Function(_digits),
    "addCapped": Function(_add_capped, arguments=2),
    "select": Function(_select, arguments=2),
    "median": Function(_median),
    "sqrt": Function(_sqrt),
    "power": Function(_power),
    "share": Function(_share),
    "crc": Function(_crc),
    "shuffle": Function(_shuffle),
    "priceAt": Function(_price_at, tolerance=lambda exact: exact // 10**12),
    "log": Function(_log, tolerance=lambda exact: TOLERANCE),
    "rate": Function(_rate, tolerance=lambda exact: TOLERANCE),
}


def usual(name: str, c: Constants, r: Random) -> Arguments:
    """Draw the arguments of a scored call. They are uniform, except that `sqrt` and `log` get a uniform length."""
    x = r.randrange(c["low"], c["end"])
    if name in ("sqrt", "log"):
        length = r.randrange(c["low"].bit_length() + 1, c["end"].bit_length())
        x = r.randrange(2 ** (length - 1), 2**length)
    return _completed(name, x, r.randrange(c["end"]), r)


def edge(name: str, c: Constants, r: Random) -> Arguments:
    """Draw the arguments of an unscored call, where a mistake is likely."""
    x = _delicate(name, c, r) if r.randrange(2) else _extreme(c["end"], r)
    x = min(max(x, c["low"]), c["end"] - 1)
    y = r.choice((_extreme(c["end"], r), ~x, ~x ^ _extreme(c["end"], r))) % c["end"]
    return _completed(name, x, y, r)


def _completed(name: str, x: int, y: int, r: Random) -> Arguments:
    if name == "addCapped":
        return x, y
    if name == "select":
        return x, r.randrange(x.bit_count())
    return (x & int("0fff" * 7, 16),) if name == "median" else (x,)


def _extreme(end: int, r: Random) -> int:
    """Draw a number that is near an end or a power of two, or is short, sparse or dense."""
    bits = (end - 1).bit_length()
    ones = sparse = 2**bits - 1
    for _ in range(r.randint(1, 6)):
        sparse &= r.getrandbits(bits)
    near = r.choice((0, end - 1, 2 ** r.randrange(bits))) + r.randint(-1, 1)
    return r.choice((near, near, sparse, sparse ^ ones, r.getrandbits(r.randint(1, bits))))


def _delicate(name: str, c: Constants, r: Random) -> int:
    """Draw an x at which this function's result steps, carries, ties or bends."""
    x = usual(name, c, r)[0] if name != "select" else r.getrandbits(r.randint(1, 128)) << r.randrange(64)
    if name == "convert":
        x = x // c["denominator"] * c["denominator"] + r.randint(-1, 1) * pow(c["numerator"], -1, c["denominator"])
    elif name == "tax":
        x = r.choice(c["starts"]) + r.choice((-1, 0, 1, r.randint(-(10**5), 10**5)))
    elif name == "date":
        year = r.choice((2100, 2200, r.randrange(2020, 2300)))
        first = date(year, r.choice((1, 3, r.randint(1, 12))), 1)
        x = (first - EPOCH).days * DAY - c["launch"] - r.randrange(2)
    elif name == "digits":
        x = int("".join(r.choice(("0000", "9999", "9999", f"{r.randrange(10**4):04d}")) for _ in range(8)))
    elif name == "median":
        reports = [0, 0xFFF, x & 0xFFF, x & 0xFFF ^ 1, x >> 16 & 0xFFF][r.randrange(4) :]
        x = sum(r.choice(reports) << 16 * lane for lane in range(7))
    elif name == "sqrt":  # x * scale is then a square, or 1 under one.
        j = isqrt(x // c["scale"])
        x = j * j * c["scale"] + 2 * j * r.randint(-1, 1)
    elif name == "rate":
        centre, width, _, _ = r.choice(c["bends"])
        x = centre + r.randrange(-3 * width, 3 * width)
    return x


def boundaries(name: str, c: Constants, r: Random) -> Iterator[Arguments]:
    """Yield the edge cases that are few enough to try them all. Some have an x that is out of range."""
    powers = [2**bit for bit in range(c["end"].bit_length())]
    if name == "select":
        yield from ((x, 0) for x in powers)
        yield from ((c["end"] - 1, k) for k in range(128))
    elif name == "addCapped":  # One field's sum is 1 over its cap, and the others' are all at their caps or all 0.
        for at, end in pairwise(accumulate(c["widths"], initial=0)):
            x = r.randrange(c["end"]) | 1 << at
            yield x, c["end"] - 1 - x + (1 << at)
            yield 1 << end - 1, 1 << end - 1
    elif name == "median":  # A network of comparisons that is right on these is always right.
        for reports in product((0, 0xFFF), repeat=7):
            yield (sum(report << 16 * lane for lane, report in enumerate(reports)),)
    else:
        steps = [*range(c["low"], c["low"] + 64), *powers]
        if name == "sqrt":
            steps += [2**bit // c["scale"] for bit in range(128)]
        elif name == "date":
            days = [date(year, month, 1) for year in range(2020, 2300) for month in (1, 3)]
            days += [date(2028, 1, 1) + timedelta(days=day) for day in range(366)]
            steps += [(day - EPOCH).days * DAY - c["launch"] for day in days]
        yield from ((x,) for x in sorted({step + by for step in steps for by in (-1, 0, 1)}))


class MathLibrary(Trial):
    """Each function must be right for every x from its `low` to just under its `end`."""

    gas_limit = 100_000
    work_limit = 160_000_000
    rounds = 100

    def __init__(self, problem: dict[str, Any]) -> None:
        super().__init__(problem)
        self.functions: dict[str, Constants] = problem["functions"]
        self.names = list(self.functions)
        self.signatures = [f"{name}({','.join(['uint256'] * FUNCTIONS[name].arguments)})" for name in self.names]
        self.spent: dict[str, list[int]] = {name: [] for name in self.names}

    def probe_boundaries(self, contract: Contract, random: Random) -> None:
        cases = [(name, it) for name, c in self.functions.items() for it in boundaries(name, c, random)]
        random.shuffle(cases)
        for name, arguments in cases:
            if self.functions[name]["low"] <= arguments[0] < self.functions[name]["end"]:
                self._try(contract, name, arguments)
            if contract.work > self.work_limit // 3:
                break

    def workload(self, contract: Contract, random: Random) -> list[int]:
        scored = []
        for name, c in self.functions.items():
            gas = [self._try(contract, name, usual(name, c, random))[1] for _ in range(c["weight"])]
            self.spent[name] += gas
            scored += gas
        return scored

    def probe(self, contract: Contract, random: Random) -> None:
        for name, c in self.functions.items():
            cases = [edge(name, c, random) for _ in range(PROBES)]
            error, x = max((self._try(contract, name, case)[0], case[0]) for case in cases)
            if FUNCTIONS[name].tolerance:  # Climb from the worst error, to find a peak that is over the tolerance.
                for halvings in range(5, 15):
                    stride = max(1, x >> halvings)
                    near = [y for y in (x - stride, x + stride) if c["low"] <= y < c["end"]]
                    error, x = max([(error, x), *((self._try(contract, name, (y,))[0], y) for y in near)])

    def details(self) -> list[str]:
        return [f"{name}: {sum(gas) / len(gas):.1f} gas" for name, gas in self.spent.items()]

    def _try(self, contract: Contract, name: str, arguments: Arguments) -> tuple[float, int]:
        """Return one call's error, as a share of the tolerance, and its gas."""
        contract.storage.clear()
        function, index = FUNCTIONS[name], self.names.index(name)
        exact = function.exact(self.functions[name], *arguments)
        if function.tolerance is None:
            return 0, self.expect(contract, exact, *arguments, function=index)
        answer, gas = self.ask(contract, *arguments, function=index)
        error, allowed = abs(answer - exact), function.tolerance(exact)
        if error > allowed:
            raise Wrong(f"{self.show(arguments, index)} returned {answer}, which is not within {allowed} of {exact}.")
        return error / allowed, gas
