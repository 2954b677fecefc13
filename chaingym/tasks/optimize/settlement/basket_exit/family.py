"""Sell a fund's position to dealers in whole baskets, and square the rest in thin, shared pools, at the least loss."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import Any, NamedTuple

from chaingym.authoring.evm import account
from chaingym.authoring.stage import Stage
from chaingym.authoring.tokens import USDC, Erc20, deal
from chaingym.networks.evm.abi import random_address
from chaingym.tasks.optimize.settlement.desk import DESK, Settlement
from chaingym.tasks.optimize.settlement.market import Pool, approved, draw_coins, log_uniform, place_coins

DEALERS_PER_TOKEN = 10
USABLE_PER_TOKEN = Fraction(3, 2)  # how many dealers a plan may use
BASKET_TOKENS = 4
POPULARITY = (1, 10)  # how likely a token is to be in a basket, against the others
LOT_USD = (60_000, 150_000)
WEIGHT = (1, 4)  # of a token in a basket, against the others'
MAX_LOTS = (8, 32)
TILT = (0.4, 0.65)  # of a token's position, against what a plan's share of the dealers could take
POOL_USD = (10_000, 300_000)
TOKENS_PER_EXIT = 8  # for each pool that has USDC
CASH_USD = 1_000_000

CUSTODIAN = account("dealers' custodian")


class Dealer(NamedTuple):
    """A dealer pays its bid, in USDC, for each lot. A lot has the basket's amount of each token, named by its index."""

    max_lots: int
    bid: int
    basket: list[tuple[int, int]]


