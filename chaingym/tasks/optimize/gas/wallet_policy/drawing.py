"""Drawing a policy, and a workload that its rules were written for."""

from collections.abc import Sequence
from random import Random
from typing import Any

from chaingym.tasks.optimize.gas.wallet_policy.spec import MOST, allowed_by

RULES_PER_SIZE = 15
CALLS_A_ROUND = 5000
GROUPS = {"staff": 4, "vendor": 12, "exchange": 6, "sanctioned": 10}
CHOICES = ("role", "chain")  # the numbers whose order means nothing
TIERS = 8
MOST_LIKELY_TIERS = 6  # of one number in one flow
FLAGS = 8

Json = dict[str, Any]


class Drawing:
    """One draw of problem.json. The limits on a number come from a few tiers, as those of real policies do."""

    def __init__(self, size: int, random: Random) -> None:
        self.size, self.random = size, random
        self.known = {
            "target": {f"target{n}": [self._hex(20)] for n in range(2 + size)},
            "selector": {f"selector{n}": [self._hex(4)] for n in range(3 + size // 2)},
            "recipient": {group: [self._hex(20) for _ in range(count)] for group, count in GROUPS.items()},
        }
        self.groups = {payee: group for group, payees in self.known["recipient"].items() for payee in payees}
        self.tiers = {field: self._tiers(field) for field in MOST if field != "flags"}
        routes = [(target, selector) for target in self.known["target"] for selector in self.known["selector"]]
        self.routes = random.sample(routes, 2 * size)
        shares = [1 / (rank + 2) ** 1.1 for rank in range(len(self.routes))]
        self.flows = [
            self._flow(route, round(CALLS_A_ROUND * share / sum(shares)))
            for route, share in zip(self.routes, shares, strict=True)
        ]

    def problem(self) -> Json:
        """Draw the rules, and return the contents of problem.json."""
        random, count = self.random, RULES_PER_SIZE * self.size
        rules = [self._broad_rule([], 0.01) for _ in range(count // 8)]
        for _ in range(count // 4):
            field = random.choice(("target", "selector"))
            labels = sorted(random.sample(list(self.known[field]), random.randint(1, len(self.known[field]) // 3)))
            rules.append(self._broad_rule([{"field": field, "in": labels}], 0.05))
        while len(rules) < count - count // 20:
            rules.append(self._route_rule(len(rules) % len(self.routes)))
        random.shuffle(rules)
        while len(rules) < count:  # An earlier rule hides each of these.
            position = random.randrange(len(rules))
            when = rules[position]["when"]
            extra = [it for it in self._conditions(3) if all(it["field"] != old["field"] for old in when)]
            rules.insert(random.randint(position + 1, len(rules)), self._rule([*when, *extra[:1]]))
        return {"known": self.known, "rules": rules, "flows": self.flows}

    def _hex(self, size: int) -> str:
        return "0x" + self.random.randbytes(size).hex()

    def _tiers(self, field: str) -> list[tuple[int, int]]:
        if field == "amount":
            starts = [self.random.randrange(10**power, 9 * 10**power) for power in range(1, TIERS)]
        else:
            starts = sorted(self.random.sample(range(1, MOST[field] + 1), TIERS - 1))
        return [(low, end - 1) for low, end in zip([0, *starts], [*starts, MOST[field] + 1], strict=True)]

    def _weights(self) -> list[int]:
        """Return the weights of a field's likely values, from the most likely down."""
        count = self.random.randint(1, MOST_LIKELY_TIERS)
        return sorted((self.random.randint(10, 100) for _ in range(count)), reverse=True)

    def _flow(self, route: tuple[str, str], calls: int) -> Json:
        random = self.random
        fields: Json = {"target": [[*self.known["target"][route[0]], 1]]}
        fields["selector"] = [[*self.known["selector"][route[1]], 1]]
        payees = self.known["recipient"][random.choice(list(GROUPS)[:-1])]
        fields["recipient"] = random.choice(
            (
                [[random.choice(payees), 100], ["other", 1]],
                [[random.choice(payees), 100], [random.choice(payees), 4]],
                [*([payee, random.randint(5, 20)] for payee in payees), ["other", random.randint(1, 60)]],
            )
        )
        for field, tiers in self.tiers.items():
            weights = self._weights()
            start = round(random.triangular(0, TIERS - len(weights)))
            likely = tiers if field in CHOICES else tiers[start : start + len(weights)]
            chosen = random.sample(likely, len(weights))
            fields[field] = [[*tier, weight] for tier, weight in zip(chosen, weights, strict=True)]
        usual = random.getrandbits(FLAGS)
        flags = [usual, *(usual ^ 1 << bit for bit in random.sample(range(FLAGS), 2))]
        fields["flags"] = [[it, it, weight] for it, weight in zip(flags, self._weights(), strict=False)]
        return {"calls": calls, "fields": fields}

    def _condition(self, field: str) -> Json:
        random = self.random
        if field == "recipient":
            return {"field": field, "in": sorted(random.sample([*GROUPS, "other"], random.randint(1, 3)))}
        if field in CHOICES:
            return {"field": field, "in": sorted(random.sample(range(TIERS), random.randint(1, 5)))}
        if field == "flags":
            mask = sum(1 << bit for bit in random.sample(range(FLAGS), random.randint(1, 3)))
            return {"field": field, "mask": mask, "equals": mask & random.getrandbits(FLAGS)}
        low, end = sorted(random.sample(range(1, TIERS), 2))
        low, end = random.choice(((0, low), (0, end), (low, TIERS), (end, TIERS), (low, end)))
        return {"field": field, "min": self.tiers[field][low][0], "max": self.tiers[field][end - 1][1]}

    def _conditions(self, count: int) -> list[Json]:
        return [self._condition(field) for field in self.random.sample(["recipient", *MOST], count)]

    def _rule(self, when: list[Json]) -> Json:
        return {"when": when, "verdict": self.random.randint(1, 12)}

    def _hit_rate(self, when: list[Json], flows: Sequence[Json]) -> float:
        """Return the share of these flows' calls that meets the conditions, leaving out the strays."""
        tests = {condition["field"]: allowed_by(condition) for condition in when}
        hits = 0.0
        for flow in flows:
            calls = flow["calls"]
            for field, allowed in tests.items():
                options = flow["fields"][field]
                met = sum(it[-1] for it in options if self.groups.get(it[0], it[0]) in allowed)
                calls *= met / sum(it[-1] for it in options)
            hits += calls
        return hits / int(sum(flow["calls"] for flow in flows))

    def _broad_rule(self, scope: list[Json], most_hits: float) -> Json:
        """Return a rule for many routes, which seldom matches in the workload."""
        while True:
            when = self._conditions(self.random.randint(3, 4))
            if self._hit_rate(when, self.flows) <= most_hits:
                return self._rule([*scope, *when])

    def _route_rule(self, index: int) -> Json:
        """Return a rule for one route, which matches a part of its calls if a few tries find such a rule."""
        for _ in range(20):
            when = self._conditions(self.random.randint(2, 3))
            if 0.02 < self._hit_rate(when, [self.flows[index]]) < 0.7:
                break
        target, selector = self.routes[index]
        return self._rule([{"field": "target", "in": [target]}, {"field": "selector", "in": [selector]}, *when])
