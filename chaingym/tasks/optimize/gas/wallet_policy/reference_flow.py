"""What the search needs to know of a flow: its rules, the chances of its classes, and ways to test its recipients."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from ..assembler import Program, assemble, gas_of
from .reference_general import RECIPIENT, General, word_of
from .reference_space import Axis
from .spec import MOST, STRAYS

Json = dict[str, Any]

# Two outcomes stand for the strangers: those whom a test of one byte tells from all known recipients, and the rest.
PLAIN_STRANGER, ODD_STRANGER = -1, -2
ODD_SHARE = 0.07


class Flow:
    """One flow of the workload."""

    def __init__(self, general: General, flow: Json) -> None:
        self.general, self.policy, self.fields = general, general.policy, flow["fields"]
        target, selector = (int(self.fields[field][0][0], 16) for field in ("target", "selector"))
        self.key = target << 32 | selector
        self.indices = self.policy.rules_for({"target": target, "selector": selector})
        self.weight: float = flow["calls"] / sum(it["calls"] for it in self.policy.problem["flows"])
        self._payees: dict[int, float] = {}
        total = sum(weight for _, weight in self.fields["recipient"])
        for payee, weight in self.fields["recipient"]:
            shares = {PLAIN_STRANGER: 1 - ODD_SHARE, ODD_STRANGER: ODD_SHARE}
            for outcome, share in shares.items() if payee == "other" else [(int(payee, 16), 1)]:
                self._payees[outcome] = self._payees.get(outcome, 0) + share * weight / total

    def describe(self) -> Json:
        """Return the flow as the search reads it."""
        axes, policy = self.general.axes, self.policy
        return {
            "weight": self.weight,
            "rules": [
                {"sets": [axis.allowed_by(policy.rules[index]) for axis in axes], "verdict": policy.verdicts[index]}
                for index in self.indices
            ],
            "numbers": [self._chances(axis) for axis in axes[:-1] if axis.field != "flags"],
            "flags": self._chances(Axis("flags", list(range(MOST["flags"] + 1)), 0, 8)),
            "payees": list(self._payees.values()),
            "payee_tests": list(self._payee_tests()),
        }

    def _chances(self, axis: Axis) -> list[float]:
        stray, options = STRAYS / len(MOST), self.fields[axis.field]
        total = sum(weight for *_, weight in options)
        ranges = [(low, high + 1, (1 - stray) * weight / total) for low, high, weight in options]
        ranges.append((0, MOST[axis.field] + 1, stray))
        return [
            sum(chance * max(min(stop, end) - max(low, start), 0) / (stop - low) for low, stop, chance in ranges)
            for start, end in zip(axis.starts, [*axis.starts[1:], MOST[axis.field] + 1], strict=True)
        ]

    def _group_bit(self, payee: int) -> int:
        return 1 << self.general.axes[-1].starts.index(self.policy.label("recipient", payee))

    def _test(self, code: Program, groups: int, passing: list[int]) -> Json:
        """Describe code that gives 0 for the payees in `passing`, and never for anyone outside `groups`."""
        uses_memory = "CODECOPY" in code
        return {
            "code": " ".join(map(str, code)),
            "groups": groups,
            "payees": sum(1 << index for index, payee in enumerate(self._payees) if payee in passing),
            "gas": gas_of(code) + 3 * bool(code) + 3 * uses_memory,
            "size": len(assemble(code, known={"book": 0})),
            "uses_memory": uses_memory,
        }

    def _payee_tests(self) -> Iterator[Json]:
        full = self.general.axes[-1].full
        yield self._test([], full, list(self._payees))
        usual = [payee for payee, _ in Counter(self._payees).most_common() if payee >= 0][:4]
        for count in (1, 2, 3):
            for payees in list(combinations(usual, count))[:2]:
                # At most one of the differences ends in many zeros, so their product cannot overflow to 0.
                differences: Program = [it for payee in payees for it in (payee, RECIPIENT, "CALLDATALOAD", "XOR")]
                code = differences + ["MUL"] * (count - 1)
                yield self._test(code, sum({self._group_bit(payee) for payee in payees}), list(payees))
        own_groups = {self._group_bit(payee) for payee in self._payees if payee >= 0}
        for groups in sorted({1, 1 + sum(own_groups), full - sum(own_groups), *(1 + it for it in own_groups)} - {full}):
            yield self._byte_filter(groups)
        for groups in sorted({*own_groups, 1 + sum(own_groups)} - {full}):
            # The lookup gives 0 for a stranger, so it marks the groups that are treated otherwise.
            marked = full - groups if groups & 1 else groups
            code = [word_of([marked >> index & 1 for index in range(8)]), *self.general.group_lookup]
            passing = [payee for payee in self._payees if self._group_bit(payee) & groups]
            yield self._test(code if groups & 1 else [*code, "ISZERO"], groups, passing)

    def _byte_filter(self, groups: int) -> Json:
        """Return the test that one byte of the recipient is unlike that of everyone outside these groups."""
        barred = [
            payee.to_bytes(20) for payee in self.policy.labels["recipient"] if not self._group_bit(payee) & groups
        ]

        def passing(place: int) -> list[int]:
            taken = {payee[place] for payee in barred}
            return [PLAIN_STRANGER, *(it for it in self._payees if it >= 0 and it.to_bytes(20)[place] not in taken)]

        place = max(range(20), key=lambda place: len(passing(place)))
        taken = sum({1 << payee[place] for payee in barred})
        code: Program = [taken, RECIPIENT + 12 + place, "CALLDATALOAD", 0, "BYTE", "SHR", 1, "AND"]
        return self._test(code, groups, passing(place))
