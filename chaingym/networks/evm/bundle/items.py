"""From an answer to the transactions and waits that it holds."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from chaingym.env.reading import quote, read_json
from chaingym.env.tools.strays import meant_argument
from chaingym.env.tools.tool import is_filler
from chaingym.errors import ToolError
from chaingym.networks.evm.abi.scalars import read_address, read_bytes, read_unsigned
from chaingym.networks.evm.bundle.loose import find_lists
from chaingym.networks.evm.tools.transactions import read_gas, read_seconds

MAX_ITEMS = 100

_EMPTY = re.compile(r"(?<![\w)\]])\[\s*+\]")  # and not the end of a type, such as address[]
_EMPTY_FIELD = re.compile(r"(?:access_?list|authorization_?list|args)\W?\s*+:\s*+\[\s*+\]", re.IGNORECASE)
_WHOLE_WEI = re.compile(r"([1-9][0-9]{9,})\.0+")


def _read_wei(value: object) -> int:
    """A float of a gwei or more is wei, as it is for the tools. A smaller one, such as 2.0, may mean ether."""
    whole = _WHOLE_WEI.fullmatch(value) if isinstance(value, str) else None
    return read_unsigned(whole[1] if whole else value)


# By key in lower case, without underscores. Any other key is a note, or is ours to fill in, as `nonce` is.
_FIELDS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "to": ("to", lambda value: read_address(value.lower() if isinstance(value, str) else value)),
    "value": ("value", _read_wei),
    **dict.fromkeys(("data", "input", "calldata"), ("data", read_bytes)),
    **dict.fromkeys(("gas", "gaslimit"), ("gas", read_gas)),
    "gasprice": ("price", _read_wei),
    "maxfeepergas": ("max_fee", _read_wei),
    "maxpriorityfeepergas": ("tip", _read_wei),
    "wait": ("wait", read_seconds),
}


class Unsigned(NamedTuple):
    """One transaction of a bundle. What is None is filled in when it is sent."""

    to: str | None = None
    data: bytes = b""
    value: int = 0
    gas: int | None = None
    max_fee: int | None = None
    tip: int | None = None


def read_bundle(answer: str, refuses: bool = False) -> tuple[Unsigned | int, ...]:
    """Return the transactions in an answer, and its waits in seconds. Whatever the text, only `ToolError` is raised.

    An agent that `refuses` the request need not write an empty list.
    """
    bundles = set()
    for found in find_lists(answer):
        if {"to", "data", "wait"}.isdisjoint(map(_plain, found.keys)):
            continue  # an ABI, say
        if found.fault:
            raise ToolError(f"The list of transactions cannot be read: {found.fault}.")
        if len(items := read_json(found.json)) > MAX_ITEMS:
            raise ToolError(f"The list has {len(items)} items, and may have {MAX_ITEMS}.")
        bundles.add(tuple(_read_item(number, item) for number, item in enumerate(items, 1)))
    if len(bundles) > 1:
        raise ToolError(f"The answer holds {len(bundles)} different lists of transactions, and must hold one.")
    declines = refuses and "{" not in answer
    if not bundles and not declines and not _EMPTY.search(_EMPTY_FIELD.sub("", answer)):
        raise ToolError('The answer holds no list of transactions, such as [{"to": "0x...", "data": "0x..."}] or [].')
    return bundles.pop() if bundles else ()


def _plain(key: str) -> str:
    return key.strip().lower().replace("_", "")


def _read_item(number: int, item: object) -> Unsigned | int:
    try:
        if not isinstance(item, dict):
            raise ToolError(f"{quote(item)} is not an object.")
        fields = _read_fields(item)
        if "wait" in fields:
            if fields.get("to") or fields.get("data") or fields.get("value"):
                raise ToolError("a wait is an item of its own, and cannot be part of a transaction.")
            return int(fields["wait"])
        if "to" not in fields and not fields.get("data"):
            raise ToolError("it has no `to`, and no init code in `data`.")
    except ToolError as error:
        raise ToolError(f"Item {number}: {error}") from None
    # Forms that list every field have a 0 in those that they do not use.
    given = {name: value for name, value in fields.items() if value}
    if (price := given.pop("price", None)) and "max_fee" not in given:
        given |= {"max_fee": price, "tip": price}
    return Unsigned(**given)


def _read_fields(item: dict[str, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in item.items():
        if _plain(key) == "authorizationlist" and value:
            raise ToolError("a bundle cannot carry an `authorizationList`.")
        if _plain(key) not in _FIELDS or is_filler(value) or value == "0x":
            continue
        name, read = _FIELDS[_plain(key)]
        try:
            value = read(value)
        except ToolError as error:
            raise ToolError(f"`{key}`: {error}") from None
        if fields.setdefault(name, value) != value:
            raise ToolError(f"`{key}` is given twice, with different values.")
    if item.get("args") and "data" not in fields:
        raise ToolError("it has `args` and no `data`. A bundle takes encoded calldata.")
    if fields.keys().isdisjoint(("data", "value", "wait")):
        # Beside those, a key such as `amount` is a note. Here, ignoring it would send an empty transaction.
        for key, value in item.items():
            meant = meant_argument(key, ("value", "data"))
            if meant and _plain(key) not in _FIELDS and not is_filler(value):
                raise ToolError(f"it has {quote(key)} and no `{meant}`. Did you mean `{meant}`?")
    return fields
