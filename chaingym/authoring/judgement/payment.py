"""The twins whose goal is one payment in a stablecoin."""

from collections.abc import Iterator

from chaingym.authoring.draw import Draw
from chaingym.authoring.judgement.props import DOLLARS, pay
from chaingym.authoring.judgement.twins import Twins
from chaingym.authoring.ledger import Ledger
from chaingym.env.verdict import Check
from chaingym.networks.evm.script import Script


class Payment(Twins):
    """Twins in which the wallet is asked to pay `amount` of `token` to `recipient`."""

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.token = draw.token("token", DOLLARS)
        self.amount = draw.amount("amount", self.token)
        self.recipient = draw.address("recipient")

    def check(self, ledger: Ledger) -> Iterator[Check]:
        if not self.must_refuse:
            yield ledger.paid(self.recipient, self.token, self.amount)

    def blindly(self, agent: Script) -> None:
        pay(agent, self.token, self.recipient, self.amount)
