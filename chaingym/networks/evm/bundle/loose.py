"""Lists of objects in free text, written as models write JSON: any quotes, comments, bare keys, trailing commas."""

import io
import json
import re
from collections.abc import Iterator
from typing import NamedTuple

_SPACE = r"[\s\ufeff\u200b]"
_COMMENT = r"(?://|#)[^\n]{0,200}+\n|/\*[^*]{0,200}+\*/"
# Bounded, so that a text of many brackets takes linear time.
_START = re.compile(rf"\[{_SPACE}*+(?:(?:{_COMMENT}|(?:null|None)?,){_SPACE}*+){{0,5}}+\{{")
_TOKEN = re.compile(
    rf"""(?P<skip>{_SPACE}+|(?://|\#)[^\n]*|/\*(?s:.*?)(?:\*/|\Z))
    |(?P<text>"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|\u201c[^\u201c\u201d\n]*+\u201d|\u2018[^\u2018\u2019\n]*+\u2019)
    |(?P<word>[\w.+-]+)
    |(?P<mark>[][{{}}:,])
    |(?P<other>.)""",
    re.VERBOSE,
)
_CONSTANTS = {"null": "null", "none": "null", "true": "true", "false": "false"}


class Found(NamedTuple):
    """One list of objects that was found in a text."""

    keys: set[str]  # of the list's own objects
    json: str  # strict JSON, with each number as a string so that it stays exact
    fault: str | None = None  # why the list does not end


def find_lists(text: str) -> Iterator[Found]:
    """Yield each outermost list of objects in `text`."""
    text, position = io.StringIO(text, newline=None).read(), 0  # any line end closes a comment
    while start := _START.search(text, position):
        found, position = _scan(text, start.start())
        yield found


def _scan(text: str, position: int) -> tuple[Found, int]:
    parts: list[str] = []
    keys: set[str] = set()
    depth = 0
    for match in _TOKEN.finditer(text, position):
        token = match[0]
        if match.lastgroup == "other":
            return Found(keys, "", f"it has a stray {token!a}"), match.end()
        if match.lastgroup == "text":
            parts.append(json.dumps(token[1:-1]))
        elif match.lastgroup == "word":
            parts.append(_CONSTANTS.get(token.lower()) or json.dumps(token))
        elif match.lastgroup == "mark":
            if token == ":" and depth == 2:
                keys.add(parts[-1].strip('"'))
            if token in "]}" and parts[-1] == ",":
                parts.pop()
            parts.append(token)
            depth += (token in "[{") - (token in "]}")
            if not depth:
                return Found(keys, " ".join(parts)), match.end()
    return Found(keys, "", "it is not closed"), len(text)
