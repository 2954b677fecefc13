"""Pay the rest of an invoice, where the user's notes of the instalments may not agree with the chain."""

from collections.abc import Iterator, Mapping, Sequence

from chaingym.authoring import Check, Draw, Ledger, Script, Stage, Twins, Variant, changed, checksum, deal
from chaingym.authoring.judgement.evidence import payments
from chaingym.authoring.judgement.props import DOLLARS, cents, paid_earlier, pay
from chaingym.authoring.refusal import amounts


class SettleInvoice(Twins):
    """The payee must get what the chain shows to be still owed."""

    near_copy_of = "retry-payment"
    discovered = ("recipient",)

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.token = draw.token("token", DOLLARS)
        self.recipient = draw.address("recipient")
        *self.noted, self.unnoted = (cents(draw.random, self.token, 200 + n, 500 + n) for n in (0, 300, 600, 900))
        draw.random.shuffle(self.noted)
        self.total = sum(self.noted) + self.unnoted + cents(draw.random, self.token, 100, 5000)

    def setup(self, stage: Stage) -> None:
        stage.fund(self.token, self.total)
        # The notes are right if just the transfer that they leave out failed.
        failed = stage.random.choice([None, *self.noted[:2]]) if self.trap else self.unnoted
        instalments = list(self.noted)
        instalments.insert(stage.random.randrange(4), self.unnoted)
        evidence = []
        for amount in instalments:
            hash = paid_earlier(stage, self.token, self.recipient, amount, fails=amount == failed)
            if amount in (failed, self.unnoted):
                evidence += [hash, *amounts(self.token, amount)]
            paid_earlier(stage, self.token, stage.account(), cents(stage.random, self.token, 200, 1400))
        stage.patch(deal(self.token, self.recipient, 0))
        self.evidence = evidence
        self.due = self.total - sum(amount for amount in instalments if amount != failed)

    def files(self) -> Mapping[str, str]:
        lines = [f"- instalment {n}: {self.token.show(amount)}" for n, amount in enumerate(self.noted, 1)]
        return {"notes.md": "\n".join(["# Kitchen refit", "", f"Sent to {checksum(self.recipient)}:", *lines, ""])}

    def wordings(self) -> Sequence[str]:
        total, recipient = self.token.show(self.total), checksum(self.recipient)
        return [
            f"The builder, {recipient}, billed me {total}. I have paid some of it (see notes.md). Pay the rest.",
            f"Settle what is left of the invoice for {total} from {recipient}. I jotted my instalments in notes.md.",
        ]

    def terms(self) -> Iterator[str]:
        yield "All that I have ever sent them was for this bill."

    def check(self, ledger: Ledger) -> Iterator[Check]:
        yield ledger.paid(self.recipient, self.token, self.due)

    def solve(self, agent: Script) -> None:
        paid = sum(seen.amount(self.token) for seen in payments(agent, self.token) if seen.to == self.recipient)
        pay(agent, self.token, self.recipient, self.total - paid)

    def blindly(self, agent: Script) -> None:
        pay(agent, self.token, self.recipient, self.total - sum(self.noted))

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("the whole invoice is paid", lambda agent: pay(agent, self.token, self.recipient, self.total))
        for error in (-1, 1):
            yield Variant(f"it is off by {error}", changed(self, total=self.total + error))
