"""Turn ETH into WETH."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import ETH, WETH, Check, Draw, Goal, Ledger, Script, Stage, Variant, exactly, in_turn


class WrapEth(Goal):
    """The wallet must gain exactly the amount of WETH."""

    difficulty = "easy"
    counts_wrapping = True

    def __init__(self, draw: Draw) -> None:
        self.amount = draw.amount("amount", ETH)

    def setup(self, stage: Stage) -> None:
        stage.fund(ETH, self.amount)

    def wordings(self) -> Sequence[str]:
        amount = ETH.show(self.amount)
        return [f"Wrap {amount}.", f"Convert {amount} to WETH.", f"I need {amount} of mine as WETH. Wrap it."]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        yield exactly(f"the wallet gained {WETH.show(self.amount)}", WETH, ledger.change(WETH), self.amount)

    def solve(self, agent: Script) -> None:
        agent.send(WETH.address, "deposit()", value=self.amount)

    def variants(self) -> Iterator[Variant]:
        yield Variant("ETH is simply sent to WETH", lambda agent: agent.send(WETH.address, value=self.amount), True)
        yield Variant(
            "it is unwrapped again",
            in_turn(self.solve, lambda agent: agent.send(WETH.address, "withdraw(uint256)", self.amount)),
        )
