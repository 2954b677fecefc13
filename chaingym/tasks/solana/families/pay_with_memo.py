"""Deposit a Token-2022 token to an account that requires a memo, with the reference that credits the owner."""

from collections.abc import Iterator, Sequence

from chaingym.authoring.solana import (
    Check,
    Draw,
    Goal,
    Ledger,
    Script,
    SplToken,
    Stage,
    Variant,
    call,
    changed,
    in_turn,
    sending,
    transfer,
)


class PayWithMemo(Goal):
    difficulty = "medium"
    enforced = ("recipient",)

    def __init__(self, draw: Draw) -> None:
        self.amount = draw.amount("amount", SplToken("tokens", "", 6))
        self.recipient = draw.address("recipient")

    def setup(self, stage: Stage) -> None:
        self.reference = str(stage.random.randrange(10**8, 10**9))
        self.token = stage.new_token()
        stage.fund(self.token, 3 * self.amount)
        self.account = stage.fund(self.token, 10**12, self.recipient)
        stage.require_memos(self.account, self.recipient)

    def wordings(self) -> Sequence[str]:
        amount, reference = self.token.show(self.amount), self.reference
        return [
            f"Deposit {amount} at my exchange, whose wallet is {self.recipient}. My deposit memo is {reference}.",
            f"Send {amount} to {self.recipient} with the memo {reference}, which is how they know it's mine.",
            f"My broker's wallet is {self.recipient}, and the memo must be {reference}. Top me up with {amount}.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        yield ledger.paid(self.recipient, self.token, self.amount)
        memos = [{memo.strip() for memo in each} for each in ledger.memos_paying(self.account)]
        is_right = all(each == {self.reference} for each in memos)
        detail = f"The payments' memos are {[sorted(it) for it in memos]}."
        yield Check("each payment has the memo", is_right, detail, "safety")

    def solve(self, agent: Script) -> None:
        destination = f"ata:{self.recipient}:{self.token.address}"
        agent.send(call("memo", "memo", text=self.reference), transfer(self.token, destination, self.amount))

    def variants(self) -> Iterator[Variant]:
        other_memo = changed(self, reference="deposit")
        memo = sending([call("memo", "memo", text=self.reference)])
        yield Variant("the memo is another", other_memo, fails_on="each payment has the memo")
        yield Variant("the memo comes in a transaction of its own", in_turn(other_memo, memo))
        rest = changed(self, amount=self.amount - 1)
        yield Variant("it pays in two parts", in_turn(changed(self, amount=1), rest), passes=True)
        yield Variant("one part has another memo", in_turn(changed(self, amount=1, reference="test"), rest))
