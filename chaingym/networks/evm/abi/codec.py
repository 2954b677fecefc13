"""eth-abi, with addresses as lower-case hex and a bound on what hostile data can cost."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from eth_abi import decoding, encoding
from eth_abi.exceptions import DecodingError
from eth_abi.registry import BaseEquals
from eth_abi.registry import registry as default_registry

from chaingym.networks.evm.abi.types import Param

_PADDING = bytes(12)
_WORDS = {"uint", "int", "address", "bool"}


class Undecodable(ValueError):
    """The data is not an encoding of these types."""


class _WordEncoder(encoding.BaseEncoder):
    """`read_value` has checked the value, which eth-abi would do again at each level of nesting."""

    def encode(self, value: int | str) -> bytes:
        return _to_words(value)

    def validate_value(self, value: object) -> None:
        pass


class _AddressDecoder(decoding.AddressDecoder):
    decoder_fn = staticmethod(lambda data: "0x" + data.hex())  # type: ignore[assignment]


_registry = default_registry.copy()
for _kind in _WORDS:
    _registry.unregister_encoder(_kind)
    _registry.register_encoder(BaseEquals(_kind), _WordEncoder(), label=_kind)  # type: ignore[no-untyped-call]
_registry.unregister_decoder("address")
_registry.register_decoder(BaseEquals("address"), _AddressDecoder, label="address")


class _MeteredStream(decoding.ContextFramesBytesIO):
    """Offsets that all point at the same data would let a few kilobytes decode to gigabytes."""

    reads_left = 0

    def read(self, size: int | None = -1) -> bytes:
        self.reads_left -= 1 + (size or 0) // 32
        if self.reads_left < 0:
            raise DecodingError("its offsets overlap")
        return super().read(size)


class Codec:
    """Encodes and decodes one list of types. A row of plain words takes a short cut, as eth-abi costs 10 µs a value."""

    def __init__(self, params: Sequence[Param]) -> None:
        types = [param.type for param in params]
        self._encoder = _registry.get_tuple_encoder(*types)
        self._decoder = _registry.get_tuple_decoder(*types, strict=False)
        self._params = params
        self._fields = [field for param in params for field in (param.items if param.kind == "tuple" else [param])]
        self._flat = all(map(_is_word, self._fields))
        self._has_tuples = any(param.kind == "tuple" for param in params)

    def encode(self, values: Sequence[Any]) -> bytes:
        """Encode values that `read_value` has checked."""
        return b"".join(map(_to_words, values)) if self._flat else bytes(self._encoder.encode(values))

    def decode(self, data: bytes) -> tuple[Any, ...]:
        """Return the values in `data`. Raises `Undecodable`."""
        if self._flat and len(data) >= 32 * len(self._fields):
            words = [_from_word(field, data[32 * i : 32 * i + 32]) for i, field in enumerate(self._fields)]
            if not self._has_tuples:
                return tuple(words)
            each = iter(words)
            return tuple(tuple(islice(each, len(p.items))) if p.items else next(each) for p in self._params)
        stream = _MeteredStream(data)  # type: ignore[no-untyped-call]
        stream.reads_left = len(data) + 64
        try:
            values: tuple[Any, ...] = self._decoder.decode(stream)
        except (DecodingError, OverflowError, ValueError) as error:
            raise Undecodable(str(error)) from error
        return values


def _is_word(param: Param) -> bool:
    return param.kind in _WORDS or param.type == "bytes32"


def _to_words(value: Any) -> bytes:
    if isinstance(value, int):
        return value.to_bytes(32, signed=value < 0)
    if isinstance(value, str):
        return _PADDING + bytes.fromhex(value[2:])
    return value if isinstance(value, bytes) else b"".join(map(_to_words, value))


def _from_word(param: Param, word: bytes) -> Any:
    kind = param.kind
    if kind == "address" and word.startswith(_PADDING):
        return "0x" + word[12:].hex()
    if kind == "bytes":
        return word
    number = int.from_bytes(word, signed=kind == "int")
    if param.size == 256:
        return number
    bits = param.size or (160 if kind == "address" else 1)
    if (~number if number < 0 else number).bit_length() > bits - (kind == "int"):
        raise Undecodable(f"0x{word.hex()} does not fit {param.type}")
    return bool(number) if kind == "bool" else number


def from_topic(param: Param, topic: str) -> Any:
    """Decode an indexed value of an event. One that does not fit a word is there only as its hash."""
    word = bytes.fromhex(topic[2:])
    return _from_word(param, word) if param.kind in _WORDS else word[: param.size if param.kind == "bytes" else None]