class BasketExit(Settlement):
    """`size` is the number of tokens to sell. There are ten dealers and two pools for each."""

    quantity = "shortfall in USD"
    lower_is_better = True
    sizes = range(3, 111)  # A plan of any larger size could emit more logs than a transaction may.
    default_size = 100
    contract = "BasketExit"
    book_types = (
        "(uint256,uint256,address),(address,uint256)[],(uint256,uint256,uint256[])[],(address,uint256[2],uint256[2])[]"
    )
    request = """\
You are winding up a fund. Turn its position into USDC, as near to its market value as you can.

The fund has the `balance` of each of `tokens`. Token 0 is USDC, and the others are stand-ins. Amounts are raw, with \
6 decimals. There are two ways to trade:
- Each of `dealers` buys whole lots, up to its `max_lots`. A lot is its `basket`, a list of [token, amount], and the \
`bid` for one, in USDC, is its market value. You must sell to at least one dealer, and to at most `max_dealers`.
- Each of `pools` is a thin Uniswap V2 pair at the market price, with those `tokens` and `reserves` and a fee of \
0.3%. It allows one swap, in either direction. Few pools have USDC.

The swaps run first, in your order, and each needs a balance to pay from. Then the lots are delivered, and the fund \
must have enough of each token for them. So swaps can both sell what the lots will leave, and buy what they lack. \
Any token that is left at the end is written off. The score is `market_value`, which is in raw USDC, less the \
fund's USDC at the end, in dollars. Lower is better.

A plan is a flat list. It has the number of lots for each dealer, in order, and then three numbers for each swap: \
`pool, side, amount`, which pays that amount of the pool's `tokens[side]`."""

    @cached_property
    def coins(self) -> list[Erc20]:
        """USDC, and then the tokens to sell."""
        return [USDC, *draw_coins(self.random("coins"), self.size)]

    @property
    def max_dealers(self) -> int:
        """How many dealers a plan may use."""
        return int(USABLE_PER_TOKEN * self.size)

    @cached_property
    def dealers(self) -> list[Dealer]:
        """The dealers. Each token is in some dealer's basket."""
        random, dealers = self.random("dealers"), []
        popularity = [log_uniform(random, *POPULARITY) for _ in range(self.size)]
        for index in range(DEALERS_PER_TOKEN * self.size):
            tokens = {1 + index % self.size}
            while len(tokens) < min(BASKET_TOKENS, self.size):
                tokens.update(random.choices(range(1, self.size + 1), popularity))
            weights = {token: log_uniform(random, *WEIGHT) for token in sorted(tokens)}
            usd = log_uniform(random, *LOT_USD) / sum(weights.values())
            basket = [(token, self.coins[token].for_usd(round(usd * weight))) for token, weight in weights.items()]
            dealers.append(Dealer(round(log_uniform(random, *MAX_LOTS)), int(self._value(basket)), basket))
        return dealers

    @cached_property
    def balances(self) -> list[int]:
        """The fund's amount of each token. It is drawn with no solution in mind."""
        random, wanted = self.random("balances"), [0] * len(self.coins)
        for dealer in self.dealers:
            for token, amount in dealer.basket:
                wanted[token] += dealer.max_lots * amount
        share = self.max_dealers / len(self.dealers)
        return [USDC.for_usd(CASH_USD), *(round(amount * share * random.uniform(*TILT)) for amount in wanted[1:])]

    @cached_property
    def pools(self) -> list[tuple[tuple[int, int], Pool]]:
        """Each pool, after the indices of its tokens. The first `size` of them link every token to USDC."""
        random, exits = self.random("pools"), 1 + self.size // TOKENS_PER_EXIT
        pairs = [(token, 0 if token <= exits else random.randrange(1, token)) for token in range(1, self.size + 1)]
        for _ in range(self.size):
            first, second = random.sample(range(1, self.size + 1), 2)
            pairs.append((first, second))
        pools = []
        for base, quote in pairs:
            depth = round(log_uniform(random, *POOL_USD))
            pools.append(((base, quote), Pool(random_address(random), self.coins[base], self.coins[quote], depth)))
        return pools

    @property
    def market_value(self) -> int:
        """The value of all that the fund has, in raw USDC."""
        return ceil(self._value(list(enumerate(self.balances))))

    def _value(self, amounts: Sequence[tuple[int, int]]) -> Fraction:
        return sum((amount * Fraction(self.coins[token].usd) for token, amount in amounts), Fraction(0))

    def data(self) -> dict[str, Any]:
        tokens = zip(self.coins, self.balances, strict=True)
        return {
            "market_value": self.market_value,
            "max_dealers": self.max_dealers,
            "tokens": [{"price_usd": float(coin.usd), "balance": balance} for coin, balance in tokens],
            "dealers": [dealer._asdict() for dealer in self.dealers],
            "pools": [{"tokens": pair, "reserves": pool.reserves} for pair, pool in self.pools],
        }

    def book(self) -> Sequence[object]:
        return (
            (self.market_value, self.max_dealers, CUSTODIAN),
            [(coin.address, balance) for coin, balance in zip(self.coins, self.balances, strict=True)],
            [(lots, bid, [256 * amount + token for token, amount in basket]) for lots, bid, basket in self.dealers],
            [(pool.address, pair, pool.reserves) for pair, pool in self.pools],
        )

    def furnish(self, stage: Stage) -> None:
        place_coins(stage, self.coins[1:])
        for coin, balance in zip(self.coins, self.balances, strict=True):
            stage.patch(deal(coin, DESK, balance))
        for _, pool in self.pools:
            pool.place(stage)
        stage.patch(deal(USDC, CUSTODIAN, sum(dealer.max_lots * dealer.bid for dealer in self.dealers)))
        stage.patch(approved(USDC, CUSTODIAN, DESK))

    def plain_plan(self) -> list[int]:
        return [1] + [0] * (len(self.dealers) - 1)

    def invalid_plans(self) -> Mapping[str, list[int]]:
        plain, count = self.plain_plan(), len(self.dealers)
        return {
            "no lot": [0] * count,
            "a dealer left out": plain[:-1],
            "more lots than a dealer takes": [self.dealers[0].max_lots + 1, *plain[1:]],
            "too many dealers": [int(index <= self.max_dealers) for index in range(count)],
            "a lot whose token was swapped away": [*plain, 0, 0, self.balances[1]],
            "a swap that the fund cannot afford": [*plain, 0, 1, self.balances[0] + 1],
            "a pool used twice": [*plain, 0, 0, 1000, 0, 0, 1000],
            "a pool that does not exist": [*plain, len(self.pools), 0, 1000],
        }


PROBLEM = BasketExit
