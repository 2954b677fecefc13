"""A wallet's policy: ordered rules over a transaction's fields, of which the first to match gives the verdict.

problem.json has:
- `known`: for the target, the selector and the recipient, the values in hex that have each label. Any other value has
  the label "other".
- `rules`: each has a `verdict`, and conditions `when` that must all hold. A condition has a `field`, and either `in`
  (labels or numbers), or `min` and `max` (inclusive), or `mask` and `equals`.
- `flows`: the workload. Each makes `calls` calls a round, and draws each field from its [low, high, weight] ranges or
  its [value, weight] pairs, where the value "other" is a new random one.
"""

from collections.abc import Container, Iterator
from random import Random
from typing import Any

from ..evm import Contract
from ..trial import Trial

IDENTITY_BITS = {"target": 160, "selector": 32, "recipient": 160}
ROUTE = ("target", "selector")
# The fields of `terms`, from its first byte to its last, with their widths in bytes. They are big-endian.
TERMS = {"role": 1, "chain": 1, "hour": 1, "signers": 1, "risk": 1, "age": 1, "slippage": 2, "fee": 2, "flags": 2}
# No call has a number above these.
MOST = {"amount": 2_000_000_000, "role": 7, "chain": 7, "hour": 23, "signers": 9, "risk": 100, "age": 120}
MOST |= {"slippage": 10_000, "fee": 30_000, "flags": 255}
STRAYS = 0.02  # the share of the workload's calls in which one number is drawn from its whole range
SEARCH_STEPS = 12  # for a transaction that one rule decides alone. There may be none.

Transaction = dict[str, int]


