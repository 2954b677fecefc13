"""A desk on the fast path, which assumes that its exposures are usual and that it pays no penalty."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

import numpy as np

from .reference_exact import exposures_of
from .reference_lanes import Tournament, packed, positive_parts, raised, signed_width
from .reference_nodes import SIZE, Adjuster, Node, argument, dot, number, total
from .reference_reading import Charge, Desk, Form, reach, undominated
from .reference_schedule import Step
from .reference_variance import Exposures
from .reference_words import Lanes, Role, Word, share_out

POSITION_BYTES = 3  # of a lane


def box_of(desk: Desk) -> Any:
    """Return the largest usual size of each exposure."""
    pairs = zip(desk.positions, desk.prices, strict=True)
    return np.array([position.usual * price.usual for position, price in pairs], dtype=object)


class Net(NamedTuple):
    """A desk's net exposure must be within `limit` of 0. Raised by that, it is added to "nets" times `factor`."""

    limit: int
    factor: int


class FastDesk:
    """A desk's `steps`, which add to the sums "margin", "nets" and "alarms". The margin also gets `constant`.

    `rates` is the factor of the funding cost, and `sample` has the exposures of some usual accounts.
    """

    def __init__(self, desk: Desk, net: Net | None, rates: Node | None, sample: Any, random: Random) -> None:
        self._desk, self._net, self._rates = desk, net, rates
        self._variables, self._box = exposures_of(desk), box_of(desk)
        rows = [row for charge in desk.charges if charge.kind == "volatility" for row in charge.forms]
        self._exposures = Exposures(self._variables, self._box, rows)
        self._tournaments = {
            charge.kind: Tournament(undominated(charge.forms, charge.tests, self._box), self._box)
            for charge in desk.charges
            if charge.kind in ("worst", "stress")
        }
        self.steps = [Step("alarms", self._exposures.alarms)]
        self._words: defaultdict[Role, list[Word]] = defaultdict(list)
        alone, *words = share_out(list(self._lanes()), random)
        self._alone = {it.role: self._exposures.is_passed(it.forms[0]) for it in alone if it.role == "trigger"}
        self.steps += [Step("alarms", self._exposures.is_passed(it.forms[0])) for it in alone if it.role == "guard"]
        for lanes in words:
            self._add(Word(lanes, self._variables))
        self.constant = 0
        self._adjuster = Adjuster()
        for charge in desk.charges:
            if charge.kind == "stress":
                self._add_stress(charge, sample)
            else:
                self._add_charge(self._charge(charge), charge)

    def _add_charge(self, node: Node, charge: Charge) -> None:
        value = self._adjuster.adjusted(node, charge.adjustments)
        self.constant += value.constant
        self.steps.append(Step("margin", value.less(value.constant)))

    def _add_stress(self, charge: Charge, sample: Any) -> None:
        """Scan only the riskier accounts. The adjustments are skipped too, if they leave the others nothing to pay."""
        worst, test = self._charge(charge), self._alone.get("trigger") or self._words["trigger"][0].results["trigger"]
        chance = float(np.mean(sample @ charge.tests[0][:-1] + charge.tests[0][-1] >= 0))
        kinds = [it.kind for it in charge.adjustments]
        if "floor" in kinds or "affine" in kinds[:-1]:
            self._add_charge(Node((number(0), test, worst), [], chance), charge)
            return
        addend = sum(it.addend for it in charge.adjustments)
        self.constant += addend
        self.steps.append(Step("margin", self._adjuster.adjusted(worst, charge.adjustments).less(addend), test, chance))

    def _lanes(self) -> Iterator[Lanes]:
        box = self._box
        for charge in self._desk.charges:
            if charge.kind == "worst" and self._tournaments["worst"].heats:
                yield Lanes.of("heats", self._tournaments["worst"].heats, self._tournaments["worst"].width)
            elif charge.kind == "stress":
                unless = raised(-charge.tests[0], -1)
                yield Lanes.of("trigger", [unless], signed_width([unless], box))
            elif charge.kind == "limits":
                possible = [test for test in charge.tests if abs(test[:-1]) @ box + test[-1] >= 0]
                yield from (Lanes.of("guard", [test], signed_width([test], box)) for test in possible)
            elif charge.kind in ("excess", "basis"):
                role: Role = "basis" if charge.kind == "basis" else "excess"
                least = _sum_width(charge.forms, box, role)
                yield from (Lanes.of(role, [it], max(least, signed_width([it], box))) for it in charge.forms)
        if self._net:
            form = raised(self._desk.net, self._net.limit)
            yield Lanes.of("net", [form], reach(form, box).bit_length() + self._guards_net)

    @property
    def _guards_net(self) -> bool:
        return self._net is not None and reach(self._desk.net, self._box) > self._net.limit

    def _add(self, word: Word) -> None:
        alarms = word.alarms
        for role in word.results:
            self._words[role].append(word)
        if self._net and "net" in word.results:
            self.steps.append(Step("nets", word.results["net"].times(self._net.factor)))
            if self._guards_net:  # The limit is then a power of two.
                alarms += 2**256 - (2 * self._net.limit << word.net_start)
        if alarms:
            self.steps.append(Step("alarms", word.node.then(alarms, "AND")))

    def _charge(self, charge: Charge) -> Node:
        if charge.kind in self._tournaments:
            tournament, heats, width = self._tournaments[charge.kind], None, self._tournaments[charge.kind].width
            if tournament.heats:
                (word,) = self._words["heats"]
                heats, width = word.results["heats"], word.width
            return tournament.winner(dot(tournament.word(width), self._variables), width, heats)
        if charge.kind == "volatility":
            return self._exposures.volatility(charge.divisor)
        if charge.kind == "limits":
            return self._exposures.gross.over(charge.divisor)
        if charge.kind == "tiers":
            ones = packed([1] * len(charge.forms), 32)
            tiers = dot(raised(packed(charge.forms, 32), ones << 31), [self._exposures.gross])
            return tiers.then(*positive_parts(ones, 32)).lane_sum(32)
        if self._rates and charge.kind == "funding":
            return Node((self._positions(charge.forms[0]).then(*SIZE), self._rates), ["MUL"])
        role: Role = "basis" if charge.kind == "basis" else "excess"
        return total(word.results[role] for word in self._words[role])

    def _positions(self, form: Form) -> Node:
        """Return a form of the positions. A load that runs on into the price's zero bytes shifts one into its lane."""
        positions, width = self._desk.positions, 8 * POSITION_BYTES
        if len(set(form[:-1]) - {1}) < 3:
            return dot(form, [argument(it.offset) for it in positions])
        word = total(argument(it.offset + POSITION_BYTES * lane) for lane, it in enumerate(positions))
        factors = packed(reversed(form[:-1]), width) << 256 - width * len(positions)
        return word.then(factors, "MUL", 2 ** (255 - width), "ADD", 256 - width, "SAR")


def _sum_width(forms: list[Form], box: Any, role: Role) -> int:
    """Return the width of a lane that can hold the sum. That is convex, so it is greatest at a corner of the box."""
    corners = (2 * np.array(list(np.ndindex(*[2] * len(box)))) - 1) * box
    values = np.array([corners @ form[:-1] + form[-1] for form in forms])
    parts = abs(values) if role == "basis" else np.maximum(values, 0)
    return int(parts.sum(axis=0).max() + 1).bit_length()
