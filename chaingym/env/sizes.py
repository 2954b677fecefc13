"""How large a call may be, and how much of an episode's calls is kept."""

from collections.abc import Mapping

from chaingym.env.reading import quote
from chaingym.errors import ToolError

MAX_CALL_CHARS = 4 * 2**20
MAX_KEPT_CHARS = 16 * 2**20  # of all of an episode's calls, so that its record can always be read back
ALWAYS_KEPT_CHARS = 1000
_ITEM_CHARS = 8  # what each key and each item of a list counts as, beside its text


def size(value: object, limit: int = MAX_CALL_CHARS) -> int:
    """Estimate a value's characters as JSON. Counting stops past `limit`, so a huge or circular one is quick."""
    total, pending = 0, [value]
    while pending and total <= limit:
        item = pending.pop()
        if isinstance(item, (str, bytes)):
            total += len(item)
        elif isinstance(item, int):
            total += item.bit_length() // 3
        elif isinstance(item, (list, tuple, dict, Mapping)):
            total += _ITEM_CHARS * len(item)
            if total <= limit:
                pending += item if isinstance(item, (list, tuple)) else (*item, *item.values())
    return total


def require_small(chars: int) -> None:
    """Raise `ToolError` if a call of this size is over the limit."""
    if chars > MAX_CALL_CHARS:
        raise ToolError(f"This call is too large: it may have {MAX_CALL_CHARS} characters.")


def abridged(value: object) -> object:
    """Return what stands in a step for a name or arguments that there is no room for."""
    chars = size(value)
    if chars <= ALWAYS_KEPT_CHARS:
        return value
    return "[... cut ...]" if chars > MAX_CALL_CHARS else f"{quote(value)[:ALWAYS_KEPT_CHARS]} [... cut ...]"


def clipped(text: str, limit: int) -> str:
    """Valid Unicode of at most `limit` characters, keeping both ends."""
    if len(text) > limit:
        gap = f"\n[... cut from {len(text)} characters ...]\n"
        tail = (limit - len(gap)) // 2
        text = text[: limit - len(gap) - tail] + gap + text[-tail:]
    return text if text.isascii() else text.encode(errors="replace").decode()
