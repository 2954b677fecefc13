"""Planning the hash: which lane of which word holds each S-box's input, and what is added to it.

Every S-box input is an affine form of the hash's inputs and earlier S-box outputs, so the state is never computed.
After the first round the S-boxes take turns in a ring of lanes, which are never cleared. The inputs and outputs of one
lap determine the state, so a multiple of each, added to a lane, turns what it held into what it must hold next.
A state that fills its ring badly may do better with a new word for each five S-boxes.
"""

from collections import defaultdict
from typing import NamedTuple

from .spec import FieldHash

SHIFTS = (205, 154, 103, 52, 0)  # Lane i of a word is (word >> SHIFTS[i]) modulo the prime.
LANES = len(SHIFTS)

Value = tuple[str, int]  # ("input", position), ("x", S-box), ("y", S-box), ("word", number) or ONE
Form = dict[Value, int]
ONE: Value = ("one", 0)


class Block(NamedTuple):
    """Consecutive S-boxes that share a word, with the lane of each, and the constant to add to the word first."""

    word: Value
    lanes: dict[int, int]
    constant: int


class Plan(NamedTuple):
    """The blocks in order, and for each word the multiplier of each value that is added to it."""

    blocks: list[Block]
    multipliers: dict[Value, dict[Value, int]]


class Planner:
    """The hash as a list of S-boxes, of which the last `width` sum to the result."""

    def __init__(self, spec: FieldHash) -> None:
        self.prime, self.width = spec.prime, spec.width
        self.forms: list[Form] = []
        self.exponents: list[int] = []
        state: list[Form] = [{("input", position): 1} for position in range(spec.width)]
        for step in spec.problem["rounds"]:
            rows = zip(spec.problem["matrices"][step["matrix"]], step["constants"], strict=True)
            state = [self._sum([({ONE: 1}, constant), *zip(state, row, strict=True)]) for row, constant in rows]
            for position in step["sboxes"]:
                self.forms.append(state[position])
                state[position] = {("y", len(self.exponents)): 1}
                self.exponents.append(step["exponent"])

    def plan(self, ring_words: int, turn: int) -> Plan:
        """Plan a ring of this many words, or no ring if 0, that starts at lane `turn`. May raise `ArithmeticError`."""
        lap = ring_words * LANES
        slots = [box - LANES * self.width for box in range(self.width)]  # The first round has words of its own.
        slots += [slot % lap if lap else slot for slot in range(turn, turn + len(self.forms) - self.width)]
        runs: list[tuple[Value, dict[int, int], dict[int, int]]] = []
        columns: dict[Value, dict[Value, dict[int, int]]] = defaultdict(lambda: defaultdict(dict))
        for box, slot in enumerate(slots):
            word, lane = ("word", slot // LANES), slot % LANES
            if lane == 0 or box == self.width:
                runs.append((word, {}, {}))
            change = self._ring_change(box, lap, slots) if lap else self._new_lane(box, box - lane)
            _, lanes, constants = runs[-1]
            lanes[box], constants[lane] = lane, change.get(ONE, 0)
            for value in change.keys() - {ONE}:
                columns[word][value][lane] = change[value]
        middle = sum((2 ** (50 if shift else 51) // self.prime * self.prime) << shift for shift in SHIFTS)
        blocks: list[Block] = []
        for word, lanes, constants in runs:
            is_new = all(block.word != word for block in blocks)
            blocks.append(Block(word, lanes, self._pack(constants) + middle * is_new))
        multipliers = {word: {value: self._pack(it) for value, it in terms.items()} for word, terms in columns.items()}
        return Plan(blocks, multipliers)

    def _pack(self, coefficients: dict[int, int]) -> int:
        """Return an odd number with these lanes. Its digits have either sign, so a word stays near its middle."""
        packed, half = 0, self.prime // 2
        for lane, shift in enumerate(SHIFTS):
            digit = (coefficients.get(lane, 0) - (packed >> shift) + half) % self.prime - half
            if shift == 0 and digit % 2 == 0:
                digit += self.prime if digit < 0 else -self.prime
            packed += digit << shift
        return packed

    def _ring_change(self, box: int, lap: int, slots: list[int]) -> Form:
        """Return this S-box's input less the one a lap earlier. It prefers the inputs that its own word held."""
        first = box - lap
        if first < self.width:
            return self.forms[box]
        recent = sorted(range(first + 1, box), key=lambda it: (slots[it] // LANES != slots[box] // LANES, -it))
        return self._rewritten({**self.forms[box], ("x", first): -1}, first, recent)

    def _new_lane(self, box: int, block_start: int) -> Form:
        """Return this S-box's input, as a form of the last few values before its block and the outputs since."""
        first = block_start - self.width
        if first <= self.width:
            return self.forms[box]
        return self._rewritten(self.forms[box], first, list(reversed(range(first + 1, block_start))))

    def _rewritten(self, form: Form, first: int, recent: list[int]) -> Form:
        """Replace the outputs before S-box `first` with the inputs of as few of `recent` as it takes, in order."""

        def oldest(form: Form) -> Value | None:
            return min((value for value in form if value[0] == "y" and value[1] < first), default=None)

        zeros = [{**self.forms[box], ("x", box): -1} for box in recent]
        while oldest(form):
            if not zeros:
                raise ArithmeticError("The recent values do not determine the state.")
            zero = zeros.pop(0)
            if pivot := oldest(zero):
                inverse = pow(zero[pivot], -1, self.prime)
                form, *zeros = (self._sum([(it, 1), (zero, -it.get(pivot, 0) * inverse)]) for it in (form, *zeros))
        return form

    def _sum(self, parts: list[tuple[Form, int]]) -> Form:
        total: Form = {}
        for form, factor in parts:
            for value, coefficient in form.items():
                total[value] = (total.get(value, 0) + coefficient * factor) % self.prime
        return {value: coefficient for value, coefficient in total.items() if coefficient}