class WalletPolicy(Trial):
    """`check` must return `exact` for any target, selector and recipient, and any numbers up to `MOST`."""

    gas_limit = 200_000
    work_limit = 120_000_000
    rounds = 8
    signatures = ("check(address,bytes4,address,uint32,bytes12)",)

    def __init__(self, problem: dict[str, Any]) -> None:
        super().__init__(problem)
        self.labels = {
            field: {int(value, 16): label for label, values in groups.items() for value in values}
            for field, groups in problem["known"].items()
        }
        self.rules = [{it["field"]: allowed_by(it) for it in rule["when"]} for rule in problem["rules"]]
        self.verdicts: list[int] = [rule["verdict"] for rule in problem["rules"]] + [0]
        self._for_route: dict[tuple[str, str], list[int]] = {}
        self._beyond_route = [[it for it in rule.items() if it[0] not in ROUTE] for rule in self.rules]
        self._known = {field: list(labels) for field, labels in self.labels.items()}

    def label(self, field: str, value: int) -> Any:
        """Return what a condition sees of a field: its label, or else the number itself."""
        return self.labels[field].get(value, "other") if field in self.labels else value

    def rules_for(self, transaction: Transaction) -> list[int]:
        """Return the indices of the rules that allow a transaction's target and selector."""
        target, selector = self.label("target", transaction["target"]), self.label("selector", transaction["selector"])
        if (target, selector) not in self._for_route:
            self._for_route[target, selector] = [
                index
                for index, rule in enumerate(self.rules)
                if target in rule.get("target", [target]) and selector in rule.get("selector", [selector])
            ]
        return self._for_route[target, selector]

    def first_match(self, transaction: Transaction, skipped: int | None = None) -> int:
        """Return the index of the first rule that matches, other than `skipped`, or else the number of rules."""
        seen = transaction | {"recipient": self.label("recipient", transaction["recipient"])}
        for index in self.rules_for(transaction):
            for field, allowed in self._beyond_route[index]:
                if seen[field] not in allowed:
                    break
            else:
                if index != skipped:
                    return index
        return len(self.rules)

    def exact(self, transaction: Transaction) -> int:
        """Return the verdict, which is 0 if no rule matches."""
        return self.verdicts[self.first_match(transaction)]

    def draw(self, flow: dict[str, Any], count: int, random: Random) -> list[Transaction]:
        """Return transactions of one flow of the workload."""
        columns = []
        for field, options in flow["fields"].items():
            chosen = random.choices(options, [option[-1] for option in options], k=count)
            if field in MOST:
                columns.append([low + int(random.random() * (high + 1 - low)) for low, high, _ in chosen])
            else:
                bits = IDENTITY_BITS[field]
                columns.append([random.getrandbits(bits) if it == "other" else int(it, 16) for it, _ in chosen])
        transactions = [dict(zip(flow["fields"], row, strict=True)) for row in zip(*columns, strict=True)]
        for transaction in transactions:
            if random.random() < STRAYS:
                field = random.choice(list(MOST))
                transaction[field] = random.randint(0, MOST[field])
        return transactions

    def probe_boundaries(self, contract: Contract, random: Random) -> None:
        for transaction in self.boundary_cases(random):
            self._try(contract, transaction)
            if contract.work > self.work_limit // 4:
                break

    def workload(self, contract: Contract, random: Random) -> list[int]:
        flows = self.problem["flows"]
        return [self._try(contract, it) for flow in flows for it in self.draw(flow, flow["calls"], random)]

    def probe(self, contract: Contract, random: Random) -> None:
        for transaction in self.edge_cases(random):
            self._try(contract, transaction)

    def edge_cases(self, random: Random) -> list[Transaction]:
        """Return transactions on both sides of each rule's boundaries, and usual ones that are changed a little."""
        cases = []
        for index, rule in enumerate(self.rules):
            for _ in range(60):  # Earlier rules may hide most of this one.
                base = self._inside(index, random)
                if self.first_match(base) == index:
                    break
            cases.append(base)
            for field, allowed in rule.items():
                values = [self._edge(index, field, False, random)]
                if isinstance(allowed, range):
                    values = _limits(field, allowed)
                for value in values:
                    case = base | {field: value}
                    for _ in range(6):
                        if self.first_match(case) >= index:
                            break
                        case = self._inside(index, random) | {field: value}
                    cases.append(case)
        for flow in self.problem["flows"]:
            cases += self._unusual(flow, random)
        return cases

    def _unusual(self, flow: dict[str, Any], random: Random) -> list[Transaction]:
        """Return a flow's calls that are changed just enough to meet a rule, or to miss it, or by one bit."""
        cases = []
        usual = self.draw(flow, 24, random)
        indices = self.rules_for(usual[0])
        for index in random.sample(indices, (len(indices) + 1) // 2):
            for base in random.sample(usual, 5):  # An earlier rule may hide this one.
                case = self._fitted(base, index, random)
                if self.first_match(case) == index:
                    break
            cases.append(case)
            if random.random() < 0.25:
                field = random.choice(list(self.rules[index]))
                cases.append(case | {field: self._edge(index, field, False, random)})
        for base in usual[:2]:
            cases += [base | {it: base[it] ^ 1 << random.randrange(bits)} for it, bits in IDENTITY_BITS.items()]
        return cases

    def boundary_cases(self, random: Random) -> Iterator[Transaction]:
        """Yield calls on both sides of each condition of each rule, in every flow and on one route besides.

        Each is close to a usual call, and its verdict depends on whether that rule matches.
        """
        starts = [(index, self._inside(index, random), False) for index in range(len(self.rules))]
        for flow in self.problem["flows"]:
            usual = self.draw(flow, 24, random)
            starts += [(index, random.choice(usual), True) for index in self.rules_for(usual[0])]
        random.shuffle(starts)
        for index, start, in_flow in starts:
            base = self._isolated(self._fitted(start, index, random), index, None, random)
            if base is None:
                continue
            for field in self.rules[index]:
                if in_flow and field in ROUTE:
                    continue
                for value in self._both_sides(index, field, base[field], random):
                    if case := self._isolated(base | {field: value}, index, field, random):
                        yield case
            yield base
            field = random.choice(list(MOST))
            yield base | {field: random.choice((0, MOST[field]))}
            for field in ("target", "recipient"):
                yield base | {field: base[field] ^ 1 << random.randrange(IDENTITY_BITS[field])}

    def _both_sides(self, index: int, field: str, inside: int, random: Random) -> list[int]:
        """Return the values, other than `inside`, that show where a condition holds."""
        allowed = self.rules[index][field]
        if isinstance(allowed, range):
            values = _limits(field, allowed)
        elif field == "flags":
            values = [inside ^ 1 << bit for bit in range(8) if inside ^ 1 << bit not in allowed]
        elif field in MOST:
            values = list(range(MOST[field] + 1))
        else:
            values = [0, *(int(random.choice(group), 16) for group in self.problem["known"][field].values())]
        return [value for value in values if value != inside]

    def _isolated(self, case: Transaction, index: int, fixed: str | None, random: Random) -> Transaction | None:
        """Move a call within a rule until no other rule hides that one or repeats its verdict, or else return None.

        The call's route and its field `fixed` stay as they are.
        """
        rule = self.rules[index]
        for _ in range(SEARCH_STEPS):
            rival = self.first_match(case, skipped=index)
            if rival > index and self.verdicts[rival] != self.verdicts[index]:
                return case
            escapes = [
                {field: value}
                for field, allowed in self._beyond_route[rival]
                if field != fixed
                for value in self._both_sides(rival, field, case[field], random)
                if self.label(field, value) not in allowed
                if field not in rule or self.label(field, value) in rule[field]
            ]
            if not escapes:
                break
            case = case | random.choice(escapes)
        return None

    def _inside(self, index: int, random: Random) -> Transaction:
        """Return any transaction that meets a rule's conditions."""
        return self._fitted({field: self._any(field, random) for field in (*self.labels, *MOST)}, index, random)

    def _fitted(self, transaction: Transaction, index: int, random: Random) -> Transaction:
        """Return the transaction with each field that fails a rule moved just inside it."""
        return transaction | {
            field: self._edge(index, field, True, random)
            for field, allowed in self.rules[index].items()
            if self.label(field, transaction[field]) not in allowed
        }

    def _edge(self, index: int, field: str, inside: bool, random: Random) -> int:
        """Return a value just inside or just outside a rule's condition."""
        allowed = self.rules[index][field]
        if isinstance(allowed, range):
            ends = (allowed.start, allowed.stop - 1) if inside else (allowed.start - 1, allowed.stop)
            return random.choice([end for end in ends if 0 <= end <= MOST[field]])
        while True:
            value = self._any(field, random)
            if (self.label(field, value) in allowed) == inside:
                return value

    def _any(self, field: str, random: Random) -> int:
        if field in MOST:
            return random.randint(0, MOST[field] >> random.choice((0, random.randrange(MOST[field].bit_length()))))
        known, bits = random.choice(self._known[field]), IDENTITY_BITS[field]
        others = (0, 2**bits - 1, known ^ 1 << random.randrange(bits), random.getrandbits(bits))
        return known if random.random() < 0.7 else random.choice(others)

    def _try(self, contract: Contract, it: Transaction) -> int:
        terms = 0
        for field, width in TERMS.items():
            terms = terms << 8 * width | it[field]
        contract.storage.clear()
        words = it["target"], it["selector"] << 224, it["recipient"], it["amount"], terms << 160
        return self.expect(contract, self.exact(it), *words)


def _limits(field: str, allowed: range) -> list[int]:
    """Return the numbers on both sides of each end of a range, unless the field ends there too."""
    lower = [allowed.start - 1, allowed.start] if allowed.start else []
    upper = [allowed.stop - 1, allowed.stop] if allowed.stop <= MOST[field] else []
    return lower + upper


def allowed_by(condition: dict[str, Any]) -> Container[Any]:
    """Return the labels or numbers that meet a condition."""
    if "in" in condition:
        return frozenset(condition["in"])
    if "mask" in condition:
        return frozenset(it for it in range(MOST["flags"] + 1) if it & condition["mask"] == condition["equals"])
    return range(condition["min"], condition["max"] + 1)
