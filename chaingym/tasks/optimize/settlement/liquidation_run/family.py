"""Liquidate bad loans on Morpho with little capital, each with what earlier ones seized, for the most profit."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import permutations
from typing import Any, NamedTuple

from chaingym.authoring.evm import BASE_TIMESTAMP, ZERO_ADDRESS, encode, keccak
from chaingym.authoring.stage import Stage
from chaingym.authoring.tokens import Erc20, deal
from chaingym.networks.evm.abi import random_address
from chaingym.protocols.morpho.deployment import MORPHO, PARAMS, PRICE_SCALE
from chaingym.tasks.optimize.settlement.desk import DESK, Settlement
from chaingym.tasks.optimize.settlement.market import draw_coins, log_uniform, place_coins, stored

CAPITAL_USD = 1_000
LOANS_PER_STEP = 10
SMALLEST_LOAN_USD = 300
GROWTH = Fraction(105, 100)  # of the largest loan, with each liquidation that a plan may have
LLTVS = (965, 945, 915, 860, 770, 625)  # in thousandths

_WAD = 10**18
_SHARES_PER_ASSET = 10**6
_POSITIONS_SLOT, _MARKETS_SLOT, _PARAMS_SLOT = 2, 3, 8


class Market(NamedTuple):
    """A market of Morpho Blue that charges no interest, and whose oracle is a stand-in with a fixed price."""

    loan: Erc20
    collateral: Erc20
    oracle: str
    lltv: int

    @property
    def price(self) -> int:
        """What its oracle answers."""
        return int(PRICE_SCALE * Fraction(self.collateral.usd) / Fraction(self.loan.usd))

    def seized(self, debt: int) -> int:
        """Return the collateral that Morpho gives for repaying a debt."""
        incentive = _WAD * _WAD // (_WAD - 3 * (_WAD - self.lltv) // 10)
        return debt * incentive // _WAD * PRICE_SCALE // self.price

    def place(self, stage: Stage, loans: Sequence["Loan"]) -> None:
        """Write it into Morpho's storage with its loans, which have borrowed all that was supplied."""
        addresses = (self.loan.address, self.collateral.address, self.oracle, ZERO_ADDRESS)
        id = keccak(encode(PARAMS, (*addresses, self.lltv)))
        borrowed = sum(loan.debt for loan in loans)
        totals = borrowed | borrowed * _SHARES_PER_ASSET << 128
        slots = dict(enumerate([totals, totals, BASE_TIMESTAMP], _entry(_MARKETS_SLOT, id)))
        slots |= enumerate([*(int(address, 16) for address in addresses), self.lltv], _entry(_PARAMS_SLOT, id))
        for loan in loans:
            position = _entry(_entry(_POSITIONS_SLOT, id), bytes.fromhex(loan.borrower[2:]))
            slots[position + 1] = loan.debt * _SHARES_PER_ASSET | loan.collateral << 128
        stage.patch(stored(MORPHO, slots))
        stage.patch({self.oracle: {"code": f"0x7f{self.price:064x}5f5260205ff3"}})  # It returns the price.


class Loan(NamedTuple):
    """A loan that can be liquidated. A token is named by its index."""

    debt_token: int
    debt: int
    collateral_token: int
    seized: int
    borrower: str

    @property
    def collateral(self) -> int:
        """It covers the liquidation, but is too little for the loan to be healthy."""
        return self.seized * 101 // 100


