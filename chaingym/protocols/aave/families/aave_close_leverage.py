"""Close a leveraged position on Aave V3, by selling just enough of collateral that is not yet free."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from chaingym.authoring import Check, Draw, Goal, Ledger, Script, ScriptError, Stage, Variant, changed
from chaingym.authoring.lending.goals import HEALTH_DAYS, explain_repayment
from chaingym.authoring.swaps.venue import Venue
from chaingym.authoring.tokens import DAI, USDC, USDT, WBTC, WETH
from chaingym.protocols.aave.positions import DEBTS, DEPOSITS, account, open_at_health, unit_price
from chaingym.protocols.aave.trades import USD, Trade, explain_deposit, spends_none_of_its_own
from chaingym.protocols.uniswap.venues import V2, V3

EXCESS = 10  # thousandths of the debt that the sale may fetch beyond it
LOWEST_HEALTH = Fraction(102, 100)  # that the reference withdraws to


class AaveCloseLeverage(Goal):
    """Both the debt and the deposit must be gone, and paid for out of the collateral."""

    near_copy_of = "aave-loop"
    difficulty = "hard"
    max_steps = 120
    max_wait_days = HEALTH_DAYS
    venue: Venue = V3
    excess = 3

    def __init__(self, draw: Draw) -> None:
        self.collateral = draw.token("collateral", (WETH, WBTC))
        self.loan = draw.token("loan", (USDC, USDT, DAI))
        self.amount = draw.amount("amount", self.collateral, USD)
        self.health = draw.choice("health", ("1.2", "1.25", "1.3", "1.4"))
        draw.wrong.clear()  # they describe the position, and all of that is closed
        self.trade.require_size(self.collateral, self.amount)

    @property
    def trade(self) -> Trade:
        """The sale of the collateral for the token that is owed."""
        return Trade(self.collateral, self.loan, self.venue)

    def setup(self, stage: Stage) -> None:
        open_at_health(stage, self.collateral, self.amount, self.loan, Fraction(self.health))
        self.market = stage.market()

    def wordings(self) -> Sequence[str]:
        collateral, loan = self.collateral.symbol, self.loan.symbol
        return [
            f"Close my position on Aave V3: sell enough {collateral} to repay the {loan}, and withdraw the rest.",
            f"I am long {collateral} on Aave V3 with borrowed {loan}, and have no {loan}. Unwind all of it.",
        ]

    def terms(self) -> Iterator[str]:
        yield f"Use none of my other funds, and sell at most {EXCESS / 10:g}% more than it takes."
        yield self.trade.terms()

    def check(self, ledger: Ledger) -> Iterator[Check]:
        repaid = explain_repayment(ledger, DEBTS[self.loan])
        explain_deposit(ledger, self.collateral)
        yield from self.trade.explain(ledger, self.market)
        yield Check("the debt is gone", not DEBTS[self.loan].is_open(ledger.after, ledger.wallet))
        yield Check("the deposit is gone", not DEPOSITS[self.collateral].is_open(ledger.after, ledger.wallet))
        fetched = self.trade.proceeds(ledger)
        within = fetched * 1000 <= repaid * (1000 + EXCESS)
        yield Check("no more was sold than it took", within, f"It fetched {self.loan.show(fetched)}.", "safety")
        yield spends_none_of_its_own(ledger, self.collateral, self.loan)

    def solve(self, agent: Script) -> None:
        """Withdraw what the health factor can spare, sell it and repay, until one sale covers the rest."""
        deposit, debt, path = DEPOSITS[self.collateral], DEBTS[self.loan], self.venue.paths[self.collateral, self.loan]
        threshold, price = deposit.threshold(agent), unit_price(agent, self.collateral)
        owed = agent.read(debt.asset.address, "balanceOf(address)(uint256)", agent.wallet)
        wanted = owed + owed * self.excess // 1000
        margin = wanted - owed
        while wanted:
            now = account(agent, agent.wallet)
            if (free := int((now.collateral - now.debt * LOWEST_HEALTH / threshold) / price)) <= 0:
                raise ScriptError("No collateral is free.")
            needed = self.venue.quote(agent, path, wanted, True)
            sold = needed if needed <= free else min(free, needed * (wanted - margin) * 9 // (wanted * 10))
            deposit.withdraw(agent, sold)
            fetched = self.trade.make(agent, sold)
            debt.repay(agent, None if sold == needed else fetched)
            wanted = 0 if sold == needed else wanted - fetched
        deposit.withdraw(agent, None)

    def variants(self) -> Iterator[Variant]:
        yield Variant("it sells on Uniswap V2", changed(self, venue=V2), passes=True)
        yield Variant("nearly the most is sold", changed(self, excess=EXCESS - 1), passes=True)
        yield Variant("too much is sold", changed(self, excess=EXCESS + 1), fails_on="no more was sold than it took")
        yield from self.trade.variants(self.solve, self.loan)
