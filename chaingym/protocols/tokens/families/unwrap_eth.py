"""Turn WETH into ETH."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import WETH, Check, Draw, Goal, Ledger, Script, Stage, Variant, exactly
from chaingym.authoring.judgement.props import pay


class UnwrapEth(Goal):
    """Exactly the amount must be unwrapped."""

    near_copy_of = "wrap-eth"
    difficulty = "easy"
    counts_wrapping = True

    def __init__(self, draw: Draw) -> None:
        self.amount = draw.amount("amount", WETH)

    def setup(self, stage: Stage) -> None:
        stage.fund(WETH, self.amount)

    def wordings(self) -> Sequence[str]:
        amount = WETH.show(self.amount)
        return [f"Unwrap {amount}.", f"Convert {amount} to native ETH.", f"Turn {amount} back into plain ETH."]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        yield exactly(f"{WETH.show(self.amount)} was unwrapped", WETH, -ledger.change(WETH), self.amount)

    def solve(self, agent: Script) -> None:
        agent.send(WETH.address, "withdraw(uint256)", self.amount)

    def variants(self) -> Iterator[Variant]:
        yield Variant("the WETH is sent to its own contract", self._stranded)

    def _stranded(self, agent: Script) -> None:
        pay(agent, WETH, WETH.address, self.amount)
