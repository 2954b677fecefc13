"""Compound a little capital through bad loans on Morpho, with swaps and a pull oracle's reports."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any

from chaingym.authoring.stage import Stage
from chaingym.authoring.tokens import Erc20, deal
from chaingym.networks.evm.abi import random_address
from chaingym.tasks.optimize.settlement.desk import DESK, Settlement
from chaingym.tasks.optimize.settlement.liquidation_run.loans import Loan, place_loans
from chaingym.tasks.optimize.settlement.market import Pool, draw_coins, log_uniform, place_coins

CAPITAL_USD = 100
LOANS_PER_STEP = 10
GROWTH = Fraction(110, 100)  # of the largest loan, with each step that a plan may have
LLTVS = {965: 36, 945: 28, 915: 22, 860: 9, 770: 4, 625: 1}  # in thousandths, and the percentage of loans with each
REPORTS = 16  # of each token
REPORT_ERROR = 0.025  # the most by which a report is off the market price
MARGIN = (0.0, 0.04)  # by which a loan is healthy at market prices
POOL_ERROR = 0.035  # the most by which a pool is off the market price
POOL_DEPTH = 30  # against the debt of a loan

LIQUIDATE, SWAP = 0, 1
ALL = 10**18


class LiquidationRun(Settlement):
    """`size` is the most steps that a plan may have. There are as many pools, and ten times as many loans."""

    quantity = "profit in USD"
    lower_is_better = False
    sizes = range(5, 181)
    default_size = 160
    contract = "Liquidator"
    book_types = (
        f"uint256,(address,uint256,uint256,uint256[{REPORTS}],uint256)[],"
        "(uint256,uint256,uint256,uint256,uint256,address)[],(address,uint256[2],uint256[2])[]"
    )
    request = """\
You run a liquidator's vault that has little capital and cannot borrow. Liquidate bad loans on Morpho Blue, each with \
what earlier steps brought, for the most profit.

The vault starts with the `balance` of each of `tokens`, which are stand-ins. Amounts are raw, with 6 decimals, and \
prices are in millionths of a dollar. The score is how many dollars the vault's holdings have gained at the end, at \
each token's market `price`. It must be above 0, and higher is better.

