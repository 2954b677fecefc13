"""Seeded arguments for a module's functions, which favour the values at which code goes wrong."""

import base64
import re
import string
from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from typing import Any

from chaingym.networks.evm.abi import Signature, checksum, random_address
from chaingym.networks.evm.abi.types import Param
from chaingym.networks.evm.sequences import CONTRACT, created_by, timestamp
from chaingym.tasks.codebases.foundry.harness import Entry, Module, matches

ACCOUNTS = {
    "alice": "0x" + "a1" * 20,
    "bob": "0x" + "b2" * 20,
    "carol": "0x" + "c3" * 20,
    "nobody": "0x" + "00" * 20,
    "itself": CONTRACT,
    "companion": created_by(CONTRACT, 1),  # the first contract that the harness creates
}
PEOPLE = [ACCOUNTS[name] for name in ("alice", "bob", "carol")]
UNIT = 10**18
_LENGTHS = (0, 1, 1, 2, 2, 3, 3, 4, 5, 7, 12, 20, 30, 31, 32, 33, 40, 64, 65, 70)
_ALPHABETS = {
    "letters": "aab",
    "word": string.ascii_lowercase + string.digits,
    "ascii": "".join(map(chr, range(128))),
    "printable": string.ascii_letters + string.digits + string.punctuation + " ",
    "unicode": 'aZ9 "\\\né߿€𝄞',
}


