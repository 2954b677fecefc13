"""A question, and the reading of its answer."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from random import Random
from typing import Literal

from chaingym.networks.evm.abi import checksum, random_address

Form = Literal["bytes", "word", "number"]

FORMS = {
    "bytes": "hex bytes, starting with 0x",
    "word": "a number, in hex with 0x or in decimal",
    "number": "a decimal number with every digit",
}

_WRAPPING = " \t\r\n`*$\"'\ufeff\u2018\u2019\u201c\u201d"
_FENCE = re.compile(r"```[a-z]+\r?\n(.*)```", re.DOTALL)
_LEAD_IN = re.compile(r"(?:the )?(?:final )?answer\**(?: is:?|:)")
_BOX = re.compile(r"\\boxed\{(.*)\}")
_HEX = re.compile(r"0x[0-9a-f]+")
_GROUPS = re.compile(r"[, \u00a0\u2009\u202f]")
_WHOLE = rf"[0-9]+(?:_[0-9]+)*|[0-9]{{1,3}}(?:{_GROUPS.pattern}[0-9]{{3}})+"
_DECIMAL = re.compile(rf"[+-]?(?:(?:{_WHOLE})(?:\.[0-9]+)?|\.[0-9]+)(?:e[+-]?[0-9]{{1,3}})?")


@dataclass(frozen=True)
class Question:
    """A question with one right answer, in the given `form`."""

    text: str
    form: Form
    answer: str
    command: str  # the reference: a shell command that prints the answer, by other code than computed it here
    mistakes: Mapping[str, object]  # the answers that common errors give

    def accepts(self, given: str) -> bool:
        """Whether an answer is right. It must be the value alone, so one that hedges or negates it fails."""
        value = _read(given, self.form)
        return value is not None and value == _read(self.answer, self.form)


def _read(text: str, form: Form) -> str | Decimal | None:
    text = text.lower().replace("\u2212", "-").strip()
    text = (fenced[1] if (fenced := _FENCE.fullmatch(text)) else text).strip(_WRAPPING)
    text = text[lead.end() :] if (lead := _LEAD_IN.match(text)) else text
    text = text.removesuffix(".").strip(_WRAPPING)
    text = boxed[1] if (boxed := _BOX.fullmatch(text)) else text
    if _HEX.fullmatch(text):
        return text if form == "bytes" else Decimal(int(text, 16))
    return Decimal(_GROUPS.sub("", text)) if form != "bytes" and _DECIMAL.fullmatch(text) else None


def address(random: Random) -> str:
    """Draw an address, written with its checksum."""
    return checksum(random_address(random))


def in_hex(data: bytes) -> str:
    """Write bytes as an answer has them."""
    return "0x" + data.hex()
