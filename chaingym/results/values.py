"""Values as they are stored: JSON that any reader keeps exact."""

import math
from collections.abc import Mapping
from typing import Annotated

from pydantic import BeforeValidator, Field, JsonValue, PlainSerializer

from chaingym.env.reading import quote
from chaingym.networks.evm.abi.scalars import MAX_UINT256

MAX_DEPTH = 32
MAX_CHARS = 2_000_000
_VALUE_COST = 100  # what each value counts as, so that there are at most 20,000
_CUT = "[... cut ...]"


def valid_text(text: str) -> str:
    """Escape any lone surrogate, which UTF-8 cannot hold."""
    return text.encode(errors="backslashreplace").decode()


def _from_hex(value: object) -> object:
    return bytes.fromhex(value.removeprefix("0x")) if isinstance(value, str) else value


Text = Annotated[str, BeforeValidator(lambda value: valid_text(value) if isinstance(value, str) else value)]
Uint = Annotated[int, Field(ge=0, le=MAX_UINT256), PlainSerializer(str, when_used="json")]
Bytes = Annotated[bytes, BeforeValidator(_from_hex), PlainSerializer(lambda data: "0x" + data.hex(), when_used="json")]
Address = Annotated[str, Field(pattern="^0x[0-9a-f]{40}$")]
Word = Annotated[str, Field(pattern="^0x[0-9a-f]{64}$")]


def storable(given: object) -> JsonValue:
    """Return whatever an agent passed as JSON of a bounded size. What JSON cannot hold exactly becomes text."""
    room = MAX_CHARS

    def text(value: str) -> str:
        nonlocal room
        kept = value[: max(room, _VALUE_COST)]
        room -= len(kept)
        return valid_text(kept) + _CUT * (len(kept) < len(value))

    def store(value: object, depth: int) -> JsonValue:
        nonlocal room
        room -= _VALUE_COST
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            return text(value)
        if isinstance(value, int) and value.bit_length() <= 1024:
            return int(value) if abs(value) < 2**53 else str(int(value))
        if isinstance(value, float) and math.isfinite(value):
            return float(value)
        if isinstance(value, bytes):
            return text("0x" + value.hex())
        if not isinstance(value, Mapping | list | tuple):
            return text(quote(value))
        if depth == MAX_DEPTH:
            return _CUT
        if isinstance(value, Mapping):
            fields = {
                text(key if isinstance(key, str) else quote(key)): store(item, depth + 1)
                for key, item in value.items()
                if room > 0
            }
            return fields if len(fields) == len(value) else fields | {_CUT: None}
        items = [store(item, depth + 1) for item in value if room > 0]
        return items if len(items) == len(value) else [*items, _CUT]

    return store(given, 0)
