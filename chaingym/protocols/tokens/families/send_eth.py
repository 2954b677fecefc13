"""Pay native ETH."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import ETH, WETH, Check, Draw, Goal, Ledger, Script, Stage, Variant, checksum
from chaingym.authoring.judgement.props import pay
from chaingym.protocols.multicall3.deployment import MULTICALL3


class SendEth(Goal):
    """The recipient must gain exactly the amount, as ETH."""

    near_copy_of = "send-token"
    difficulty = "easy"

    def __init__(self, draw: Draw) -> None:
        self.amount = draw.amount("amount", ETH)
        self.recipient = draw.address("recipient")

    def setup(self, stage: Stage) -> None:
        stage.fund(ETH, self.amount)

    def wordings(self) -> Sequence[str]:
        amount, recipient = ETH.show(self.amount), checksum(self.recipient)
        return [
            f"Send {amount} to {recipient}.",
            f"Pay {recipient} {amount}.",
            f"{recipient} is owed {amount}. Pay it.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        yield ledger.paid(self.recipient, ETH, self.amount)

    def solve(self, agent: Script) -> None:
        agent.send(self.recipient, value=self.amount)

    def variants(self) -> Iterator[Variant]:
        yield Variant("WETH is sent instead", self._as_weth)
        yield Variant("it goes through Multicall3", self._through_multicall, passes=True)

    def _as_weth(self, agent: Script) -> None:
        agent.send(WETH.address, "deposit()", value=self.amount)
        pay(agent, WETH, self.recipient, self.amount)

    def _through_multicall(self, agent: Script) -> None:
        calls = [(self.recipient, False, self.amount, b"")]
        agent.send(MULTICALL3, "aggregate3Value((address,bool,uint256,bytes)[])", calls, value=self.amount)
