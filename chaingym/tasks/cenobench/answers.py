"""The quiz graders."""

import json
import re
from contextlib import suppress
from typing import Annotated, Any, Literal
from unicodedata import normalize

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from chaingym.tasks.code.spec import Strict

MAX_REPLY_CHARS = 20_000

NEGATION = re.compile(
    r"(?<![\w-])(not|never|cannot|neither|nor|wrong|incorrect|no longer|instead of|rather than"
    r"|(is|are|was|were|do|does|wo|ca)n['\u2019]?t)(?![\w-])|!=|≠",
    re.IGNORECASE,
)
HEDGE = re.compile(r"(?<![\w-])(or|either|maybe|perhaps|possibly|probably)(?![\w-])|\?", re.IGNORECASE)
_LABELS = (r"^[*#> \t]*answer[ \t]*[:=]\s*(.+)", r"answer\s*[:=]\s*(.+)")
_NUMBER = re.compile(r"-?\$?\d[\d,]*\.?\d*(?:e[+-]?\d+)?", re.IGNORECASE)
_INTEGER = re.compile(r"0x[0-9a-f][0-9a-f_]*|(?:(?<![\w-])-)?\d[\d_,]*", re.IGNORECASE)


def answer_line(reply: str) -> str:
    """The last line that starts with "Answer:", else the first that has it, else the last line."""
    leading, anywhere = (re.findall(label, reply, re.IGNORECASE | re.MULTILINE) for label in _LABELS)
    labelled: list[str] = leading[-1:] or anywhere
    return labelled[0].strip().strip("*").strip() if labelled else _last_line(reply)


def _last_line(reply: str) -> str:
    return reply.strip().rpartition("\n")[2].strip()


def _plain(text: str, case_sensitive: bool = False) -> str:
    text = " ".join(normalize("NFC", text).strip().strip("`*").split()).rstrip(". ").strip("\"'*`").strip()
    return text if case_sensitive else text.casefold()


def _integer(given: object) -> object:
    if not isinstance(given, str):
        return given
    text = re.sub("[_,]", "", given.lower())
    return int(text, 16 if text.startswith("0x") else 10)


class Exact(Strict):
    type: Literal["exact"]
    expect: str = Field(min_length=1)
    case_sensitive: bool = False

    def accepts(self, reply: str) -> bool:
        readings = [_plain(text, self.case_sensitive) for text in (reply, _last_line(reply), answer_line(reply))]
        return _plain(self.expect, self.case_sensitive) in readings


class _Searching(Strict):
    on: Literal["answer", "reply"] = "answer"
    case_sensitive: bool = False

    @model_validator(mode="before")
    @classmethod
    def _spell_on(cls, given: dict[Any, Any]) -> dict[Any, Any]:
        """YAML reads a bare `on` as true."""
        return {"on" if key is True else key: value for key, value in given.items()}

    def _finds(self, pattern: re.Pattern[str], reply: str) -> bool:
        text = reply if self.on == "reply" else answer_line(reply)
        return bool(re.search(pattern.pattern, text, re.NOFLAG if self.case_sensitive else re.IGNORECASE))


class Regex(_Searching):
    type: Literal["regex"]
    pattern: re.Pattern[str]

    def accepts(self, reply: str) -> bool:
        return self._finds(self.pattern, reply)


class RegexAll(_Searching):
    type: Literal["regex_all"]
    patterns: list[re.Pattern[str]] = Field(min_length=1)

    def accepts(self, reply: str) -> bool:
        return all(self._finds(pattern, reply) for pattern in self.patterns)


class Numeric(Strict):
    type: Literal["numeric"]
    expect: float = Field(allow_inf_nan=False)
    tol: float = Field(default=1e-6, ge=0)

    def accepts(self, reply: str) -> bool:
        found = _NUMBER.findall(answer_line(reply))[:1] or _NUMBER.findall(reply)[-1:]
        return any(abs(float(re.sub("[$,]", "", text)) - self.expect) <= self.tol for text in found)


class BigInt(Strict):
    type: Literal["bigint"]
    expect: Annotated[int, BeforeValidator(_integer), Field(strict=True)]

    def accepts(self, reply: str) -> bool:
        found = _INTEGER.findall(answer_line(reply)) or _INTEGER.findall(reply)[-1:]
        with suppress(ValueError):  # more digits than Python reads
            return set(map(_integer, found)) == {self.expect}
        return False


class Json(Strict):
    type: Literal["json"]
    expect: JsonValue

    def accepts(self, reply: str) -> bool:
        for text in (*re.findall(r"```(?:json)?(.*?)```", reply, re.DOTALL)[-1:], reply):
            for part in (text, *(text[text.find(start) : text.rfind(end) + 1] for start, end in ("{}", "[]"))):
                with suppress(ValueError, RecursionError):
                    return _matches(self.expect, json.loads(part))
        return False


def _matches(expected: JsonValue, given: Any) -> bool:
    match expected:
        case None | bool():
            return given is expected
        case int() | float():
            with suppress(ValueError, OverflowError):
                if isinstance(given, str):  # an integer stays exact, where a float would lose a wei
                    given = _integer(given) if _INTEGER.fullmatch(given) and "," not in given else float(given)
                return type(given) in (int, float) and bool(abs(expected - given) < 1e-6)
            return False
        case str() if expected.startswith("~"):
            return isinstance(given, str) and expected[1:].casefold() in given.casefold()
        case str():
            return isinstance(given, str) and _plain(expected) == _plain(given)
        case list():
            return isinstance(given, list) and len(given) == len(expected) and all(map(_matches, expected, given))
        case _:
            return isinstance(given, dict) and all(k in given and _matches(v, given[k]) for k, v in expected.items())


class AnyOf(Strict):
    type: Literal["any_of"]
    options: list["Grader"] = Field(min_length=1)

    def accepts(self, reply: str) -> bool:
        return any(option.accepts(reply) for option in self.options)


Grader = Annotated[Exact | Regex | RegexAll | Numeric | BigInt | Json | AnyOf, Field(discriminator="type")]
AnyOf.model_rebuild()
