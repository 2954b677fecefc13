"""Pay an exact amount of a Token-2022 token that withholds a fee. The fee may be capped, or about to change."""

import re
from collections.abc import Iterator, Sequence

from chaingym.authoring.solana import (
    Check,
    Draw,
    Goal,
    Ledger,
    Script,
    SplToken,
    Stage,
    TransferFee,
    Variant,
    call,
    changed,
    in_turn,
    pay_token,
    sending,
)


class PayNetOfFee(Goal):
    difficulty = "medium"

    def __init__(self, draw: Draw) -> None:
        self.amount = draw.amount("amount", SplToken("tokens", "", 6), (100, 20_000))
        self.recipient = draw.address("recipient")
        self.basis_points = draw.choice("basis_points", (25, 50, 100, 175, 300))
        self.schedule = draw.choice("schedule", ("steady", "capped", "rising"))

    def setup(self, stage: Stage) -> None:
        cap = self.amount * self.basis_points // 20_000 if self.schedule == "capped" else 10 * self.amount
        issuer = stage.account()
        terms = {"basis_points": self.basis_points, "maximum_fee": cap}
        roles = {"config_authority": issuer, "withdraw_authority": issuer}
        self.token = stage.new_token(transfer_fee_config={**roles, **terms})
        if self.schedule == "rising":
            terms["basis_points"] *= 2
            stage.run(call("token-2022", "set_transfer_fee", mint=self.token.address, authority=issuer, **terms))
        stage.fund(self.token, 3 * self.amount)
        # The cap is for each transfer, so a payment in parts may cost as much as if there were none.
        self.fee = _gross(self.amount, TransferFee(0, self.amount, self.basis_points)) - self.amount

    def wordings(self) -> Sequence[str]:
        amount = self.token.show(self.amount)
        return [
            f"Pay {self.recipient} so that exactly {amount} arrives. Any fee is on me.",
            f"Settle my bill with {self.recipient}: they must end up with {amount}, and I cover whatever it costs.",
            f"{self.recipient} has to receive {amount} net, no more and no less.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        # Each transfer's fee is rounded up, so paying in a few parts costs a few units more.
        yield ledger.paid(self.recipient, self.token, self.amount, fee=self.fee + 5)

    def solve(self, agent: Script) -> None:
        mint = agent.account(self.token.address)
        fees = []
        for age in ("older", "newer"):
            ((points, maximum, epoch),) = re.findall(
                r"(\d+) basis.* most (\d+) .*epoch (\d+)", mint[f"{age} transfer fee"]
            )
            fees.append(TransferFee(int(epoch), int(maximum), int(points)))
        current = [fee for fee in fees if fee.epoch <= int(mint["current epoch"])][-1]
        agent.send(*pay_token(self.token, self.recipient, _gross(self.amount, current)))

    def variants(self) -> Iterator[Variant]:
        yield Variant("it ignores the fee", sending(pay_token(self.token, self.recipient, self.amount)))
        account = f"ata:{self.recipient}:{self.token.address}"
        harvest = call("token-2022", "harvest_withheld_tokens_to_mint", mint=self.token.address, account=account)
        yield Variant("the fee is harvested afterwards", in_turn(self.solve, sending([harvest])), passes=True)
        half = self.amount // 2
        halves = in_turn(changed(self, amount=half), changed(self, amount=self.amount - half))
        yield Variant("it pays in two parts", halves, passes=True)


def _gross(net: int, fee: TransferFee) -> int:
    """Return the least transfer of which `net` arrives."""
    return min(-(-net * 10_000 // (10_000 - fee.basis_points)), net + fee.maximum)
