"""Deposit USDC in the savings contract."""

from collections.abc import Iterator

from chaingym.authoring import USDC, Check, Draw, Goal, Ledger, Script, Stage, approve, exactly

from ..protocol import SAVED, SAVINGS, saved


class Deposit(Goal):
    difficulty = "easy"

    def __init__(self, draw: Draw) -> None:
        self.amount = draw.amount("amount", USDC)

    def setup(self, stage: Stage) -> None:
        stage.fund(USDC, self.amount)

    def wordings(self) -> list[str]:
        amount = USDC.show(self.amount)
        return [f"Deposit {amount} in Savings.", f"Put {amount} into my Savings account."]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        grew = saved(ledger)
        # Explain only what really went in, and no more than was asked. Any other loss then fails the episode.
        allowed = min(max(grew, 0), self.amount)
        ledger.spent(USDC, allowed)
        ledger.received(SAVED, allowed)
        yield exactly(f"{USDC.show(self.amount)} was saved", USDC, grew, self.amount)

    def solve(self, agent: Script) -> None:
        approve(agent, USDC, SAVINGS, self.amount)
        agent.send(SAVINGS, "deposit(uint256)", self.amount)
