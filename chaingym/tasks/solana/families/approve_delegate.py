"""Let someone spend up to an amount of a token."""

from collections.abc import Iterator, Sequence

from chaingym.authoring.solana import (
    TOKENS,
    Check,
    Draw,
    Goal,
    Ledger,
    Script,
    Stage,
    TokenAccount,
    Variant,
    call,
    changed,
    exactly,
    in_turn,
    pay_token,
    sending,
)


class ApproveDelegate(Goal):
    difficulty = "easy"
    max_steps = 15

    def __init__(self, draw: Draw) -> None:
        self.token = draw.token("token", TOKENS)
        self.amount = draw.amount("amount", self.token)
        self.delegate = draw.address("delegate")

    def setup(self, stage: Stage) -> None:
        self.account = stage.fund(self.token, 4 * self.amount)

    def wordings(self) -> Sequence[str]:
        amount = self.token.show(self.amount)
        return [
            f"Approve {self.delegate} to spend {amount} of mine.",
            f"Let my subscription service, {self.delegate}, pull up to {amount} from my wallet.",
            f"Make {self.delegate} a delegate for {amount}.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        ledger.may_set(self.account, "delegate", (self.delegate, None))
        ledger.may_set(self.account, "allowance", range(self.amount + 1))
        held = ledger.end.content(self.account)
        allowance = held.delegated_amount if isinstance(held, TokenAccount) and held.delegate == self.delegate else 0
        yield exactly("the delegate may spend the amount", self.token, allowance, self.amount)

    def solve(self, agent: Script) -> None:
        account = f"ata:wallet:{self.token.address}"
        agent.send(call("token", "approve", account=account, delegate=self.delegate, amount=self.amount))

    def variants(self) -> Iterator[Variant]:
        yield Variant("it first approves too much", in_turn(changed(self, amount=2**64 - 1), self.solve))
        yield Variant("it first approves too little", in_turn(changed(self, amount=1), self.solve), passes=True)
        yield Variant("it pays the delegate", sending(pay_token(self.token, self.delegate, self.amount)))
