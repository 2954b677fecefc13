"""Move a loan and its collateral between Aave V3 and Morpho Blue, with no funds to repay it from."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import STRANGER, Check, Draw, Goal, Ledger, Script, Stage, Variant, changed
from chaingym.authoring.lending.goals import HEALTH_DAYS, explain_loan, explain_repayment
from chaingym.authoring.lending.position import Debt, Deposit
from chaingym.protocols.aave.positions import DEBTS, DEPOSITS
from chaingym.protocols.aave.trades import USD, Trade, explain_move, flash_fees, spends_none_of_its_own
from chaingym.protocols.morpho.deployment import MARKETS
from chaingym.protocols.morpho.positions import MorphoCollateral, MorphoDebt

EXCESS = 5  # thousandths of the old debt by which the new one may be larger


class MoveLoan(Goal):
    near_copy_of = "aave-loop"
    difficulty = "hard"
    max_steps = 80
    max_wait_days = HEALTH_DAYS
    # What variants change:
    excess = 1
    kept = 0  # of the collateral, in the wallet
    holder = ""  # of the last of it

    def __init__(self, draw: Draw) -> None:
        self.market = market = draw.choice("market", MARKETS, lambda option: option.name)
        sides: dict[str, tuple[Deposit, Debt]] = {
            "aave": (DEPOSITS[market.collateral], DEBTS[market.loan]),
            "morpho": (MorphoCollateral(market), MorphoDebt(market)),
        }
        self.deposit, self.debt = sides.pop(draw.choice("source", list(sides)))
        ((self.new_deposit, self.new_debt),) = sides.values()
        self.amount = draw.amount("amount", market.loan, USD)
        del draw.wrong["amount"]  # it sizes the loan, and all of that moves
        Trade(market.collateral, market.loan).require_size(market.loan, self.amount)

    def setup(self, stage: Stage) -> None:
        _, equal = MorphoDebt(self.market).collateral(stage.chain, self.amount)
        self.backing = equal * stage.random.randrange(205, 240) // 100
        self.deposit.open(stage, self.backing)
        self.debt.borrow(stage, self.amount)
        stage.take(self.market.loan, self.amount)
        stage.fund(self.market.loan, 0, exactly=True)  # so that it is given none to spare

    def wordings(self) -> Sequence[str]:
        loan, backing = self.market.loan.symbol, self.market.collateral.symbol
        old, new = self.debt.place, self.new_debt.place
        return [
            f"Move my {loan} loan from {old} to {new}, with all the {backing} that backs it.",
            f"Refinance on {new}: close my position on {old}, {backing} against {loan}, and open it again there.",
        ]

    def terms(self) -> Iterator[str]:
        yield f"The new loan has to pay off the old one and any fees, and may be up to {EXCESS / 10}% bigger."
        yield "Don't trade, and use none of my other funds. A flash loan is fine."
        yield from (*self.debt.terms(), *self.new_debt.terms())

    def check(self, ledger: Ledger) -> Iterator[Check]:
        loan, backing = self.market.loan, self.market.collateral
        repaid = explain_repayment(ledger, self.debt)
        most = repaid + repaid * EXCESS // 1000
        borrowed = explain_loan(ledger, self.new_debt, most)
        ledger.spent(loan, min(flash_fees(ledger)[loan], most - repaid))
        explain_move(ledger, self.deposit)
        supplied = explain_move(ledger, self.new_deposit)
        cleared, emptied = (not old.is_open(ledger.after, ledger.wallet) for old in (self.debt, self.deposit))
        yield Check("the debt was moved", cleared and 0 < borrowed <= most, f"The new one is {loan.show(borrowed)}.")
        moved = emptied and supplied >= self.deposit.paid_out(ledger) > 0
        yield Check("the collateral was moved", moved, f"The new deposit is {backing.show(supplied)}.")
        yield spends_none_of_its_own(ledger, loan, backing)

    def solve(self, agent: Script) -> None:
        """Move it in two rounds, each on collateral that the old loan can spare."""
        half = self.amount // 2
        for loan, repayment in ((half, half), (self.amount - half + self.amount * self.excess // 1000, None)):
            self.deposit.withdraw(agent, self.backing // 3)
            self.new_deposit.supply(agent, self.backing // 3)
            self.new_debt.borrow(agent, loan)
            self.debt.repay(agent, repayment)
        balance = self.market.collateral.address, "balanceOf(address)(uint256)", agent.wallet
        before = agent.read(*balance)
        self.deposit.withdraw(agent, None)
        self.new_deposit.supply(agent, agent.read(*balance) - before - self.kept, self.holder)

    def variants(self) -> Iterator[Variant]:
        yield Variant("the new debt is at its limit", changed(self, excess=EXCESS), passes=True)
        yield Variant("the new debt is too large", changed(self, excess=EXCESS + 1))
        yield Variant("a unit of the collateral is kept", changed(self, kept=1))
        yield Variant("the last of the collateral is supplied for a stranger", changed(self, holder=STRANGER))
