"""Sell a fund's indivisible baskets to dealers, and what they leave through thin, shared pools, at the least loss."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from chaingym.authoring.stage import Stage
from chaingym.authoring.tokens import BNB, DAI, PEPE, SHIB, USDC, USDT, WBTC, WETH, Erc20, deal
from chaingym.networks.evm.abi import random_address
from chaingym.tasks.optimize.settlement.desk import DESK, Settlement
from chaingym.tasks.optimize.settlement.market import POOL, Pool, approved, log_uniform

TOKENS = (WBTC, PEPE, SHIB, BNB, DAI, USDT, WETH)
LOTS_PER_DEALER = 24
HOLDING_USD = (1_000, 20_000)  # of one token in one lot
APPETITE = (85, 115)  # a dealer's limit in a token, against the others'
SPREAD = Fraction(1, 10_000)
POOL_USD_PER_DEALER = (1_000, 3_000)


class Dealer(NamedTuple):
    """A dealer takes up to its limit of each token. Its bid is the USDC that it pays for the whole limit."""

    account: str
    limits: list[int]
    bids: list[int]


class BasketExit(Settlement):
    """`size` is the number of dealers. There are 24 lots for each."""

    quantity = "shortfall in USD"
    lower_is_better = True
    sizes = range(2, 41)
    default_size = 24
    contract = "BasketExit"
    book_types = f"uint256,{POOL}[],(address,uint256[7],uint256[7])[],uint256[7][]"
    request = """\
You are winding up a fund. Sell all of its position for USDC, as near to its market value as you can.

Each of `lots` is a basket, with a raw amount of each of `tokens`, and must go whole to one of `dealers`. Of all \
that it is offered, a dealer takes at most `limits[token]` of each token, and pays `bids[token] * taken / \
limits[token]` of raw USDC. What the dealers do not take is added up, and sold in thin Uniswap V2 pools, whose fee \
is 0.3%. Each token is sold for WETH in its own pool. Then all the WETH, with what the dealers left of it, is sold \
for USDC in WETH's pool. A token's `reserve` and `quote_reserve` are those of its pool. The score is \
`market_value`, which is in raw USDC, less all the USDC received, in dollars. Lower is better.

A plan gives the index of each lot's dealer, in the order of `lots`."""

    @cached_property
    def lots(self) -> list[list[int]]:
        """Each lot's amount of each token."""
        random = self.random("lots")
        count = LOTS_PER_DEALER * self.size
        return [[token.for_usd(round(log_uniform(random, *HOLDING_USD))) for token in TOKENS] for _ in range(count)]

    @cached_property
    def position(self) -> dict[Erc20, int]:
        """The fund's amount of each token."""
        return {token: sum(lot[index] for lot in self.lots) for index, token in enumerate(TOKENS)}

    @cached_property
    def dealers(self) -> list[Dealer]:
        """The dealers, whose limits add up to the position."""
        random = self.random("dealers")
        dealers = [Dealer(random_address(random), [], []) for _ in range(self.size)]
        for token, held in self.position.items():
            appetites = [random.randint(*APPETITE) for _ in dealers]
            for dealer, appetite in zip(dealers, appetites, strict=True):
                limit = held * appetite // sum(appetites)
                dealer.limits.append(limit)
                dealer.bids.append(int(_in_usdc(token, limit) * (1 - SPREAD)))
        return dealers

    @cached_property
    def pools(self) -> list[Pool]:
        """Each token's pool. All that is sold passes through the last, which is deeper."""
        random = self.random("pools")
        depths = [self.size * random.randint(*POOL_USD_PER_DEALER) for _ in TOKENS]
        own = [
            Pool(random_address(random), token, WETH, depth) for token, depth in zip(TOKENS[:-1], depths, strict=False)
        ]
        return [*own, Pool(random_address(random), WETH, USDC, 4 * depths[-1])]

    @property
    def market_value(self) -> int:
        """The position's value, in raw USDC."""
        return int(sum(_in_usdc(token, held) for token, held in self.position.items()))

    def data(self) -> dict[str, Any]:
        tokens = [
            {"symbol": token.symbol, "decimals": token.decimals, "price_usd": float(token.usd)}
            | {"reserve": pool.reserves[0], "quote_reserve": pool.reserves[1]}
            for token, pool in zip(TOKENS, self.pools, strict=True)
        ]
        dealers = [dealer._asdict() for dealer in self.dealers]
        return {"market_value": self.market_value, "tokens": tokens, "dealers": dealers, "lots": self.lots}

    def book(self) -> Sequence[object]:
        return self.market_value, [pool.entry for pool in self.pools], self.dealers, self.lots

    def furnish(self, stage: Stage) -> None:
        for pool in self.pools:
            pool.place(stage)
            stage.patch(deal(pool.base, DESK, self.position[pool.base]))
        for dealer in self.dealers:
            stage.patch(deal(USDC, dealer.account, sum(dealer.bids)))
            stage.patch(approved(USDC, dealer.account, DESK))

    def plain_plan(self) -> list[int]:
        return [lot % self.size for lot in range(len(self.lots))]

    def invalid_plans(self) -> Mapping[str, list[int]]:
        plain = self.plain_plan()
        return {"no lot": [], "a lot left unsold": plain[:-1], "a dealer that does not exist": [self.size, *plain[1:]]}


def _in_usdc(token: Erc20, amount: int) -> Fraction:
    """Return the market value of an amount, in raw USDC."""
    return amount * Fraction(token.usd) * Fraction(10) ** (USDC.decimals - token.decimals)


PROBLEM = BasketExit
