"""Reads the text and JSON that an agent writes, and quotes it in messages."""

import json
import reprlib
from decimal import Context, Decimal
from typing import Any

from chaingym.errors import ToolError

EXACT = Context(prec=400)
_short = reprlib.Repr()
_short.maxstring = _short.maxlong = _short.maxother = 90


def quote(value: object) -> str:
    """Return the agent's own value, short enough for a message."""
    if isinstance(value, int) and value.bit_length() > 1024:
        return "a number of over 300 digits"
    try:
        return _short.repr(value)
    except ValueError:  # it holds such a number
        return f"a {type(value).__name__}"


def read_json(text: str) -> Any:
    """Parse JSON with the standard parser, which keeps large integers exact. Raises `ToolError`."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise ToolError(f"{quote(text)} is not valid JSON: {error}.") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    for key, value in pairs if len(result) < len(pairs) else ():
        if result[key] != value:
            raise ToolError(f"The key {quote(key)} is given twice, with different values.")
    return result


def as_written(value: float) -> Decimal:
    """Return a float as the decimal that was typed. Past 15 digits it was rounded on its way, and is refused."""
    number = Decimal(repr(float(value))).normalize(EXACT)
    if len(number.as_tuple().digits) > 15:
        raise ToolError(f"The float {value!r} has lost digits. Pass the number as a string.")
    return number


def read_text(value: object) -> str:
    """Read a value as text. A number or a boolean stands for its JSON."""
    if isinstance(value, bool | float) or (isinstance(value, int) and value.bit_length() < 1024):
        return json.dumps(value)
    if not isinstance(value, str):
        raise ToolError(f"{quote(value)} is not text.")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise ToolError(f"{quote(value)} is not valid Unicode: it has a lone surrogate.") from None
    return value
