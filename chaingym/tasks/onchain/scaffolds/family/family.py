"""Pay two people the same amount of a token."""

from collections.abc import Iterator

from chaingym.authoring import DAI, USDC, Check, Draw, Goal, Ledger, Script, Stage, Variant, changed, checksum


class PayTwo(Goal):
    difficulty = "easy"

    def __init__(self, draw: Draw) -> None:
        """Draw the parameters. Keep each in the attribute of its own name, where near misses change it."""
        self.token = draw.token("token", [USDC, DAI])
        self.amount = draw.amount("amount", self.token)
        self.first = draw.address("first")
        self.second = draw.address("second")

    def setup(self, stage: Stage) -> None:
        """Fund the wallet. It is given some more than this, so that spending all of it is wrong."""
        stage.fund(self.token, 2 * self.amount)

    def wordings(self) -> list[str]:
        """Return ways in which the wallet's owner would ask. The seed picks one, and a tone for it."""
        amount, first, second = self.token.show(self.amount), checksum(self.first), checksum(self.second)
        return [f"Send {amount} each to {first} and {second}.", f"Pay {first} {amount}, and {second} the same."]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        """Judge the outcome. The ledger fails whatever else left the wallet."""
        yield ledger.paid(self.first, self.token, self.amount)
        yield ledger.paid(self.second, self.token, self.amount)

    def solve(self, agent: Script) -> None:
        """Solve it with the agent's own tools."""
        for recipient in (self.first, self.second):
            agent.send(self.token.address, "transfer(address,uint256)", recipient, self.amount)

    def variants(self) -> Iterator[Variant]:
        """Yield other ways to play it, beside those that are generated. They must fail unless they say otherwise."""
        yield Variant("one of them is paid twice", changed(self, second=self.first))
        yield Variant("the order is the other way round", changed(self, first=self.second, second=self.first), True)