class LiquidationRun(Settlement):
    """`size` is the most liquidations that a plan may have. There are ten times as many loans."""

    quantity = "profit in USD"
    lower_is_better = False
    sizes = range(5, 181)
    default_size = 150
    contract = "Liquidator"
    book_types = "uint256,(address,uint256,uint256)[],(uint256,uint256,uint256,uint256,address,address,uint256)[]"
    request = """\
You run a liquidator's vault that has little capital. Liquidate bad loans on Morpho Blue for the most profit.

The vault starts with the `balance` of each of `tokens`, which are stand-ins with fixed prices. To liquidate one of \
`loans`, it repays the whole `debt` in `debt_token`, and then gets `seized` of `collateral_token`, which is worth \
more. It must already hold what it repays: it cannot swap or borrow. Amounts are raw, with 6 decimals. Each loan \
can be liquidated once, and a plan may have from 1 to `max_liquidations` of them. The score is how many dollars the \
vault's holdings have gained at the end, at each token's `price_cents`. Higher is better.

A plan lists the indices of the loans to liquidate, in order."""

    @cached_property
    def coins(self) -> list[Erc20]:
        """The tokens. The vault's capital is in the first."""
        return draw_coins(self.random("coins"), 3 + self.size // 8)

    @cached_property
    def markets(self) -> dict[tuple[int, int], Market]:
        """The markets, by the indices of the loan token and the collateral."""
        random, coins = self.random("markets"), self.coins
        return {
            (loan, collateral): Market(
                coins[loan], coins[collateral], random_address(random), random.choice(LLTVS) * 10**15
            )
            for loan, collateral in permutations(range(len(coins)), 2)
        }

    @cached_property
    def loans(self) -> list[Loan]:
        """The book. The vault can afford the first loan."""
        random, pairs = self.random("loans"), list(self.markets)
        largest = float(CAPITAL_USD * GROWTH**self.size)
        drawn = [(pairs[0], random.uniform(0.8, 1) * CAPITAL_USD)]
        for _ in range(LOANS_PER_STEP * self.size - 1):
            drawn.append((random.choice(pairs), log_uniform(random, SMALLEST_LOAN_USD, largest)))
        loans = []
        for pair, usd in drawn:
            market = self.markets[pair]
            debt = market.loan.for_usd(round(usd))
            loans.append(Loan(pair[0], debt, pair[1], market.seized(debt), random_address(random)))
        return loans

    def _holdings(self) -> list[tuple[str, int, int]]:
        """Each token's address, its price in cents, and the vault's balance of it."""
        balances = [self.coins[0].for_usd(CAPITAL_USD)] + [0] * (len(self.coins) - 1)
        return [
            (coin.address, int(100 * Fraction(coin.usd)), held) for coin, held in zip(self.coins, balances, strict=True)
        ]

    def data(self) -> dict[str, Any]:
        tokens = [{"price_cents": price, "balance": balance} for _, price, balance in self._holdings()]
        return {"max_liquidations": self.size, "tokens": tokens, "loans": [loan._asdict() for loan in self.loans]}

    def book(self) -> Sequence[object]:
        loans = []
        for loan in self.loans:
            market = self.markets[loan.debt_token, loan.collateral_token]
            loans.append((*loan, market.oracle, market.lltv))
        return self.size, self._holdings(), loans

    def furnish(self, stage: Stage) -> None:
        place_coins(stage, self.coins)
        stage.patch(deal(self.coins[0], DESK, self.coins[0].for_usd(CAPITAL_USD)))
        for token, coin in enumerate(self.coins):
            stage.patch(
                deal(coin, MORPHO, sum(loan.collateral for loan in self.loans if loan.collateral_token == token))
            )
        books: dict[tuple[int, int], list[Loan]] = {}
        for loan in self.loans:
            books.setdefault((loan.debt_token, loan.collateral_token), []).append(loan)
        for pair, loans in books.items():
            self.markets[pair].place(stage, loans)

    def plain_plan(self) -> list[int]:
        return [0]

    def invalid_plans(self) -> Mapping[str, list[int]]:
        unaffordable = next(index for index, loan in enumerate(self.loans) if loan.debt_token != 0)
        return {
            "no loan": [],
            "a loan liquidated twice": [0, 0],
            "a loan that does not exist": [len(self.loans)],
            "a loan that the vault cannot afford": [unaffordable],
            "too many liquidations": list(range(self.size + 1)),
        }


def _entry(mapping: int, key: bytes) -> int:
    """Return the first slot of an entry of a Solidity mapping."""
    return int.from_bytes(keccak(key.rjust(32, b"\0") + mapping.to_bytes(32)))


PROBLEM = LiquidationRun
