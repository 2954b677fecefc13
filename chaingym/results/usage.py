"""What an agent used and said in one episode, by its own harness's account."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, JsonValue, NonNegativeFloat, NonNegativeInt

from chaingym.results.files import Model
from chaingym.results.values import Text, storable


class Tokens(Model):
    """How many tokens a model read and wrote."""

    input: NonNegativeInt = 0  # all of it, whether cached or not
    output: NonNegativeInt = 0  # all of it, reasoning included
    cache_read: NonNegativeInt = 0  # part of `input`
    cache_write: NonNegativeInt = 0  # part of `input`
    reasoning: NonNegativeInt = 0  # part of `output`

    def __add__(self, other: Self) -> Self:
        return type(self)(**{name: count + getattr(other, name) for name, count in self})


class ToolCall(Model):
    """A call in a transcript, and its result."""

    id: Text
    name: Text
    arguments: Annotated[JsonValue, BeforeValidator(storable)] = None  # as text, if the model's JSON was malformed
    result: Text | None = None


class Message(Model):
    """One step of a transcript. Only the agent's own has reasoning, calls or tokens."""

    source: Literal["system", "user", "agent"]
    text: Text = ""
    reasoning: Text | None = None
    calls: tuple[ToolCall, ...] = ()
    tokens: Tokens | None = None


class Usage(Model):
    """What an agent used and said in one episode. None means unknown, which is never the same as 0."""

    tokens: Tokens | None = None
    cost_usd: NonNegativeFloat | None = None  # as the harness or the endpoint measured it
    model: Text | None = None  # as reported
    effort: Text | None = None  # as reported
    transcript: tuple[Message, ...] = ()


class Prices(Model):
    """Dollars for a million tokens. Cached input costs what other input does, unless it has a price of its own."""

    input: NonNegativeFloat
    output: NonNegativeFloat
    cache_read: NonNegativeFloat | None = None
    cache_write: NonNegativeFloat | None = None

    def of(self, tokens: Tokens) -> float:
        """Return what these tokens cost, in dollars."""
        cached = ((tokens.cache_read, self.cache_read), (tokens.cache_write, self.cache_write))
        fresh = max(0, tokens.input - tokens.cache_read - tokens.cache_write)
        total = fresh * self.input + tokens.output * self.output
        return (total + sum(count * (self.input if price is None else price) for count, price in cached)) / 1e6


CostSource = Literal["measured", "priced"]


def cost_of(usage: Usage | None, prices: Prices | None) -> tuple[float, CostSource] | tuple[None, None]:
    """Return an episode's cost and its source. A measured cost is preferred to one that is worked out from prices."""
    if usage and usage.cost_usd is not None:
        return usage.cost_usd, "measured"
    if usage and usage.tokens and prices:
        return prices.of(usage.tokens), "priced"
    return None, None
