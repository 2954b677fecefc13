"""Functions, events and errors, read from Cast's spelling, Solidity's or a JSON ABI."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from chaingym.errors import ToolError
from chaingym.networks.evm.abi import codec
from chaingym.networks.evm.abi.hashing import keccak
from chaingym.networks.evm.abi.types import Param, spell
from chaingym.networks.evm.abi.values import read_arguments

MAX_NESTING = 16
MAX_FIXED_LENGTH = 10_000

_NAME = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*")
_TOKEN = re.compile(rf"{_NAME.pattern}|[0-9]+|\S")
_ELEMENTARY = re.compile(r"(uint|int|bytes)([1-9][0-9]{0,2})?|address|bool|string")
_MODIFIERS = {"external", "public", "view", "pure", "payable", "nonpayable", "constant", "virtual", "override"}
_LOCATIONS = {"memory", "calldata", "storage", "payable", "indexed"}


@dataclass(frozen=True)
class Signature:
    """The name and types of a function, an event or an error. Make one with `parse_signature`."""

    name: str
    inputs: tuple[Param, ...]
    outputs: tuple[Param, ...] | None = None  # None where the signature does not say
    mutability: str = ""  # "view", "payable" or neither

    @staticmethod
    def from_abi(entry: Mapping[str, Any]) -> "Signature":
        """Read one entry of a JSON ABI."""
        text = f"{entry.get('name', 'constructor')}({', '.join(map(spell, entry['inputs']))})"
        if entry["type"] == "function":
            text += f" {entry.get('stateMutability', '')} returns ({', '.join(map(spell, entry['outputs']))})"
        return parse_signature(text)

    @cached_property
    def canonical(self) -> str:
        """The text that is hashed, such as "transfer(address,uint256)"."""
        return f"{self.name}({','.join(param.type for param in self.inputs)})"

    @cached_property
    def topic(self) -> str:
        """The first topic of an event's logs."""
        return "0x" + keccak(self.canonical.encode()).hex()

    @cached_property
    def selector(self) -> bytes:
        """The first four bytes of a function's calldata, or of an error's revert data."""
        return bytes.fromhex(self.topic[2:10])

    @cached_property
    def _inputs(self) -> codec.Codec:
        return codec.Codec(self.inputs)

    @cached_property
    def _outputs(self) -> codec.Codec:
        return codec.Codec(self.outputs or ())

    @cached_property
    def _log_data(self) -> codec.Codec:
        return codec.Codec([param for param in self.inputs if not param.indexed])

    @cached_property
    def topic_count(self) -> int:
        """How many topics an event's logs have."""
        return 1 + sum(param.indexed for param in self.inputs)

    def encode(self, args: object = ()) -> bytes:
        """Return the calldata for arguments in any spelling that `read_arguments` takes."""
        return self.selector + self._inputs.encode(read_arguments(self.inputs, args, self.canonical))

    def decode_input(self, data: bytes) -> tuple[Any, ...]:
        """Return the arguments in calldata or in revert data. Raises `Undecodable`."""
        return self._inputs.decode(data[4:])

    def decode_output(self, data: bytes) -> tuple[Any, ...]:
        """Return the values in a function's return data. Raises `Undecodable`."""
        return self._outputs.decode(data)

    def decode_log(self, topics: Sequence[str], data: str) -> list[Any]:
        """Return an event's values, in the order that it declares them. Raises `Undecodable`."""
        plain, indexed = iter(self._log_data.decode(bytes.fromhex(data[2:]))), iter(topics[1:])
        return [codec.from_topic(param, next(indexed)) if param.indexed else next(plain) for param in self.inputs]

    def __str__(self) -> str:
        returns = f"returns ({', '.join(map(str, self.outputs))})" if self.outputs else ""
        return " ".join(filter(None, [f"{self.name}({', '.join(map(str, self.inputs))})", self.mutability, returns]))


@lru_cache(maxsize=8192)
def parse_signature(text: str) -> Signature:
    """Read a signature in Cast's spelling or in Solidity's. Raises `ToolError`."""
    return _Parser(text).signature()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = _TOKEN.findall(text.strip().removesuffix(";"))[::-1]

    def peek(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def take(self, *choices: str) -> str:
        return self.tokens.pop() if self.peek() in choices else ""

    def fail(self, cause: str) -> ToolError:
        return ToolError(
            f"Cannot read the signature {self.text[:200]!r}: {cause}. "
            "Write it like transfer(address,uint256) or balanceOf(address)(uint256)."
        )

    def unexpected(self, wanted: str) -> ToolError:
        return self.fail(f"expected {wanted} but found {repr(self.peek()[:70]) if self.tokens else 'the end'}")

    def signature(self) -> Signature:
        if self.tokens[-2:-1] != ["("]:
            self.take("function", "event", "error")
        if not _NAME.fullmatch(self.peek()):
            raise self.unexpected("a function's name")
        name, inputs = self.tokens.pop(), self.params(0)
        modifiers = set(iter(lambda: self.take(*_MODIFIERS), ""))
        outputs = self.params(0) if self.take("returns", ":") or self.peek() == "(" else None
        if self.tokens:
            raise self.unexpected("the end")
        if modifiers & {"view", "pure", "constant"}:
            return Signature(name, inputs, outputs, "view")
        return Signature(name, inputs, outputs, "payable" if "payable" in modifiers else "")

    def params(self, depth: int) -> tuple[Param, ...]:
        if not self.take("("):
            raise self.unexpected("'('")
        params: list[Param] = []
        while not self.take(")"):
            if params and not self.take(","):
                raise self.unexpected("',' or ')'")
            params.append(self.param(depth + 1))
        return tuple(params)

    def param(self, depth: int) -> Param:
        self.limit(depth)
        if self.take("tuple") or self.peek() == "(":
            param = Param("tuple", items=self.params(depth))
            if not param.items:
                raise self.fail("a tuple is empty")
        else:
            param = self.elementary()
        while self.take("["):
            depth += 1
            self.limit(depth)
            length = int(self.tokens.pop()) if self.peek().isascii() and self.peek().isdigit() else None
            if length is not None and not 0 < length <= MAX_FIXED_LENGTH:
                raise self.fail(f"a fixed array's length must be from 1 to {MAX_FIXED_LENGTH}")
            if not self.take("]"):
                raise self.unexpected("']'")
            param = Param("array", length, (param,))
        locations = set(iter(lambda: self.take(*_LOCATIONS), ""))
        name = self.tokens.pop() if _NAME.fullmatch(self.peek()) else ""
        return replace(param, name=name, indexed="indexed" in locations)

    def limit(self, depth: int) -> None:
        if depth > MAX_NESTING:
            raise self.fail(f"types nest more than {MAX_NESTING} deep")

    def elementary(self) -> Param:
        match = _ELEMENTARY.fullmatch(self.peek())
        if not match:
            raise self.unexpected("an ABI type (a struct is a tuple of its fields' types; values go in args)")
        kind, size = match[1] or match[0], int(match[2]) if match[2] else None
        if kind in ("uint", "int"):
            size = size or 256
        if size and (size > 32 if kind == "bytes" else size > 256 or size % 8):
            raise self.fail(f"there is no type {match[0]}")
        self.tokens.pop()
        return Param(kind, size)
