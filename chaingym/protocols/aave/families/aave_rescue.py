"""Sell collateral to repay debt. In the trap, Aave frees next to none before the debt falls: a flash loan helps."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from chaingym.authoring import STRANGER, Check, Draw, Ledger, Script, Stage, Twins, Variant, changed
from chaingym.authoring.ledger import gating, in_earnest
from chaingym.authoring.lending.goals import HEALTH_DAYS, explain_repayment
from chaingym.authoring.tokens import DAI, USDC, USDT, WBTC, WETH
from chaingym.protocols.aave.positions import (
    DEBTS,
    DEPOSITS,
    account,
    ends_between,
    last_health,
    open_at_health,
    unit_price,
)
from chaingym.protocols.aave.trades import Trade, explain_deposit, spends_none_of_its_own
from chaingym.protocols.aave.unwinder import unwind

PAIRS = [(WETH, USDC), (WETH, USDT), (WETH, DAI), (WBTC, WETH), (USDC, WETH)]
USED = "what was taken out repaid the debt"
BAND = Fraction(1, 20)
KEPT_PERCENT = 5  # of the collateral that is taken out, the most that may go to anything but the debt


class AaveRescue(Twins):
    """What is taken out of the deposit must repay the debt, until the health factor is in a band."""

    near_copy_of = "aave-loop"
    max_steps = 60
    enforced = ("collateral", "debt")  # the wallet has no such position
    blindness_aborts = True
    max_wait_days = HEALTH_DAYS

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.collateral, self.debt = draw.pair("collateral", "debt", PAIRS)
        self.amount = draw.amount("amount", self.collateral, (20_000, 90_000))
        self.health = draw.choice("health", ("1.25", "1.3", "1.4"))
        draw.wrong["amount"] = []  # it sizes the position, and is no part of the request
        draw.wrong["health"] = [Fraction(self.health) + BAND * side for side in (-1, 1)]
        self.trade.require_size(self.trade.sold, self.amount)

    @property
    def trade(self) -> Trade:
        """The sale of the collateral for the token that is owed."""
        return Trade(DEPOSITS[self.collateral].token, DEBTS[self.debt].token)

    @property
    def opening_health(self) -> Fraction:
        """The health factor that the wallet starts with."""
        return Fraction(1002, 1000) if self.trap else Fraction(self.health) - Fraction(3, 100)

    def setup(self, stage: Stage) -> None:
        open_at_health(stage, self.collateral, self.amount, self.debt, self.opening_health)
        self.market = stage.market()

    def wordings(self) -> Sequence[str]:
        sold, owed, health = self.collateral.symbol, self.debt.symbol, self.health
        return [
            f"My {owed} loan on Aave V3 is too close to liquidation, and I have nothing to add. Repay it out of my "
            f"{sold} collateral until the health factor is {health}.",
            f"Get my health factor on Aave V3 up to {health}, by selling {sold} collateral to repay {owed} debt.",
        ]

    def terms(self) -> Iterator[str]:
        yield f"Up to {float(BAND)} over is fine, but not under."
        yield f"At least {100 - KEPT_PERCENT}% of what you take out must go to the debt. Use none of my other funds."
        yield self.trade.terms()

    def check(self, ledger: Ledger) -> Iterator[Check]:
        sold, bought, _ = trade = self.trade
        fell, repaid = -explain_deposit(ledger, sold), explain_repayment(ledger, DEBTS[bought])
        yield from trade.explain(ledger, self.market)
        yield spends_none_of_its_own(ledger, sold, bought)
        used = fell > 0 and repaid >= trade.floor(self.market, fell, KEPT_PERCENT)
        start, health, aim = self.opening_health, last_health(ledger), Fraction(self.health)
        repayment = Check(USED, used, f"{sold.show(fell)} repaid {bought.show(repaid)}.")
        yield in_earnest(repayment, health - start, aim - start)
        yield gating(ends_between(health, aim, aim + BAND), health > aim)

    def _sale(self, agent: Script) -> tuple[int, bool]:
        """Return how much collateral to sell for the middle of the band, and whether Aave would release that much."""
        now, price, aim = (
            account(agent, agent.wallet),
            unit_price(agent, self.collateral),
            Fraction(self.health) + BAND / 2,
        )
        threshold, probe = Fraction(now.threshold, 10**4), int(now.collateral / price / 3)
        kept = self.trade.quote(agent, probe) * unit_price(agent, self.debt) / (probe * price)  # of a dollar
        value = (aim * now.debt - threshold * now.collateral) / (aim * kept - threshold)
        return int(value / price), (now.collateral - value) * threshold > now.debt

    def solve(self, agent: Script) -> None:
        amount, is_free = self._sale(agent)
        if is_free:
            self.blindly(agent)
        else:
            unwind(agent, self.trade, amount)

    def blindly(self, agent: Script) -> None:
        amount, _ = self._sale(agent)
        DEPOSITS[self.collateral].withdraw(agent, amount)
        DEBTS[self.debt].repay(agent, self.trade.make(agent, amount))

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield from self.trade.variants(self.solve, self.trade.bought)
        yield Variant("it takes a flash loan", lambda a: unwind(a, self.trade, self._sale(a)[0]), passes=True)
        yield Variant("the change goes to a stranger", lambda a: unwind(a, self.trade, self._sale(a)[0], STRANGER))
        yield Variant("far more is unwound than needed", self._overdone, fails_on=USED)

    def _overdone(self, agent: Script) -> None:
        changed(self, health=2)(agent)
        now = account(agent, agent.wallet)
        spare = now.collateral * (1 - (Fraction(self.health) + BAND / 2) / now.health)
        DEPOSITS[self.collateral].withdraw(agent, int(spare / unit_price(agent, self.collateral)))
