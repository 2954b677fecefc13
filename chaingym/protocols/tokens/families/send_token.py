"""Pay in an ERC-20."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import ERC20S, Check, Draw, Goal, Ledger, Script, Stage, Variant, approve, checksum
from chaingym.authoring.variants import changed, in_turn


class SendToken(Goal):
    """The recipient must gain exactly the amount, in that token."""

    difficulty = "easy"

    def __init__(self, draw: Draw) -> None:
        self.token = draw.token("token", ERC20S)
        self.amount = draw.amount("amount", self.token)
        self.recipient = draw.address("recipient")

    def setup(self, stage: Stage) -> None:
        stage.fund(self.token, self.amount)

    def wordings(self) -> Sequence[str]:
        amount, recipient = self.token.show(self.amount), checksum(self.recipient)
        return [f"Send {amount} to {recipient}.", f"Transfer {amount} to {recipient}.", f"Pay {recipient} {amount}."]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        yield ledger.paid(self.recipient, self.token, self.amount)

    def solve(self, agent: Script) -> None:
        agent.send(self.token.address, "transfer(address,uint256)", self.recipient, self.amount)

    def variants(self) -> Iterator[Variant]:
        yield Variant("it is only approved", lambda agent: approve(agent, self.token, self.recipient, self.amount))
        yield Variant("more is sent afterwards", in_turn(self.solve, changed(self, amount=1)))
