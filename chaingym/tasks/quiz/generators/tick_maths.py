"""Uniswap V3's prices and ticks, in pools whose token order and decimals are against intuition."""

from decimal import ROUND_FLOOR, Context, Decimal
from math import isqrt
from random import Random

from chaingym.networks.evm.abi.scalars import whole_tokens
from chaingym.tasks.quiz.question import Question

DIFFICULTY = "hard"

_PRECISE = Context(prec=60)
# The quoted token, the quoting one, the range of the price, whether the quoted one is token0, and their decimals.
_POOLS = (
    ("WETH", "USDC", (1000, 6000), False, 18, 6),
    ("WETH", "USDT", (1000, 6000), True, 18, 6),
    ("WBTC", "USDC", (30_000, 150_000), True, 8, 6),
    ("WETH", "DAI", (1000, 6000), False, 18, 18),
)


def _price(random: Random) -> tuple[str, int, int]:
    """A price in words, and the pool's own: raw token1 for raw token0, as a fraction."""
    base, quote, span, first, base_decimals, quote_decimals = random.choice(_POOLS)
    cents = random.randrange(span[0] * 100, span[1] * 100)
    fraction = cents * 10**quote_decimals, 100 * 10**base_decimals
    text = f"a price of {whole_tokens(cents, 2)} {quote} per {base}, in a Uniswap V3 pool of those tokens on Ethereum"
    return text, *(fraction if first else fraction[::-1])


def _tick(top: int, bottom: int) -> int:
    ticks = _PRECISE.divide(_PRECISE.ln(_PRECISE.divide(top, bottom)), _PRECISE.ln(Decimal("1.0001")))
    return int(ticks.to_integral_value(ROUND_FLOOR))


def _tick_command(top: int, bottom: int, spacing: int) -> str:
    tick = f"floor(log({top} / {bottom}) / log1p(1e-4))"
    return f"python -c 'from math import *; print({tick} // {spacing} * {spacing})'"


def tick(random: Random) -> Question:
    """Ask for the tick of a price."""
    text, top, bottom = _price(random)
    mistakes = {"the tokens are swapped": _tick(bottom, top), "it is rounded up": _tick(top, bottom) + 1}
    return Question(
        f"What is the current tick at {text}?",
        "number",
        str(_tick(top, bottom)),
        _tick_command(top, bottom, 1),
        mistakes,
    )


def usable_tick(random: Random) -> Question:
    """Ask for a tick that a pool's spacing allows."""
    text, top, bottom = _price(random)
    fee, spacing = random.choice([("0.05%", 10), ("0.3%", 60), ("1%", 200)])
    answer = _tick(top, bottom) // spacing * spacing
    question = f"Take {text}, with a fee of {fee}. Which usable tick is nearest at or below the current one?"
    mistakes = {"it is rounded up": answer + spacing, "the spacing is ignored": _tick(top, bottom)}
    return Question(question, "number", str(answer), _tick_command(top, bottom, spacing), mistakes)


def sqrt_price(random: Random) -> Question:
    """Ask for a price as `sqrtPriceX96`."""
    text, top, bottom = _price(random)
    answer = isqrt((top << 192) // bottom)
    mistakes = {"the tokens are swapped": isqrt((bottom << 192) // top), "a float is used": int(float(answer))}
    root = f"(Decimal({top}) / {bottom}).sqrt()"
    command = f"python -c 'from decimal import *; getcontext().prec = 90; print(int({root} * 2**96))'"
    return Question(f"What is sqrtPriceX96, rounded down, at {text}?", "number", str(answer), command, mistakes)


KINDS = (tick, usable_tick, sqrt_price)
