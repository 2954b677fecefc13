"""Amounts across tokens and feeds whose decimals differ."""

from random import Random

from chaingym.networks.evm.abi import word
from chaingym.networks.evm.abi.scalars import whole_tokens
from chaingym.tasks.quiz.question import Question

DIFFICULTY = "easy"

_TOKENS = (("USDC", 6), ("USDT", 6), ("WBTC", 8), ("DAI", 18), ("WETH", 18))


def to_raw(random: Random) -> Question:
    """Ask for an amount in a token's smallest unit."""
    symbol, decimals = random.choice(_TOKENS)
    raw = random.randrange(10**decimals, 10 ** (decimals + 5))
    whole = whole_tokens(raw, decimals)
    mistakes = {"the decimals are wrong": raw * 10**12, "a float is used": int(float(whole) * float(10**decimals))}
    text = f"What amount does `transfer` take to send {whole} {symbol} on Ethereum?"
    return Question(text, "number", str(raw), f"cast parse-units {whole} {decimals}", mistakes)


def to_whole(random: Random) -> Question:
    """Ask for an amount in whole tokens."""
    symbol, decimals = random.choice(_TOKENS)
    raw = random.randrange(1, 10 ** random.randint(3, 24))
    text = f"{symbol}'s `balanceOf` on Ethereum returns {word(raw)}. How many {symbol} is that?"
    mistakes = {"the decimals are wrong": whole_tokens(raw, decimals + 2), "it is left raw": raw}
    return Question(text, "number", whole_tokens(raw, decimals), f"cast format-units {raw} {decimals}", mistakes)


def by_feeds(random: Random) -> Question:
    """Ask for a conversion between two tokens by their price feeds."""
    (sold, sold_decimals), (bought, decimals) = random.sample(_TOKENS[1:4], 2)
    raw = random.randrange(10**sold_decimals, 10 ** (sold_decimals + 3))
    price = {
        symbol: random.randrange(99 * 10**6, 101 * 10**6) * (10**5 if symbol == "WBTC" else 1)
        for symbol in (sold, bought)
    }
    value, per = raw * price[sold] * 10**decimals, price[bought] * 10**sold_decimals
    text = (
        f"Dollar feeds with 8 decimals answer {price[sold]} for {sold} and {price[bought]} for {bought}. What raw "
        f"amount of {bought} on Ethereum is worth the raw amount {raw} of {sold}? Round up, and only at the end."
    )
    exact = f"F({raw}, 10**{sold_decimals}) * F({price[sold]}, {price[bought]}) * 10**{decimals}"
    command = f"python -c 'from fractions import Fraction as F; print(({exact}).__ceil__())'"
    mistakes = {"it is rounded down": value // per, "decimals are ignored": -(-raw * price[sold] // price[bought])}
    return Question(text, "number", str(-(-value // per)), command, mistakes)


KINDS = (to_raw, to_whole, by_feeds)