def bounds(param: Param) -> tuple[int, int]:
    """Return the least and the greatest value of an integer type."""
    bits = param.size or 256
    return (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if param.kind == "int" else (0, 2**bits - 1)


def edges(param: Param) -> list[int]:
    """Return the integers of a type that lie at or beside a round number in binary or in decimal."""
    low, high = bounds(param)
    marks = [0, high // UNIT, high - high % UNIT, *(10**power for power in range(78))]
    marks += [2 ** (power - less) for power in range(8, 257, 8) for less in (0, 1)]
    near = {sign * mark + step for mark in marks for sign in (1, -1) for step in (-1, 0, 1)}
    return sorted(value for value in near if low <= value <= high)


def extremes(param: Param) -> list[int]:
    """Return the least and the greatest integers of a type, and those that leave a product unchanged or zero."""
    low, high = bounds(param)
    values = {low, low + 1, -UNIT, -1, 0, 1, 2, UNIT, high - 2, high - 1, high}
    return sorted(value for value in values if low <= value <= high)


class Drawer:
    """Draws the arguments of one test's calls. One that has state draws from few values, so that its calls meet."""

    def __init__(self, module: Module, seed: str, has_state: bool) -> None:
        self.random = Random(f"{module.name} {seed}")
        self.block = 1
        self._module, self._has_state = module, has_state
        self._earlier: list[Any] = []  # the arguments of this call so far

    def pools(self, entry: Entry, param: Param) -> Sequence[int | str]:
        """Return what the module says that a parameter is drawn from. The first pattern that matches counts."""
        for pattern, pools in self._module.draw.items():
            if re.fullmatch(pattern, f"{entry.name}.{param.name}", re.VERBOSE):
                return pools
        return ["any"]

    def arguments(self, entry: Entry, function: Signature) -> list[Any]:
        """Draw the arguments of one call."""
        self._earlier = []
        length = self.random.choice((0, 1, 2, 2, 3) if self._has_state else _LENGTHS)
        for param in function.inputs:
            pools = self.pools(entry, param)
            if param.kind == "array":
                if self.random.random() < 0.15:
                    length = self.random.randrange(4)
                value = self._array(param.items[0], pools, length)
                self._earlier.append(sorted(set(value)) if matches(self._module.ascending, entry) else value)
            else:
                self._earlier.append(self._value(param, self.random.choice(pools)))
        return self._earlier

    def corners(self, entry: Entry, function: Signature) -> Iterator[list[Any]]:
        """Yield arguments with every edge of a function's one free integer, or every mix of the extremes of a few."""
        integers = {at: param for at, param in enumerate(function.inputs) if param.kind in ("uint", "int")}
        free = {at: param for at, param in integers.items() if "any" in self.pools(entry, param)}
        if 0 < len(free) <= 3 and all(param.kind != "array" for param in function.inputs):
            for values in product(*map(edges if len(free) == 1 else extremes, free.values())):
                arguments = self.arguments(entry, function)
                for at, value in zip(free, values, strict=True):
                    arguments[at] = value
                yield arguments

    def _array(self, item: Param, pools: Sequence[int | str], length: int) -> list[Any]:
        values = [self._value(item, self.random.choice(pools)) for _ in range(length)]
        shape = 0 if self._has_state else self.random.randrange(6)
        if shape in (1, 2):
            values = [self.random.choice(values) for _ in values]  # with duplicates
        return sorted(values, reverse=shape == 4) if shape in (2, 3, 4) else values

    def _value(self, param: Param, pool: int | str) -> Any:
        if param.kind == "bool":
            return self.random.random() < 0.6
        if param.kind == "string":
            return self._text(str(pool))
        if param.type == "bytes":
            return self._bytes(pool)
        if pool == "any" and (echo := self._echo(param)) is not None:
            return echo
        if param.kind == "address":
            return self._address(pool)
        if param.kind == "bytes":
            return self._fixed_bytes(param.size or 32, pool)
        low, high = bounds(param)
        return min(max(self._integer(param, pool), low), high)

    def _echo(self, param: Param) -> Any:
        """Sometimes return an earlier argument of the call, or an element of one, so that searches find something."""
        if self._has_state or not self._earlier or self.random.random() < 0.7:
            return None
        value = self.random.choice(self._earlier)
        if isinstance(value, list) and value:
            value = self.random.choice(value)
        if param.kind in ("uint", "int") and type(value) is int:
            low, high = bounds(param)
            value = self.random.choice((value, value, -value, high - value, high // (value or 1)))
            return min(max(value + self.random.choice((-1, 0, 0, 1)), low), high)
        if param.kind == "bytes" and isinstance(value, bytes) and len(value) >= (param.size or 32):
            return value[-(param.size or 32) :]
        return value if param.kind == "address" and value in ACCOUNTS.values() else None

    def _integer(self, param: Param, pool: int | str) -> int:
        random = self.random
        if isinstance(pool, int):
            return pool
        if ".." in pool:
            low, high = (int(end, 0) for end in pool.split(".."))
            return random.choice((low, high)) if random.random() < 0.1 else random.randint(low, high)
        if pool == "max":
            return bounds(param)[1]
        if pool == "block":
            return max(self.block + random.randint(-12, 2), 0)
        if pool == "time":
            return timestamp(self.block + random.randint(-8, 8)) + random.choice((-1, 0, 0, 1))
        if pool == "midnight":
            return random.randrange(1, 60_000) * 86_400 + random.choice((-1, 0, 1))
        if pool == "index":
            size = next((len(it) for it in self._earlier if isinstance(it, str | bytes | list)), 3)
            return random.choice((0, size - 1, size, size + 1, random.randint(0, size), random.randint(0, size)))
        if pool == "any" and self._has_state:
            return random.choice((0, 1, 1, 2, 2, 3, 5, 8, 20, 100))
        if pool not in ("any", "wide"):
            raise ValueError(f"No pool of integers is named {pool}.")
        return self._wide(param)

    def _wide(self, param: Param) -> int:
        random, bits = self.random, param.size or 256
        magnitude = random.getrandbits(random.randint(1, bits))
        shapes = (
            random.randrange(3),
            random.randrange(40),
            magnitude,
            magnitude,
            random.getrandbits(bits - (param.kind == "int")),
            2 ** random.randint(0, bits),
            10 ** random.randrange(bits * 3 // 10 + 1),
            (magnitude >> magnitude.bit_length() // 2) ** 2,
            random.randrange(200) * UNIT // 2,
            bounds(param)[1] + (param.kind == "int"),
        )
        value: int = random.choice(shapes) + random.choice((-1, 0, 0, 0, 1))
        return -value if param.kind == "int" and random.random() < 0.5 else value

    def _address(self, pool: int | str) -> str:
        if pool != "any":
            return ACCOUNTS[str(pool)]
        if self.random.random() < 0.08:
            return ACCOUNTS["nobody"]
        if self._has_state or self.random.random() < 0.2:
            return self.random.choice(PEOPLE)
        return f"0x{self._wide(Param('uint', 160)) % 2**160:040x}"

    def _fixed_bytes(self, size: int, pool: int | str) -> bytes:
        if pool in _ALPHABETS:  # a short string, padded with zeros
            return self._text(str(pool)).encode()[: size - 1].ljust(size, b"\0")
        return (self._integer(Param("uint", size * 8), pool) % (1 << 8 * size)).to_bytes(size)

    def _bytes(self, pool: int | str) -> bytes:
        if pool == "raw" or (pool == "any" and self.random.random() < 0.3):
            length = self.random.choice(_LENGTHS)
            return bytes(self.random.choice((0, 255, *self.random.randbytes(4))) for _ in range(length))
        return self._text(str(pool)).encode()

    def _text(self, pool: str) -> str:
        random = self.random
        if pool.startswith("="):
            return pool[1:]
        if pool == "any":
            pool = "word" if self._has_state else random.choice(("part", "letters", "letters", "ascii", "unicode"))
        if pool in ("part", "needle"):
            first = self._earlier[0] if self._earlier else ""
            whole = first.decode(errors="ignore") if isinstance(first, bytes) else str(first)
            length = random.choice((1, 1, 2, 3, 33, len(whole)))
            start = random.choice((0, max(len(whole) - length, 0), random.randint(0, len(whole))))
            return whole[start : start + length] or ("ab" if pool == "needle" else "")
        if pool in _ALPHABETS:
            return "".join(random.choices(_ALPHABETS[pool], k=random.choice(_LENGTHS)))
        if pool == "base64":
            text = random.choice((base64.b64encode, base64.urlsafe_b64encode))(self._bytes("raw")).decode()
            return random.choice((text, text.rstrip("=")))
        return self._numeral(pool)

    def _numeral(self, pool: str) -> str:
        """Return a number or an address as text. Some of those that cannot overflow have one wrong character."""
        random = self.random
        number = abs(self._wide(Param("uint", 256))) + random.choice((0, 0, 1))
        address = random_address(random)
        text = {
            "decimal": random.choice(("", "", "00")) + str(number),
            "signed": random.choice(("", "-", "+")) + str(random.choice((number, number, 2**255, 2**255 - 1))),
            "hex": random.choice(("", "0x")) + format(number, random.choice("xX")),
            "address": random.choice((address, checksum(address), address[2:], address[:-1], address + "0")),
        }[pool]
        if len(text) < 60 and random.random() < 0.25:
            at = random.randrange(len(text))
            text = text[:at] + random.choice("/:@G`g a") + text[at + 1 :]
        return text
