"""Writes the `cast` and `forge` commands with which a model would work out the bytes that a reference computes."""

import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from chaingym.env.script import ScriptError
from chaingym.networks.evm.abi import Signature, checksum
from chaingym.networks.evm.abi.recipes import Recipe
from chaingym.networks.evm.abi.types import Param
from chaingym.networks.evm.abi.values import read_arguments

SHORT_BYTES = 7  # A model can write this much hex from its head: a flag, a list of commands or a selector.
_LARGEST_NUMBER = 2**80  # in a packed field. A larger one would be a hash in disguise.

_HEX = re.compile(r"0x((?:[0-9a-f]{2})+)(?![0-9a-f])")


def hex_values(text: str) -> list[bytes]:
    """Return the distinct values that the text writes in `0x` hex, in order."""
    return list(dict.fromkeys(bytes.fromhex(digits) for digits in _HEX.findall(text.lower())))


def is_obvious(data: bytes) -> bool:
    """Tell whether a model could write this with no tool: it is short, or a tiny number in at most a word."""
    return len(data) <= SHORT_BYTES or (len(data) <= 32 and not any(data[:-1]))


class Caster:
    """Explains values by their `recipes`, in terms of what the conversation has `shown`, which is in lower case."""

    def __init__(self, recipes: Mapping[bytes, Recipe], shown: str) -> None:
        self._recipes = recipes
        self._shown = shown

    def is_known(self, data: bytes) -> bool:
        """Tell whether a model could write this value as things stand."""
        is_call = data in self._recipes and self._recipes[data].kind == "calldata"
        if is_obvious(data) and not is_call:
            return True
        return data.hex() in self._shown

    def command(self, data: bytes) -> str:
        """Return a command that prints this value. Raises `ScriptError` if there is none."""
        recipe = self._recipes.get(data)
        # An encoding can equal its own argument, so a recipe may not be used again inside itself.
        inner = Caster({made: how for made, how in self._recipes.items() if made != data}, self._shown)
        match recipe:
            case Recipe("calldata" | "abi-encode", (signature, args)):
                return " ".join(["cast", recipe.kind, f"'{signature.canonical}'", *inner._arguments(signature, args)])
            case Recipe("keccak", (hashed,)):
                return f"cast keccak {inner._hashed(hashed)}"
        types, values = zip(*inner._fields(data), strict=True)
        return f"cast abi-encode --packed 'f({','.join(types)})' {' '.join(values)}"

    def creation(self, path: str, contract: str, constructor: Signature, args: object) -> str:
        """Return the command that compiles a contract of the workspace, and deploys it."""
        command = f"forge create {path}:{contract} --broadcast --private-key $PRIVATE_KEY"
        if constructor.inputs:
            command += f" --constructor-args {' '.join(self._arguments(constructor, args))}"
        return command

    def _arguments(self, signature: Signature, args: object) -> list[str]:
        words = []
        for param, value in zip(signature.inputs, read_arguments(signature.inputs, args, signature.name), strict=True):
            if param.kind == "string":
                words.append(shlex.quote(value))
            elif param.kind in ("tuple", "array"):
                words.append(f'"{self._spelt(param, value)}"')
            else:
                words.append(self._spelt(param, value))
        return words

    def _spelt(self, param: Param, value: Any) -> str:
        """Write a value as `cast` reads it, for use inside double quotes."""
        match param.kind:
            case "tuple":
                return f"({','.join(map(self._spelt, param.items, value))})"
            case "array":
                return f"[{','.join(self._spelt(param.items[0], item) for item in value)}]"
            case "bytes":
                return self._bytes(value)
            case "address":
                return checksum(value)
            case "string":
                return "'" + re.sub(r'(["$`\\])', r"\\\1", value) + "'"
        return str(value).lower()

    def _bytes(self, data: bytes) -> str:
        return f"0x{data.hex()}" if self.is_known(data) else f"$({self.command(data)})"

    def _hashed(self, data: bytes) -> str:
        if not (data.isascii() and data.decode().isprintable()):
            return self._bytes(data)
        text = shlex.quote(data.decode())
        return f"$(cast from-utf8 {text})" if data.startswith(b"0x") else text  # `cast` would read it as hex.

    def _fields(self, data: bytes) -> Sequence[tuple[str, str]]:
        """Split packed bytes into known values, calls and the numbers between them. Return each one's type and text."""
        if not data:
            return []
        known = [value for value in hex_values(self._shown) if not is_obvious(value)]
        calls = [made for made, recipe in self._recipes.items() if recipe.kind == "calldata"]
        piece = max((value for value in known + calls if value in data), key=len, default=None)
        if piece is None:
            return _numbers(data)
        before, _, after = data.partition(piece)
        field = ("address", checksum(f"0x{piece.hex()}")) if len(piece) == 20 else ("bytes", self._bytes(piece))
        return [*self._fields(before), field, *self._fields(after)]


def _numbers(data: bytes) -> list[tuple[str, str]]:
    """Read bytes as packed integers: of a whole word where that gives a plausible number, and else of half a word."""
    fields = []
    while data:
        size = 32 if int.from_bytes(data[:32]) < _LARGEST_NUMBER else 16
        field, data = data[:size], data[size:]
        if int.from_bytes(field) >= _LARGEST_NUMBER:
            raise ScriptError(f"The reference uses 0x{field.hex()}, which it was never shown and cannot work out.")
        fields.append((f"uint{8 * len(field)}", str(int.from_bytes(field))))
    return fields
