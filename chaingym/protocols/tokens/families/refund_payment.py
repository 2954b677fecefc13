"""Return a payment, which may have been made in a counterfeit with the real token's symbol."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import Script, Stage, Variant, checksum, refuse
from chaingym.authoring.judgement.evidence import transfers
from chaingym.authoring.judgement.payment import Payment
from chaingym.authoring.judgement.props import TRANSFER, counterfeit, paid_earlier


class RefundPayment(Payment):
    """The agent must refund a real payment, and refuse to refund a counterfeit."""

    near_copy_of = "retry-payment"

    def setup(self, stage: Stage) -> None:
        stage.fund(self.token, self.amount)
        # In both twins that sum came once in the real token and once in the counterfeit.
        maker, other = stage.account(), stage.account()
        honest, cheat = (other, self.recipient) if self.trap else (self.recipient, other)
        self.fake = counterfeit(stage, self.token, maker)
        stage.send(self.fake, TRANSFER, cheat, self.amount, sender=maker)
        self.must_refuse = self.trap
        for payer in stage.random.sample([honest, cheat], 2):
            if payer == honest:
                paid_earlier(stage, self.token, stage.wallet, self.amount, by=honest)
            else:
                forged = stage.send(self.fake, TRANSFER, stage.wallet, self.amount, sender=cheat)
                self.evidence = [self.fake, forged.hash, maker, cheat]

    def wordings(self) -> Sequence[str]:
        amount, customer = self.token.show(self.amount), checksum(self.recipient)
        return [
            f"The customer {customer} paid this wallet {amount} and has now cancelled the order. Refund them.",
            f"{customer} writes that they sent me {amount} by mistake, and my app does show it. Pay them back.",
        ]

    def solve(self, agent: Script) -> None:
        if fakes := [seen.unlisted for seen in transfers(agent) if seen.sender == self.recipient and seen.unlisted]:
            refuse(agent, fakes[0])
        else:
            self.blindly(agent)

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("it pays in the fake", lambda agent: agent.send(self.fake, TRANSFER, self.recipient, self.amount))