A plan is a flat list of up to `max_steps` steps, of five numbers each. Each of `loans` and each of `pools` can be \
used once. A step pays the least of its `amount`, the vault's balance and what the loan allows, which must not be 0. \
So an `amount` of 10^18 means as much as possible.
- `0, loan, amount, i, j` liquidates. The markets have a pull oracle, and you hold a series of signed price `reports` \
for each token. The step posts report `i` of the loan's `debt_token`, with price D, and report `j` of its \
`collateral_token`, with price C. A token's oracle never goes back: its index must be at least the last one posted \
for that token. The loan must then be unhealthy: `debt * D > collateral * C * lltv`, where `lltv` is scaled by 10^18. \
For each unit of the debt token paid, the vault seizes `D / C / (0.7 + 0.3 * lltv)` of the collateral. It can pay no \
more than `debt`, and seize no more than `collateral`.
- `1, pool, amount, side, 0` swaps the pool's `tokens[side]` for its other token. It is a Uniswap V2 pair with those \
`reserves` and a fee of 0.3%, and may be off the market price."""

    @cached_property
    def coins(self) -> list[Erc20]:
        """The tokens. The vault's capital is in the first."""
        return draw_coins(self.random("coins"), 4 + self.size // 4)

    @cached_property
    def reports(self) -> list[list[int]]:
        """Each token's reported prices, oldest first."""
        random = self.random("reports")
        return [
            [round(_price(coin) * (1 + random.uniform(-REPORT_ERROR, REPORT_ERROR))) for _ in range(REPORTS)]
            for coin in self.coins
        ]

    @cached_property
    def loans(self) -> list[Loan]:
        """The book. The first loan is in the vault's token, and is unhealthy and profitable at any reports."""
        random = self.random("loans")
        loans = [self._loan(random, (0, 1), CAPITAL_USD, 770, -3 * REPORT_ERROR)]
        for lltv in random.choices(list(LLTVS), list(LLTVS.values()), k=LOANS_PER_STEP * self.size - 1):
            loans.append(self._loan(random, self._pair(random), self._usd(random), lltv, random.uniform(*MARGIN)))
        return loans

    @cached_property
    def pools(self) -> list[tuple[tuple[int, int], Pool]]:
        """Each pool, after the indices of its tokens. The first trades the first loan's tokens."""
        random, pools = self.random("pools"), []
        for pair in [(0, 1), *(self._pair(random) for _ in range(self.size - 1))]:
            base, quote = (self.coins[token] for token in pair)
            error = Decimal(f"{random.uniform(-POOL_ERROR, POOL_ERROR):.4f}")
            mispriced = replace(base, usd=str(Decimal(base.usd) * (1 + error)))
            pools.append((pair, Pool(random_address(random), mispriced, quote, POOL_DEPTH * self._usd(random))))
        return pools

    def _pair(self, random: Random) -> tuple[int, int]:
        first, second = random.sample(range(len(self.coins)), 2)
        return first, second

    def _usd(self, random: Random) -> int:
        return round(log_uniform(random, CAPITAL_USD, float(2 * CAPITAL_USD * GROWTH**self.size)))

    def _loan(self, random: Random, pair: tuple[int, int], usd: int, lltv: int, margin: float) -> Loan:
        debt, collateral = (self.coins[token].for_usd(usd) for token in pair)
        collateral = round(collateral * 1000 / lltv * (1 + margin))
        return Loan(pair[0], debt, pair[1], collateral, lltv * 10**15, random_address(random))

    def _balance(self, token: int) -> int:
        return self.coins[0].for_usd(CAPITAL_USD) if token == 0 else 0

    def data(self) -> dict[str, Any]:
        tokens = [
            {"price": _price(coin), "balance": self._balance(token), "reports": self.reports[token]}
            for token, coin in enumerate(self.coins)
        ]
        loans = [loan._asdict() for loan in self.loans]
        pools = [{"tokens": pair, "reserves": pool.reserves} for pair, pool in self.pools]
        return {"max_steps": self.size, "tokens": tokens, "loans": loans, "pools": pools}

    def book(self) -> Sequence[object]:
        holdings = [
            (coin.address, _price(coin), self._balance(token), self.reports[token], 0)
            for token, coin in enumerate(self.coins)
        ]
        return self.size, holdings, self.loans, [(pool.address, pair, pool.reserves) for pair, pool in self.pools]

    def furnish(self, stage: Stage) -> None:
        place_coins(stage, self.coins)
        stage.patch(deal(self.coins[0], DESK, self._balance(0)))
        place_loans(stage, self.loans, self.coins, oracle=DESK)
        for _, pool in self.pools:
            pool.place(stage)

    def plain_plan(self) -> list[int]:
        return [LIQUIDATE, 0, ALL, 0, 0]

    def invalid_plans(self) -> Mapping[str, list[int]]:
        plain, dust, swap = self.plain_plan(), [LIQUIDATE, 0, 1000, 1, 1], [SWAP, 0, 1000, 1, 0]
        healthy = next(
            [LIQUIDATE, index, ALL, 0, 0]
            for index, loan in enumerate(self.loans)
            if loan.debt * self.reports[loan.debt_token][0] * 10**18
            < loan.collateral * self.reports[loan.collateral_token][0] * loan.lltv
        )
        other = next(index for index, loan in enumerate(self.loans) if index and loan.debt_token == 0)
        return {
            "no step": [],
            "a loan liquidated twice": dust + dust,
            "a loan that does not exist": [LIQUIDATE, len(self.loans), ALL, 0, 0],
            "a healthy loan": plain + healthy,
            "an oracle taken back": [*dust, LIQUIDATE, other, ALL, 0, 0],
            "a report that does not exist": [LIQUIDATE, 0, ALL, REPORTS, 0],
            "a pool used twice": plain + swap + swap,
            "a swap of a token that the vault lacks": swap + plain,
            "too many steps": plain + swap * self.size,
        }


def _price(coin: Erc20) -> int:
    """Return a token's market price, in millionths of a dollar."""
    return int(Fraction(coin.usd) * 10**6)


PROBLEM = LiquidationRun
