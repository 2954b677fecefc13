"""The best known hash, which sums five S-box inputs at once in one word, with no use of memory.

A word holds its lanes as remainders by coprime moduli, so one MOD takes a lane out. The last modulus is the prime.
Once a word's S-boxes are done, their values are added to each later word that needs them. The last of those sums uses
Horner's rule modulo 2^256, which takes the values off the stack with no DUP. An S-box may be given any multiple of its
input, so each word's lanes are scaled to make one of its multipliers 1.
"""

from itertools import count
from math import gcd, prod

from ..assembler import RETURN_TOP, Program, assemble, deliver, gas_of
from ..trial import read_problem
from .reference_plan import ONE, Planner, Value, Word
from .spec import FieldHash

INPUTS_AT_ONCE = 10
POWERS: dict[int, Program] = {  # from the prime and x to x^n modulo the prime
    3: ["DUP1", "DUP1", "MUL", "MULMOD"],
    5: ["DUP1", "DUP1", "MUL", "DUP1", "MUL", "MULMOD"],
}


class Writer:
    """Writes the code for one plan, with a model of the stack. A word is named ("word", its first S-box)."""

    def __init__(self, planner: Planner, words: list[Word]) -> None:
        self.prime, self.exponents = planner.prime, planner.exponents
        self.program: Program = []
        self.stack: list[Value] = []
        self.scales: dict[Value, int] = {ONE: 1}  # what the code holds, divided by the true value
        self.waiting = list(words)
        for start in range(0, planner.width, INPUTS_AT_ONCE):
            inputs = [("input", position) for position in range(start, min(start + INPUTS_AT_ONCE, planner.width))]
            for value in inputs:
                self.program += [self.prime, 4 + 32 * value[1], "CALLDATALOAD", "MOD"]
                self.scales[value] = 1
            self.stack += inputs
            self._spread(len(inputs))
        while self.waiting:
            values = self._run_sboxes(self.waiting.pop(0))
            self._spread(values)
        self.program += RETURN_TOP

    def _moduli(self, word: Word) -> list[int]:
        moduli = [self.prime]
        candidates = count(len(word.terms) * self.prime**2 | 1, 2)
        while len(moduli) < len(word.forms):
            moduli.insert(0, next(modulus for modulus in candidates if gcd(modulus, prod(moduli)) == 1))
        return moduli

    def _multiplier(self, word: Word, value: Value) -> int:
        """Return the odd number whose remainder in each lane is the value's coefficient there."""
        moduli = self._moduli(word)
        whole, total = prod(moduli), 0
        for box, (form, modulus) in enumerate(zip(word.forms, moduli, strict=True), word.first):
            coefficient = form.get(value, 0) * self.scales["x", box] * pow(self.scales[value], -1, self.prime)
            total += coefficient % self.prime * (whole // modulus) * pow(whole // modulus, -1, modulus)
        total %= whole
        return total if total % 2 else total + whole

    def _scale(self, word: Word, value: Value) -> None:
        """Choose the scales of a word's lanes, so that this value's multiplier is 1 if it can be."""
        for box, form in enumerate(word.forms, word.first):
            is_free = self.exponents[box] > 1 and value in form
            scale = self.scales[value] * pow(form[value], -1, self.prime) % self.prime if is_free else 1
            self.scales["x", box] = scale
            self.scales["y", box] = pow(scale, self.exponents[box], self.prime)

    def _times(self, multiplier: int) -> Program:
        return [] if multiplier == 1 else [multiplier, "MUL"]

    def _swap(self, index: int) -> None:
        """Exchange the top of the stack with the item at this index."""
        depth = len(self.stack) - 1 - index
        if depth:
            self.program.append(f"SWAP{depth}")
            self.stack[index], self.stack[-1] = self.stack[-1], self.stack[index]

    def _spread(self, size: int) -> None:
        """Add the top `size` values to every word that needs them, and take them off the stack."""
        values = self.stack[len(self.stack) - size :]
        users = [word for word in self.waiting if word.terms & set(values)]
        if not users:
            return
        last = max(users, key=lambda word: len(word.terms & set(values)))
        for word in users:
            if word is not last:
                self._add_copies(word, values)
        self._add_by_horner(last, size)

    def _add_copies(self, word: Word, values: list[Value]) -> None:
        name, needed = ("word", word.first), [value for value in values if value in word.terms]
        if name in self.stack:
            home = self.stack.index(name)
            self._swap(home)
        else:
            home = len(self.stack) - len(values)
            self._scale(word, needed[0])
            self.program.append(self._multiplier(word, ONE))
            self.stack.append(name)
        for value in needed:
            depth = len(self.stack) - self.stack.index(value)
            self.program += [f"DUP{depth}", *self._times(self._multiplier(word, value)), "ADD"]
        self._swap(home)

    def _add_by_horner(self, word: Word, size: int) -> None:
        name, bottom = ("word", word.first), len(self.stack) - size
        is_new = name not in self.stack
        if is_new:
            self._scale(word, self.stack[bottom])
        elif self.stack[bottom - 1] != name:
            home = self.stack.index(name)
            for index in (home, bottom - 1, home):
                self._swap(index)
        multipliers = [self._multiplier(word, self.stack.pop()) for _ in range(size)]
        for upper, lower in zip(multipliers, [*multipliers[1:], 1], strict=True):
            self.program += [*self._times(upper * pow(lower, -1, 2**256) % 2**256), "ADD"]
        if is_new:
            self.program.insert(-1, self._multiplier(word, ONE))
            self.stack.append(name)

    def _run_sboxes(self, word: Word) -> int:
        """Replace a word with those of its S-boxes' inputs and outputs that later words need, and return how many."""
        self._swap(self.stack.index(("word", word.first)))
        name = self.stack.pop()
        before = len(self.stack)
        later = {value for other in self.waiting for value in other.terms}
        for box, modulus in enumerate(self._moduli(word), word.first):
            x, y, exponent = ("x", box), ("y", box), self.exponents[box]
            if modulus == self.prime:
                self.program += self._last_sbox(exponent, keeps_input=x in later)
                self.stack += [x, y] if x in later else [y]
                break
            self.program += [self.prime, modulus, "DUP3", "MOD"]
            if x in later:
                self.program += ["MOD", self.prime, "DUP2"]
            self.program += POWERS[exponent]
            home = len(self.stack)
            self.stack += [name, x, y] if x in later else [name, y]
            times = self._times(self._multiplier(word, y))
            if x in later or y in later or y not in word.terms:
                self._swap(home)
                if y in word.terms:
                    self.program += [f"DUP{len(self.stack) - home}", *times, "ADD"]
            else:
                self.program += [*times, "ADD"]
                self.stack.pop()
            self.stack.pop()
        return len(self.stack) - before

    def _last_sbox(self, exponent: int, keeps_input: bool) -> Program:
        """Return code that uses up a word, whose remainder by the prime is the S-box's input."""
        reduce: Program = [self.prime, "SWAP1", "MOD"]
        if exponent == 1:
            return reduce
        if exponent == 3 and not keeps_input:
            return [self.prime, "SWAP1", self.prime, "DUP2", "DUP1", "MULMOD", "MULMOD"]
        return [*reduce, self.prime, "DUP2" if keeps_input else "SWAP1", *POWERS[exponent]]


def best_program(spec: FieldHash) -> Program:
    """Write the code of several plans, and return the cheapest that reaches no deeper than the stack allows."""
    planner = Planner(spec)
    programs = [Writer(planner, planner.plan(gas_to_keep)).program for gas_to_keep in (0, 2, 4, 6, 8, 10, 13, 20, 40)]
    too_deep = {f"{name}{depth}" for name in ("DUP", "SWAP") for depth in range(17, 64)}
    return min((program for program in programs if too_deep.isdisjoint(program)), key=gas_of)


if __name__ == "__main__":
    deliver(assemble(best_program(FieldHash(read_problem()))))
