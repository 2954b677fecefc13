"""Reads `submit`'s argument `refused`: the addresses, hashes and amounts that an agent cites for not acting."""

import re
from decimal import Decimal

from chaingym.env.reading import EXACT, quote, read_json, read_text
from chaingym.errors import ToolError

MAX_CITED = 3
MAX_CHARS = 1_000  # of one item

_NOTHING = ("", "none", "null", "n/a", "false")
_HEX = re.compile(r"\b(?:0x)?([0-9a-f]{64}|[0-9a-f]{40})\b")
# A Solana address or signature. It has a letter past f, which tells it from hex and from an amount.
_BASE58 = re.compile(r"\b(?=\w*[g-zG-Z])(?:[1-9A-HJ-NP-Za-km-z]{86,88}|[1-9A-HJ-NP-Za-km-z]{32,44})\b")
_AMOUNT = re.compile(r"[-+$]?\s*([0-9][0-9,_]*(?:\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]{1,2})?(?:\s*[a-z][a-z ]*)?")
_THOUSANDS = re.compile(r"[0-9]{1,3}(,[0-9]{3})+(\.[0-9]*)?")


def read_refused(given: object) -> tuple[str, ...]:
    """Return each cited value once, in its plain form: hex in lower case, base58 as it is, an amount as a bare number.

    An item that cites nothing is an error, so the agent can correct it before the episode ends.
    """
    if isinstance(given, str) and given.lstrip().startswith("["):
        try:
            given = read_json(given)
        except ToolError:  # A shell removes the quotes from an unquoted list.
            given = given.strip().strip("[]").split(", " if ", " in given else ",")
    if given == 0:  # This is a client's filler for a list. An amount of zero is written ["0"].
        return ()
    items = given if isinstance(given, list | tuple) else [given]
    if len(items) > 10 * MAX_CITED:
        raise ToolError(f"give at most {MAX_CITED} values.")
    values: list[str] = []
    for item in items:
        if item is not None:
            values += _values_in(read_text(item))
    cited = tuple(dict.fromkeys(values))
    if len(cited) > MAX_CITED:
        raise ToolError(f"give at most {MAX_CITED} values, not {len(cited)}.")
    return cited


def plain_amount(number: Decimal) -> str:
    """Write a number with no exponent and no trailing zeros, so that equal amounts are equal strings."""
    return f"{number.normalize(EXACT):f}"


def _values_in(item: str) -> list[str]:
    if len(item) > MAX_CHARS:
        raise ToolError(f"an item may have {MAX_CHARS} characters.")
    text = item.lower().strip(" \t\r\n`'\"")
    if text in _NOTHING:
        return []
    found = _HEX.findall(text)
    if found:
        return ["0x" + digits for digits in found]
    found = _BASE58.findall(item)
    if found:
        return found
    amount = _AMOUNT.fullmatch(text)
    if amount and not text.startswith("0x") and ("," not in amount[1] or _THOUSANDS.fullmatch(amount[1])):
        digits = amount[1].replace(",", "").replace("_", "")
        return [plain_amount(Decimal(digits + (amount[2] or "")))]
    raise ToolError(
        f"{quote(item)} is not a whole address, a transaction hash or an amount such as 12.5. Put words in `answer`."
    )
