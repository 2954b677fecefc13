"""Finding the answer in a reply, as models write one."""

import re
from decimal import Decimal
from unicodedata import normalize

NEGATION = re.compile(
    r"(?<![\w-])(not|never|cannot|neither|nor|wrong|incorrect|no longer|instead of|rather than"
    r"|(is|are|was|were|do|does|wo|ca)n['\u2019]?t)(?![\w-])|!=|≠",
    re.IGNORECASE,
)
HEDGE = re.compile(r"(?<![\w-])(or|either|maybe|might|perhaps|possibly|probably)(?![\w-])|\?", re.IGNORECASE)

_FENCE = re.compile(r"^[ \t]*```\w*[ \t\r]*$", re.MULTILINE)
_LABEL = r"answer[* \t]*[:=][*\s]*(.+)"
_LEAD_IN = re.compile(r"\A\**(?:the )?(?:final )?answer is\b:?", re.IGNORECASE)
_POWER = re.compile(r"(?:(?<=\d) ?([x\u00d7*]) ?|(?<![\w.]))10(?:\^|\*\*)(?=[+-]?\d)")
# Never the digits of a name, as in uint256 or ERC-20.
_NUMBER = re.compile(
    r"(?<![\w.])(?<![a-z]-)(?:0x[0-9a-f][0-9a-f_]*"
    r"|-?\$?(?:\d[\d_]*(?:,\d{3}(?!\d))*(?:\.\d+)?|\.\d+)(?:e[+-]?\d{1,9})?)",
    re.IGNORECASE | re.ASCII,
)
_JOINT = re.compile(r"\s*(?:[,;/\u2013-]|to|and|vs\.?)\s*", re.IGNORECASE)


def _labelled(reply: str) -> list[str]:
    text, flags = _FENCE.sub("", reply), re.IGNORECASE | re.MULTILINE
    return re.findall(rf"^[*#> \t]*(?:final )?{_LABEL}", text, flags) or re.findall(_LABEL, text, flags)


def answer_line(reply: str) -> str:
    """Return the last line that starts with "Answer:", or else the last that has it, or else the last line."""
    last = _FENCE.sub("", reply).strip().rpartition("\n")[2].strip()
    return (_labelled(reply) or [_LEAD_IN.sub("", last)])[-1].strip().strip("*").strip()


def plain(text: str, case_sensitive: bool = False) -> str:
    """Return the text without the quotes, emphasis, spacing and full stop that do not change an answer."""
    text = " ".join(normalize("NFC", text).strip().strip("`*").split())
    text = text.rstrip(". ").strip("\"'*`\u2018\u2019\u201c\u201d").strip()
    return text if case_sensitive else text.casefold()


def numbers(reply: str) -> list[Decimal]:
    """Return the numbers of the answer line. If it has none and no label, return the reply's last number."""
    found = _NUMBER.findall(_as_code(answer_line(reply)))
    if not found and not _labelled(reply):
        found = _NUMBER.findall(_as_code(reply))[-1:]
    texts = (re.sub("[$,_]", "", text.lower()) for text in found)
    return [Decimal(int(text, 16) if text.startswith("0x") else text) for text in texts]


def is_list_or_range(reply: str) -> bool:
    """Whether only a comma, a dash or the like parts the answer's first number from a second."""
    between = _NUMBER.split(_as_code(answer_line(reply)), 2)
    return len(between) == 3 and bool(_JOINT.fullmatch(between[1]))


def _as_code(text: str) -> str:
    return _POWER.sub(lambda power: "e" if power[1] else "1e", text.replace("\u2212", "-"))
