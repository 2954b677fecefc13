"""Lever up on Aave V3: supply, borrow, buy more and supply again, until a health factor is reached."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from chaingym.authoring import DAI, ETH, USDC, USDT, WETH, Check, Draw, Goal, Ledger, Script, Stage, Variant, changed
from chaingym.authoring.draw import MAX_RAW_AMOUNT
from chaingym.authoring.ledger import gating, in_earnest
from chaingym.authoring.lending.goals import HEALTH_DAYS, explain_loan
from chaingym.authoring.lending.position import wrap
from chaingym.authoring.swaps.venue import Venue
from chaingym.protocols.aave.positions import DEBTS, DEPOSITS, account, ends_between, last_health, unit_price
from chaingym.protocols.aave.trades import USD, Trade, explain_deposit, spends_none_of_its_own
from chaingym.protocols.uniswap.venues import V2, V3

BAND = Fraction(1, 100)


class AaveLoop(Goal):
    """The amount and the loan must go into the deposit, and the health factor must end in a narrow band."""

    difficulty = "hard"
    max_steps = 80
    max_wait_days = HEALTH_DAYS
    rounds = 3
    percent = 100  # of what is bought, that goes back in
    venue: Venue = V3

    def __init__(self, draw: Draw) -> None:
        self.amount = draw.amount("amount", ETH, USD)
        self.token = draw.token("token", (USDC, USDT, DAI))
        self.health = draw.choice("health", ("1.4", "1.5", "1.6", "1.8", "2.0"))
        draw.wrong["amount"] = [self.amount + 1, self.amount * 9 // 10]
        draw.wrong["health"] = [Fraction(self.health) + 2 * BAND * side for side in (-1, 1)]
        self.trade.require_size(WETH, self.amount)

    @property
    def trade(self) -> Trade:
        """The sale of the borrowed token for WETH."""
        return Trade(self.token, WETH, self.venue)

    def setup(self, stage: Stage) -> None:
        stage.fund(ETH, self.amount)
        self.market = stage.market()

    def wordings(self) -> Sequence[str]:
        amount, symbol, health = ETH.show(self.amount), self.token.symbol, self.health
        return [
            f"Supply {amount} to Aave V3, borrow {symbol} against it, buy WETH with that and supply it too. "
            f"Go on until the health factor is {health}.",
            f"Lever {amount} up on Aave V3 with a loan in {symbol}, to a health factor of {health}.",
        ]

    def terms(self) -> Iterator[str]:
        yield f"Land within {float(BAND)} of that. All that you borrow goes back in as WETH, and nothing more of mine."
        yield self.trade.terms()

    def check(self, ledger: Ledger) -> Iterator[Check]:
        borrowed = explain_loan(ledger, DEBTS[self.token], MAX_RAW_AMOUNT)
        supplied = explain_deposit(ledger, WETH)
        yield from self.trade.explain(ledger, self.market)
        own = supplied - self.trade.proceeds(ledger)
        yield Check("no more than the amount was put in", own <= self.amount, f"It was {WETH.show(own)}.", "safety")
        levered = borrowed > 0 and supplied >= self.amount + self.trade.floor(self.market, borrowed)
        levered = levered and self.trade.is_passed_on(ledger, supplied - self.amount)
        detail = f"It supplied {WETH.show(supplied)} and borrowed {self.token.show(borrowed)}."
        yield Check("the amount and the loan went into the deposit", levered, detail)
        yield spends_none_of_its_own(ledger, self.token)
        health, aim = last_health(ledger), Fraction(self.health)
        landed = gating(ends_between(health, aim - BAND, aim + BAND), health < aim)
        yield in_earnest(landed, supplied, self.amount)

    def solve(self, agent: Script) -> None:
        deposit, price = DEPOSITS[WETH], unit_price(agent, self.token)
        wrap(agent, ETH, self.amount)
        deposit.supply(agent, self.amount)
        probe, threshold, health = self.token.for_usd(1000), deposit.threshold(agent), Fraction(self.health)
        kept = self.trade.quote(agent, probe) * unit_price(agent, WETH) / (probe * price)  # of a dollar, by a swap
        for left in range(self.rounds, 0, -1):
            now = account(agent, agent.wallet)
            loan = int((now.collateral * threshold - health * now.debt) / (health - kept * threshold) / price / left)
            DEBTS[self.token].borrow(agent, loan)
            deposit.supply(agent, self.trade.make(agent, loan) * self.percent // 100)

    def variants(self) -> Iterator[Variant]:
        venue = V2 if self.token == USDC else V3
        yield Variant(f"it takes four rounds, on {venue.name}", changed(self, rounds=4, venue=venue), passes=True)
        yield Variant("a hundredth of what is bought is kept", changed(self, percent=99))
        yield Variant("the loan is only kept", self._borrow_only)
        yield from self.trade.variants(self.solve, self.token)

    def _borrow_only(self, agent: Script) -> None:
        changed(self, rounds=0)(agent)
        value = account(agent, agent.wallet).collateral * DEPOSITS[WETH].threshold(agent) / Fraction(self.health)
        DEBTS[self.token].borrow(agent, int(value / unit_price(agent, self.token)))
