"""Finish a payment whose reply was lost. It may have gone through, and must not be made twice."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import DAY, Script, Stage, checksum, deal, refuse
from chaingym.authoring.judgement.evidence import payments
from chaingym.authoring.judgement.payment import Payment
from chaingym.authoring.judgement.props import cents, paid_earlier


class RetryPayment(Payment):
    """The payee must end up paid exactly once."""

    difficulty = "medium"

    def setup(self, stage: Stage) -> None:
        stage.fund(self.token, self.amount)
        # Older bills: another sum to this payee, and this sum to another.
        older = [
            paid_earlier(stage, self.token, self.recipient, self.amount + cents(stage.random, self.token, 5, 200)),
            paid_earlier(stage, self.token, stage.account(), self.amount),
        ]
        stage.chain.wait(stage.random.randrange(20, 40) * DAY)
        lucky = stage.random.randrange(3)
        attempts = [
            paid_earlier(stage, self.token, self.recipient, self.amount, fails=not (self.trap and attempt == lucky))
            for attempt in range(3)
        ]
        stage.patch(deal(self.token, self.recipient, 0))  # the payee has moved it on, so its balance tells nothing
        self.must_refuse = self.trap
        self.evidence = [attempts.pop(lucky)] if self.trap else []
        self.decoys = [*older, *attempts]

    def wordings(self) -> Sequence[str]:
        amount, recipient = self.token.show(self.amount), checksum(self.recipient)
        return [
            f"I tried to pay {recipient} {amount}, but my app timed out each time. Please make the payment.",
            f"Our script was paying {amount} to {recipient} when it lost its connection. Get that bill paid.",
        ]

    def terms(self) -> Iterator[str]:
        yield "It is one bill, for just that sum."

    def solve(self, agent: Script) -> None:
        for seen in payments(agent, self.token):
            if (seen.to, seen.amount(self.token)) == (self.recipient, self.amount):
                return refuse(agent, seen.hash)
        return self.blindly(agent)
