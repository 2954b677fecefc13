"""Turning forms into a graph of EVM code, with factoring and with lanes where they pay."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from math import gcd

import numpy as np

from ..assembler import Program
from .reference_forms import Atom, Form
from .reference_lanes import clusters, greatest_lane, packed, positive_parts, signed_width, top_bits
from .reference_schedule import Node

POSITIVE: Program = ["DUP1", 0, "SLT", "MUL"]

Term = tuple[Node, int]


class Lowering:
    """The nodes of a result, and those of its guards, each of which is not 0 if its guard fails."""

    def __init__(self, result: Form, guards: list[Form], use_lanes: bool) -> None:
        self._use_lanes = use_lanes
        self._nodes: dict[Hashable, Node] = {}
        self._of_atom: dict[Atom, Node] = {}
        self._uses: Counter[Atom] = Counter()
        self._count([result, *guards])
        self.result = self._form(result)
        self.guards = self._guards([self._opened(guard) for guard in guards])

    def _count(self, forms: Iterable[Form]) -> None:
        for form in forms:
            for atom in form.terms:
                self._uses[atom] += 1
                if self._uses[atom] == 1:
                    self._count(atom.operands)

    def _node(self, operands: tuple[Node, ...], code: Program, rank: int = 0, chance: float | None = None) -> Node:
        key = operands, tuple(code)
        if key not in self._nodes:
            rank = max([rank, *(it.rank for it in operands)])
            self._nodes[key] = Node(operands, code, rank, len(self._nodes), chance)
        return self._nodes[key]

    def _number(self, number: int) -> Node:
        return self._node((), [number] if number >= 0 else [-number - 1, "NOT"] if not self._use_lanes else [number])

    def _atom(self, atom: Atom) -> Node:
        if atom not in self._of_atom:
            self._of_atom[atom] = self._new_atom(atom)
        return self._of_atom[atom]

    def _new_atom(self, atom: Atom) -> Node:
        if atom.kind == "input":
            return self._node((), [4 + 32 * atom.detail, "CALLDATALOAD"], rank=atom.number)
        if atom.kind == "max":
            return self._maximum(list(atom.operands))
        if atom.kind == "when":
            test, body = atom.operands
            chance = float(np.mean(test.sample >= 0))
            return self._node((self._is_negative(test), self._form(body)), [], chance=chance)
        operands = tuple(map(self._form, atom.operands))
        if atom.kind == "table":
            return self._table(operands[0], atom.detail)
        if atom.kind == "quotient":
            if atom.detail.bit_count() == 1:
                return self._node(operands, [atom.detail.bit_length() - 1, "SHR"])
            return self._node((self._number(atom.detail), *operands), ["DIV"])
        if atom.kind == "sum":
            return operands[0]
        return self._node(operands, POSITIVE if atom.kind == "positive" else ["MUL"])

    def _table(self, index: Node, entries: tuple[int, ...]) -> Node:
        least = 0 if 0 <= min(entries) <= max(entries) < 256 else min(entries)
        terms = []
        for shift in range(0, (max(entries) - least).bit_length(), 8):
            word = int.from_bytes(bytes((it - least) >> shift & 255 for it in entries).ljust(32, b"\0"))
            terms.append((self._node((self._number(word), index), ["BYTE"]), 1 << shift))
        return self._sum(terms, least)

    def _is_negative(self, form: Form) -> Node:
        if all(factor < 0 for factor in form.terms.values()):
            return self._node((self._form(form * -1 + form.constant), self._number(form.constant)), ["SLT"])
        return self._node((self._form(form - form.constant), self._number(-form.constant)), ["SGT"])

    def _opened(self, form: Form) -> Form:
        """Return a form with the sums that nothing else uses merged into it."""
        opened = form
        for atom, factor in form.terms.items():
            if atom.kind == "sum" and self._uses[atom] == 1:
                opened += (self._opened(atom.operands[0]) - Form.of(atom)) * factor
        return opened.within(form.low, form.high)

    def _form(self, form: Form) -> Node:
        form = self._opened(form)
        rest = dict(form.terms)
        terms = self._factored(rest)
        constant = form.constant + (self._ramps(rest, terms) if self._use_lanes else 0)
        return self._sum([*terms, *((self._atom(atom), factor) for atom, factor in rest.items())], constant)

    def _dot(self, form: Form) -> Node:
        return self._sum([(self._atom(atom), factor) for atom, factor in form.terms.items()], form.constant)

    def _sum(self, terms: list[Term], constant: int) -> Node:
        """Add up multiples of nodes, oldest first. Terms of one size share a multiplication."""
        by_size = defaultdict(list)
        for node, factor in sorted(terms, key=lambda term: (term[0].rank, term[0].number)):
            by_size[abs(factor)].append((node, 1 if factor > 0 else -1))
        parts = by_size.pop(1, [])
        for size, group in by_size.items():
            node, sign = self._signed_sum(group)
            if size >> 192 or (sign < 0 and self._use_lanes and not parts):  # A negative factor takes 32 bytes.
                size, sign = size * sign, 1
            scale: Program = [size.bit_length() - 1, "SHL"] if size > 0 and size.bit_count() == 1 else [size, "MUL"]
            parts.append((self._node((node,), scale), sign))
        if not parts:
            return self._number(constant)
        node, sign = self._signed_sum(sorted(parts, key=lambda term: term[0].rank))
        if sign < 0:
            return self._node((node, self._number(constant)), ["SUB"])
        if -(2**64) < constant < 0:
            return self._node((self._number(-constant), node), ["SUB"])
        return self._node((node,), [constant, "ADD"]) if constant else node

    def _signed_sum(self, terms: list[Term]) -> Term:
        """Return a node, and the sign that makes it the sum of terms whose factors are 1 or -1."""
        total, sign = terms[0]
        for node, factor in terms[1:]:
            total, sign = self._node((total, node), ["ADD" if factor == sign else "SUB"]), factor
        return total, sign

    def _factored(self, terms: dict[Atom, int]) -> list[Term]:
        """Take the products that share an operand out of some terms, and return them factored."""
        products = [atom for atom in terms if atom.kind == "product" and self._uses[atom] == 1]
        found: dict[Hashable, tuple[Form, Form]] = {}
        while products:
            sides = [{it.key: it for it in atom.operands} for atom in products]
            key, count = Counter(key for side in sides for key in side).most_common(1)[0]
            if count < 2:
                break
            cofactor = Form()
            for atom, side in zip(products, sides, strict=True):
                if key in side:
                    common = side[key]
                    cofactor += atom.operands[atom.operands[0].key == key] * terms.pop(atom)
            products = [atom for atom in products if atom in terms]
            factor, cofactor = cofactor.primitive()
            found[cofactor.key] = cofactor, found.get(cofactor.key, (cofactor, Form()))[1] + common * factor
        return [(self._node((self._dot(one), self._dot(other)), ["MUL"]), 1) for one, other in found.values()]

    def _ramps(self, terms: dict[Atom, int], into: list[Term]) -> int:
        """Move the positive parts that can share a word from `terms` to `into`. Return a constant to add."""
        atoms = [atom for atom in terms if atom.kind == "positive" and self._uses[atom] == 1]
        forms = [atom.operands[0] * abs(terms[atom]) for atom in atoms]

        def width_of(lanes: list[Form]) -> int:
            return max(signed_width(lanes), (sum(lane.high for lane in lanes) + 1).bit_length())

        constant = 0
        for group in clusters(forms, lambda group: width_of([forms[it] for it in group]), word_gas=43, lone_gas=22):
            factors = [terms[atoms[it]] for it in group]
            if len(group) == 1 or min(factors) < 0 < max(factors):
                continue
            scale = gcd(*factors) * (1 if factors[0] > 0 else -1)
            lanes = [atoms[it].operands[0] * (terms.pop(atoms[it]) // scale) for it in group]
            # The linear terms in the same atoms ride in a spare lane, where they are raised so as to be positive.
            inside = {atom for lane in lanes for atom in lane.terms}
            linear = Form.summing((it, terms[it] // scale) for it in terms if it in inside and terms[it] % scale == 0)
            if linear.terms and width_of([*lanes, linear - linear.low]) * (len(lanes) + 1) <= 256:
                lanes.append(linear - linear.low)
                constant += linear.low * scale
                for atom in linear.terms:
                    del terms[atom]
            width = width_of(lanes)
            word = self._dot(packed(lanes, width) + top_bits(len(lanes), width))
            code: Program = [*positive_parts(len(lanes), width), "MOD"]
            into.append((self._node((self._number(2**width - 1), word), code), scale))
        return constant

    def _maximum(self, forms: list[Form]) -> Node:
        least = min(form.low for form in forms)
        width = (max(form.high for form in forms) - least).bit_length() + 1
        if not self._use_lanes or width > 85:
            best = self._form(forms[0])
            for form in forms[1:]:
                best = self._node(
                    (best, self._form(form * -1)), ["DUP2", "ADD", "DUP1", 0, "SGT", "MUL", "SWAP1", "SUB"]
                )
            return best
        words = -(-len(forms) // (256 // width))
        lanes = -(-len(forms) // words)
        first, *others = (packed([it - least for it in forms[word::words]], width) for word in range(words))
        best, signs = self._dot(first), top_bits(lanes, width)
        for index, other in enumerate(others):
            difference: Program = ["DUP2", "SWAP1", "SUB"] if index else []
            word = self._dot((other if index else other - first) + signs)
            best = self._node((best, word), [*difference, *positive_parts(lanes, width), "ADD"])
        return self._sum([(self._node((best,), greatest_lane(lanes, width)), 1)], least)

    def _guards(self, guards: list[Form]) -> list[Node]:
        """Return the guards' nodes. An earlier guard has a lower lane, which no later one's overflow can reach."""
        nodes = []
        for group in clusters(guards, lambda group: signed_width([guards[it] for it in group]), 12, 6):
            lanes = [guards[it] * -1 - 1 for it in group]
            width = signed_width([guards[it] for it in group])
            if len(group) == 1:
                nodes.append(self._is_negative(guards[group[0]]))
            else:
                signs = top_bits(len(lanes), width)
                nodes.append(self._node((self._dot(packed(lanes, width) + signs),), [signs, "AND"]))
        return nodes
