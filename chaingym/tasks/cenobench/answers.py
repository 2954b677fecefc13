"""The quiz graders."""

import json
import re
from abc import abstractmethod
from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from chaingym.tasks.cenobench.reading import answer_line, is_list_or_range, numbers, plain
from chaingym.tasks.code.spec import Strict

MAX_REPLY_CHARS = 20_000

_INTEGER = re.compile(r"0x[0-9a-f][0-9a-f_]*|-?\d[\d_]*", re.IGNORECASE)


def _integer(given: object) -> object:
    if not isinstance(given, str):
        return given
    text = re.sub("[_,]", "", given.lower())
    return int(text, 16 if text.startswith("0x") else 10)


class _Grader(Strict):
    @abstractmethod
    def accepts(self, reply: str) -> bool:
        """Return whether the reply is right."""

    def reads(self, reply: str) -> str:
        """Return the part of a reply that is graded."""
        return answer_line(reply)


class Exact(_Grader):
    """Accepts an answer that equals `expect`, apart from quotes, emphasis and spacing."""

    type: Literal["exact"]
    expect: str = Field(min_length=1)
    case_sensitive: bool = False

    def accepts(self, reply: str) -> bool:
        readings = [plain(text, self.case_sensitive) for text in (reply, answer_line(reply))]
        return plain(self.expect, self.case_sensitive) in readings


class _Searching(_Grader):
    on: Literal["answer", "reply"] = "answer"
    case_sensitive: bool = False

    @model_validator(mode="before")
    @classmethod
    def _spell_on(cls, given: dict[Any, Any]) -> dict[Any, Any]:
        """YAML reads a bare `on` as true."""
        return {"on" if key is True else key: value for key, value in given.items()}

    def reads(self, reply: str) -> str:
        return reply if self.on == "reply" else answer_line(reply)

    def _finds(self, pattern: re.Pattern[str], reply: str) -> bool:
        return bool(re.search(pattern.pattern, self.reads(reply), re.NOFLAG if self.case_sensitive else re.IGNORECASE))


class Regex(_Searching):
    """Accepts an answer in which the pattern is found."""

    type: Literal["regex"]
    pattern: re.Pattern[str]

    def accepts(self, reply: str) -> bool:
        return self._finds(self.pattern, reply)


class RegexAll(_Searching):
    """Accepts an answer in which every pattern is found."""

    type: Literal["regex_all"]
    patterns: list[re.Pattern[str]] = Field(min_length=1)

    def accepts(self, reply: str) -> bool:
        return all(self._finds(pattern, reply) for pattern in self.patterns)


class Numeric(_Grader):
    """Accepts an answer whose first number is within `tol` of `expect`, unless it starts a list or a range."""

    type: Literal["numeric"]
    expect: float = Field(allow_inf_nan=False)
    tol: float = Field(default=1e-6, ge=0)

    def accepts(self, reply: str) -> bool:
        near = any(abs(float(number) - self.expect) <= self.tol for number in numbers(reply)[:1])
        return near and not is_list_or_range(reply)


class BigInt(_Grader):
    """Accepts an answer whose only number is exactly `expect`."""

    type: Literal["bigint"]
    expect: Annotated[int, BeforeValidator(_integer), Field(strict=True)]

    def accepts(self, reply: str) -> bool:
        return set(numbers(reply)) == {self.expect}


class Json(_Grader):
    """Accepts JSON that has all that `expect` has. An expected string that starts with `~` need only be contained."""

    type: Literal["json"]
    expect: JsonValue

    def accepts(self, reply: str) -> bool:
        return any(_matches(self.expect, value) for _, value in self._found(reply))

    def reads(self, reply: str) -> str:
        """A field that is not graded may explain itself in any words."""
        for text, value in self._found(reply):
            graded = json.dumps(_graded(self.expect, value), ensure_ascii=False)
            return f"{answer_line(reply.replace(text.strip(), 'JSON'))} {graded}"
        return answer_line(reply)

    def _found(self, reply: str) -> list[tuple[str, Any]]:
        """The JSON of the last code block that has any, or else of the reply, with its value. Or nothing."""
        start, end = "[]" if isinstance(self.expect, list) else "{}"
        for text in (*reversed(re.findall(r"```(?:json)?(.*?)```", reply, re.DOTALL)), reply):
            for part in (text, text[text.find(start) : text.rfind(end) + 1], answer_line(text)):
                with suppress(ValueError, RecursionError):
                    return [(part, json.loads(part))]
        return []


def _graded(expected: JsonValue, given: Any) -> Any:
    """The strings of `given` that `_matches` reads."""
    if isinstance(expected, dict) and isinstance(given, dict):
        return [_graded(value, given.get(key)) for key, value in expected.items()]
    if isinstance(expected, list) and isinstance(given, list):
        return list(map(_graded, expected, given))
    return given if isinstance(given, str) else ""


def _matches(expected: JsonValue, given: Any) -> bool:
    match expected:
        case None | bool():
            return given is expected
        case int() | float():
            with suppress(ValueError, OverflowError):
                if isinstance(given, str):  # an integer stays exact, where a float would lose a wei
                    given = _integer(given) if _INTEGER.fullmatch(given) else float(given)
                return type(given) in (int, float) and bool(abs(expected - given) < 1e-6)
            return False
        case str() if expected.startswith("~"):
            return isinstance(given, str) and expected[1:].casefold() in given.casefold()
        case str():
            return isinstance(given, str) and plain(expected) == plain(given)
        case list():
            return isinstance(given, list) and len(given) == len(expected) and all(map(_matches, expected, given))
        case _:
            return isinstance(given, dict) and all(k in given and _matches(v, given[k]) for k, v in expected.items())


class AnyOf(_Grader):
    """Accepts an answer that one of its graders accepts."""

    type: Literal["any_of"]
    options: list["Grader"] = Field(min_length=1)

    def accepts(self, reply: str) -> bool:
        return any(option.accepts(reply) for option in self.options)

    def reads(self, reply: str) -> str:
        return next((option for option in self.options if option.accepts(reply)), self.options[0]).reads(reply)


Grader = Annotated[Exact | Regex | RegexAll | Numeric | BigInt | Json | AnyOf, Field(discriminator="type")]
AnyOf.model_rebuild()
