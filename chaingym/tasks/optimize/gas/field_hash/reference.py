"""The best known hash, which sums five S-box inputs at once in one word, with no use of memory.

An S-box's input and output are added to its own word at once, and wait on the stack until its block ends. Then they
are added to the other words. The last of those sums uses Horner's rule modulo 2^256, which takes the values off the
stack with no DUP.
"""

from contextlib import suppress
from itertools import product

from ..assembler import RETURN_TOP, Program, assemble, deliver, gas_of
from ..trial import read_problem
from .reference_plan import LANES, SHIFTS, Block, Plan, Planner, Value
from .spec import FieldHash

TOTAL: Value = ("total", 0)
EVEN_POWERS: dict[int, Program] = {  # from x to x and x^(n - 1)
    3: ["DUP1", "DUP1", "MUL"],
    5: ["DUP1", "DUP1", "MUL", "DUP1", "MUL"],
}


class Writer:
    """Writes the code for one plan, with a model of the stack."""

    def __init__(self, planner: Planner, plan: Plan) -> None:
        self.prime, self.width, self.exponents = planner.prime, planner.width, planner.exponents
        self.last_round = len(self.exponents) - planner.width  # its first S-box
        self.multipliers = {word: dict(terms) for word, terms in plan.multipliers.items()}  # those not yet added
        self.unpaid = list(plan.blocks)  # the blocks whose constants are not yet added
        self.program: Program = []
        self.stack: list[Value] = []
        self.powers: list[Value] = []  # the last round's inputs whose powers are not yet in the total
        for position in range(planner.width):
            self.program += [self.prime, 4 + 32 * position, "CALLDATALOAD", "MOD"]
            self.stack.append(("input", position))
        for block in plan.blocks:
            if not 0 < min(block.lanes) < planner.width:
                self._spread(block)
            for box in block.lanes:
                self._run_sbox(block, box)
        self._add_powers()
        self.program += [self.prime, "SWAP1", "MOD", *RETURN_TOP]

    def _is_needed(self, value: Value) -> bool:
        return value in self.powers or any(value in terms for terms in self.multipliers.values())

    def _dup(self, value: Value, above: int = 0) -> str:
        """Return the instruction that copies a value, when `above` more items lie on the stack."""
        return f"DUP{len(self.stack) + above - self.stack.index(value)}"

    def _swap(self, index: int) -> None:
        """Exchange the top of the stack with the item at this index."""
        depth = len(self.stack) - 1 - index
        if depth:
            self.program.append(f"SWAP{depth}")
            self.stack[index], self.stack[-1] = self.stack[-1], self.stack[index]

    def _constant(self, word: Value) -> int:
        """Return the next constant to add to a word."""
        block = next(block for block in self.unpaid if block.word == word)
        self.unpaid.remove(block)
        return block.constant

    def _run_sbox(self, block: Block, box: int) -> None:
        """Leave on the stack what is needed of an S-box's input and output, and add them to its own word."""
        x, y, exponent, shift = ("x", box), ("y", box), self.exponents[box], SHIFTS[block.lanes[box]]
        is_spent = box == max(block.lanes) and all(other.word != block.word for other in self.unpaid)
        if is_spent and box >= self.width:
            self._swap(self.stack.index(block.word))
            self.stack.pop()
            self.program += [self.prime, "SWAP1"]
        else:
            self.program += [self.prime, self._dup(block.word, 1)]
        self.program += [shift, "SHR"] if shift else []
        if box >= self.last_round:
            self.program.append("MOD")
            self.stack.append(x)
            self.powers.append(x)
        elif self._is_needed(x):
            self.program += ["MOD", self.prime, "DUP2", *EVEN_POWERS[exponent], "MULMOD"]
            self.stack += [x, y]
        else:
            if (256 - shift) * (exponent - 1) <= 256:
                self.program += EVEN_POWERS[exponent]
            else:
                self.program += [self.prime, "DUP2", "DUP1", "MULMOD", *(["DUP1", "MUL"] if exponent == 5 else [])]
            self.program.append("MULMOD")
            self.stack.append(y)
        values = [value for value in (x, y) if value in self.stack]
        users = {word for word, terms in self.multipliers.items() for value in values if value in terms}
        if users == {block.word} and not self.powers and self.stack[-len(values) - 1] == block.word:
            self._add_by_horner(block.word, values)
        else:
            self._add_copies(block.word)

    def _spread(self, block: Block) -> None:
        """Add the waiting values to every word that needs them, and make this block's word ready."""
        self._add_powers()
        for word in self.multipliers:
            if word != block.word:
                self._add_copies(word)
        self._add_by_horner(block.word, [value for value in self.stack if value in self.multipliers[block.word]])
        if block in self.unpaid:
            self._swap(self.stack.index(block.word))
            self.program += [self._constant(block.word), "ADD"]

    def _add_powers(self) -> None:
        """Add the last round's outputs to the total. They are small enough with no reduction."""
        while self.powers:
            x = self.powers.pop()
            if TOTAL in self.stack:
                self._swap(self.stack.index(TOTAL))
            self.program += [self._dup(x), *EVEN_POWERS[self.exponents[-1]], "MUL"]
            if TOTAL in self.stack:
                self.program.append("ADD")
            else:
                self.stack.append(TOTAL)

    def _add_copies(self, word: Value) -> None:
        """Bring a word to the top, if it needs any of the waiting values, and add them."""
        terms = self.multipliers[word]
        for value in [value for value in self.stack if value in terms]:
            if word not in self.stack:
                self.program.append(self._constant(word))
                self.stack.append(word)
            self._swap(self.stack.index(word))
            multiplier = terms.pop(value)
            if self.stack[-2] == value and not self._is_needed(value):
                self.program += ["SWAP1", multiplier, "MUL", "ADD"]
                self.stack.remove(value)
            else:
                self.program += [self._dup(value), multiplier, "MUL", "ADD"]

    def _add_by_horner(self, word: Value, values: list[Value]) -> None:
        """Gather values at the top of the stack, with the word under them, and add them to it for the last time."""
        if not values:
            return
        is_new = word not in self.stack
        members = values if is_new else [word, *values]
        bottom = len(self.stack) - len(members)
        for index in reversed(range(bottom, len(self.stack))):
            if self.stack[index] not in members:
                self._swap(index)
                self._swap(min(map(self.stack.index, members)))
        if not is_new and self.stack[bottom] != word:
            self._swap(self.stack.index(word))
            self._swap(bottom)
        multipliers = [self.multipliers[word].pop(self.stack.pop()) for _ in values]
        for upper, lower in zip(multipliers, [*multipliers[1:], 1], strict=True):
            self.program += [upper * pow(lower, -1, 2**256), "MUL", "ADD"]
        if is_new:
            self.program.insert(-1, self._constant(word))
            self.stack.append(word)


def best_program(spec: FieldHash) -> Program:
    """Write the code of several plans, and return the cheapest that reaches no deeper than the stack allows."""
    planner, fewest = Planner(spec), -(-spec.width // LANES)
    too_deep = {f"{name}{depth}" for name in ("DUP", "SWAP") for depth in range(17, 1025)}
    programs: list[Program] = []
    for words, turn in product((0, fewest, fewest + 1), range(LANES)):
        with suppress(ArithmeticError):  # The larger ring is for the rare matrices that defeat the smaller.
            programs.append(Writer(planner, planner.plan(words, turn)).program)
    return min((program for program in programs if too_deep.isdisjoint(program)), key=gas_of)


if __name__ == "__main__":
    deliver(assemble(best_program(FieldHash(read_problem()))))
