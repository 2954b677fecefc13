"""The space of transactions, in which rules and guards are boxes.

Each number is an axis that the rules' limits cut into classes, and each flag is an axis too. A box has a set of classes
for each axis, as bits.
"""

from typing import Any, NamedTuple

from .spec import MOST, TERMS, WalletPolicy


class Axis(NamedTuple):
    """A number, a flag or the recipient. `shift` and `bits` place it in the word that joins the amount to the terms."""

    field: str
    starts: list[Any]  # the least value of each class, or its label
    shift: int
    bits: int

    @property
    def full(self) -> int:
        """The set of all classes."""
        return (1 << len(self.starts)) - 1

    @property
    def is_dense(self) -> bool:
        """Whether each value is a class of its own, and conditions may allow any set of them."""
        return self.field == "flags" or MOST.get(self.field, 8) < 8

    def allowed_by(self, rule: dict[str, Any]) -> int:
        """Return the set of classes that a rule allows."""
        if self.field not in rule:
            return self.full
        if self.field == "flags":
            return sum({1 << (flags >> self.shift & 1) for flags in rule["flags"]})
        return sum(1 << index for index, start in enumerate(self.starts) if start in rule[self.field])


def axes_of(policy: WalletPolicy) -> list[Axis]:
    """Return the axes of a policy: the numbers, then the flags, then the recipient."""
    axes = []
    shift = 128
    for field, width in {"amount": 4, **TERMS}.items():
        shift -= 8 * width
        if field == "flags":
            axes += [Axis(field, [0, 1], bit, 1) for bit in range(MOST[field].bit_length())]
        else:
            axes.append(Axis(field, _starts(policy, field), shift, 8 * width))
    return [*axes, Axis("recipient", ["other", *policy.problem["known"]["recipient"]], 0, 0)]


def _starts(policy: WalletPolicy, field: str) -> list[int]:
    if MOST[field] < 8:
        return list(range(MOST[field] + 1))
    ranges = [it for rule in policy.rules if isinstance(it := rule.get(field), range)]
    return sorted({0, *(it.start for it in ranges), *(it.stop for it in ranges)} - {MOST[field] + 1})
