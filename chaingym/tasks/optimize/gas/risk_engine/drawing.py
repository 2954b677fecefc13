"""Drawing a risk engine's formulas. They are written as a risk team would, for clarity and not for gas."""

from collections.abc import Iterable
from itertools import combinations_with_replacement, pairwise
from random import Random
from typing import Any

from chaingym.tasks.optimize.gas.risk_engine.spec import usual_account

ASSETS = 6  # of a desk
CHARGES = 8  # of a desk
RATES = 3
SAMPLES = 400
SANITY_LIMIT = 10**24


class Drawing:
    """One draw of problem.json, with `size` charges. Limits are set from a sample of usual accounts."""

    def __init__(self, size: int, random: Random) -> None:
        self.random = random
        self.inputs: list[dict[str, Any]] = []
        self.formulas: list[str] = []
        self._sample: list[dict[str, int]] = [{} for _ in range(SAMPLES)]
        self._rates = [self._input(f"rate{n}", (0, 500), 20 + 40 * n, 200) for n in range(RATES)]
        self._positions: list[str] = []
        self._exposures: list[str] = []
        desks = [self._desk(min(CHARGES, size - first)) for first in range(0, size, CHARGES)]
        total = " + ".join(margin for margin, _ in desks)
        if len(desks) > 1:
            nets = [net for _, net in desks]
            total += f" + {self._scan(nets, 7)} // 64"
        self.formulas.append(f"margin = {total}")

    def problem(self) -> dict[str, Any]:
        """Return the contents of problem.json."""
        return {"inputs": self.inputs, "formulas": self.formulas}

    def _input(self, name: str, limits: tuple[int, int], low: int, width: int) -> str:
        self.inputs.append({"name": name, "range": list(limits), "usual": [low, low + width]})
        for values in self._sample:
            (values[name],) = usual_account(self.inputs[-1:], self.random)
        return name

    def _let(self, stem: str, expression: str) -> str:
        name = f"{stem}{len(self.formulas)}"
        self.formulas.append(f"{name} = {expression}")
        code = compile(expression, name, "eval")
        for values in self._sample:
            values[name] = eval(code, {}, values)
        return name

    def _quantile(self, name: str, share: float) -> int:
        """Return what a value usually stays under this share of the time. A share over 1 goes beyond the sample."""
        values = sorted(values[name] for values in self._sample)
        if share < 1:
            return values[int(share * SAMPLES)]
        return values[-1] + int((share - 1) * (values[-1] - values[SAMPLES // 2]))

    def _rare(self, name: str) -> int:
        return self._quantile(name, self.random.uniform(1.3, 1.9))

    def _mix(self, names: Iterable[str], most: int) -> str:
        return _sum((self.random.choice((-1, 1)) * self.random.randint(1, most), name) for name in names)

    def _some(self, low: int, high: int) -> list[str]:
        return self.random.sample(self._exposures, self.random.randint(low, high))

    def _desk(self, charges: int) -> tuple[str, str]:
        """Write one desk's formulas, and return the names of its margin and its net exposure."""
        random, first = self.random, len(self.inputs)
        self._positions, self._exposures = [], []
        for asset in range(first, first + ASSETS):
            width = random.randint(200, 600)
            low = random.choice((-width // 2, -width // 2, -width // 3, 10))
            self._positions.append(self._input(f"position{asset}", (-1000, 1000), low, width))
            price = self._input(f"price{asset}", (1, 2000), random.randint(300, 1200), 200)
            self._exposures.append(self._let("exposure", f"{self._positions[-1]} * {price}"))
        grades = [self._input(f"{stem}{first}", (0, most), 0, most) for stem, most in (("rating", 15), ("tenor", 30))]
        haircuts = [self._haircut(grade) for grade in grades]
        net = self._let("net", _sum((random.randint(1, 5), name) for name in self._exposures))
        kinds = [self._scenarios, self._spreads, self._buckets, self._variance, self._carry, self._concentration]
        kinds += [self._limits, self._stress]
        parts = [self._adjusted(kind(), haircuts) for kind in random.sample(kinds, charges)]
        return self._let("desk", " + ".join(parts)), net

    def _haircut(self, grade: str) -> str:
        """Write a percentage that depends on a small number alone."""
        random = self.random
        base = f"{random.randint(100, 110)} + {grade} * {grade} // {random.randint(14, 30)}"
        for _ in range(random.randint(2, 4)):
            base += f" + ({random.randint(2, 9)} if {grade} > {random.randint(2, 13)} else 0)"
        return self._let("haircut", f"min({base} + abs({grade} - {random.randint(3, 9)}), {random.randint(150, 190)})")

    def _adjusted(self, charge: str, haircuts: list[str]) -> str:
        """Put a charge, which is never negative, through a few of the adjustments."""
        random = self.random
        for kind in random.sample(range(6), random.randint(1, 2)):
            expression = (
                f"{charge} * {random.choice(haircuts)} // 100",
                f"{charge} * {random.choice(haircuts)} // 10 // {random.randint(8, 16)}",
                f"min(max({charge}, 0), {SANITY_LIMIT})",
                f"min({charge}, {self._rare(charge)})",
                f"max({charge}, {self._quantile(charge, random.uniform(0.1, 0.5))})",
                f"({charge} * {random.randint(2, 4) * 100} + {random.randint(1, 999) * 100}) // 100",
            )[kind]
            charge = self._let("charge", expression)
        return charge

    def _scan(self, names: list[str], count: int) -> str:
        """Write the worst loss over some scenarios. A mild one is a part of a severe one, or lies between two."""
        random = self.random
        shocks = [[random.choice((-1, 1)) * random.randint(1, 60) for _ in names] for _ in range(count)]
        for _ in range(count // 4):
            one, other = random.sample(range(count), 2)
            shocks[one] = [it + it % 2 for it in shocks[one]]
            shocks[other] = [it + it % 2 for it in shocks[other]]
            towards = random.choice((shocks[other], [0] * len(names)))
            shocks.append([(a + b) // 2 for a, b in zip(shocks[one], towards, strict=True)])
        random.shuffle(shocks)
        losses = [self._let("loss", _sum(zip(row, names, strict=True))) for row in shocks]
        return self._let("worst", f"max(0, {', '.join(losses)})")

    def _scenarios(self) -> str:
        return self._scan(self._exposures, self.random.randint(9, 15))

    def _spreads(self) -> str:
        legs = [self._let("spread", self._mix(self._some(2, 3), 6)) for _ in range(self.random.randint(6, 12))]
        return self._let("basis", _sum((self.random.randint(1, 9), f"abs({leg})") for leg in legs))

    def _buckets(self) -> str:
        """Map the exposures to risk factors, and those to buckets, each with an allowance."""
        random = self.random
        factors = [self._let("factor", self._mix(self._some(3, 5), 3)) for _ in range(5)]
        buckets = [self._let("bucket", self._mix(random.sample(factors, 3), 3)) for _ in range(random.randint(5, 7))]
        excesses = [f"max({it} - {self._quantile(it, random.uniform(0.3, 0.8))}, 0)" for it in buckets]
        return self._let("excess", _sum((random.randint(1, 4), it) for it in excesses))

    def _variance(self) -> str:
        pairs = combinations_with_replacement(self._some(4, ASSETS), 2)
        # The diagonal outweighs the rest of each row, so a variance is never negative.
        terms = [(self.random.randint(*((60, 99) if a == b else (1, 20))), f"{a} * {b}") for a, b in pairs]
        return self._let("volatility", f"{self._let('variance', _sum(terms))} // {self.random.randint(10**6, 10**7)}")

    def _carry(self) -> str:
        """Write the funding cost, in which each position's size and each rate's weight are multiplied out."""
        random = self.random
        sizes = {name: random.randint(1, 9) for name in self._positions}
        weights = {name: random.randint(1, 9) for name in self._rates}
        terms = [(sizes[position] * weights[rate], f"{position} * {rate}") for position in sizes for rate in weights]
        random.shuffle(terms)
        return self._let("funding", f"abs({self._let('carry', _sum(terms))})")

    def _gross(self) -> str:
        return self._let("gross", " + ".join(f"abs({name})" for name in self._some(ASSETS, ASSETS)))

    def _concentration(self) -> str:
        """Write a schedule of tiers, of which usual accounts reach the first few."""
        gross = self._gross()
        ends = [0, *(self._quantile(gross, share) for share in (0.3, 0.8, 1.4, 2, 3, 4)), SANITY_LIMIT]
        tiers = [f"min(max({gross} - {low}, 0), {high - low})" for low, high in pairwise(ends)]
        return self._let("tiers", _sum(zip(sorted(self.random.sample(range(1, 30), 7)), tiers, strict=True)))

    def _limits(self) -> str:
        """Write penalties that usual accounts very seldom pay."""
        penalties = []
        for _ in range(self.random.randint(4, 6)):
            usage = self._let("usage", self._mix(self._some(2, 5), 9))
            penalty = f"abs({self._mix(self._some(2, 4), 30)}) + {self.random.randint(1000, 9999)}"
            penalties.append(self._let("penalty", f"{penalty} if {usage} > {self._rare(usage)} else 0"))
        return self._let("limits", " + ".join([*penalties, f"{self._gross()} // {self.random.randint(20, 90)}"]))

    def _stress(self) -> str:
        """Write a further scan that applies only to the riskier accounts."""
        trigger = self._let("trigger", self._mix(self._some(2, 3), 4))
        worst = self._scan(self._exposures, self.random.randint(5, 7))
        limit = self._quantile(trigger, self.random.uniform(0.6, 0.9))
        return self._let("stress", f"{worst} if {trigger} > {limit} else 0")


def _sum(terms: Iterable[tuple[int, str]]) -> str:
    text = " + ".join(f"{factor} * {name}" if abs(factor) != 1 else "-" * (factor < 0) + name for factor, name in terms)
    return text.replace("+ -", "- ")
