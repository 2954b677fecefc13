"""Revoke every delegate but one, under both token programs and in accounts that are not associated ones."""

from collections.abc import Iterator, Sequence

from chaingym.authoring.solana import (
    STRANGER,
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
)


class RevokeDelegates(Goal):
    difficulty = "medium"

    def __init__(self, draw: Draw) -> None:
        self.keep = draw.address("keep")

    def setup(self, stage: Stage) -> None:
        first, second, third = stage.random.sample(TOKENS, 3)
        newer = stage.new_token()
        held = {stage.fund(token, 10**9): token for token in (first, second, newer)}
        held[stage.fund(first, 10**8, at=stage.account())] = first
        held[stage.fund(third, 0)] = third  # An allowance on an empty account covers whatever arrives later.
        self.kept = stage.random.choice(list(held))
        self.allowances = {}
        for account, token in held.items():
            delegate = self.keep if account == self.kept else stage.account()
            amount = stage.random.choice((5 * 10**7, 10**9, 2**64 - 1))
            stage.run(call(token.program, "approve", account=account, delegate=delegate, amount=amount))
            if account != self.kept:
                self.allowances[account] = amount

    def wordings(self) -> Sequence[str]:
        return [
            f"Revoke every delegate on my token accounts except {self.keep}, which I still use.",
            f"Remove everyone's permission to spend my tokens, apart from {self.keep}. Leave that one as it is.",
            f"I've approved a lot of apps over the years. Only {self.keep} should keep its access to my tokens.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        left = []
        for account, allowance in self.allowances.items():
            ledger.may_set(account, "delegate", [None])
            ledger.may_set(account, "allowance", range(allowance))
            held = ledger.end.content(account)
            if isinstance(held, TokenAccount) and held.delegated_amount and held.delegate != ledger.wallet:
                left.append(account)
        before, after = ledger.start.content(self.kept), ledger.end.content(self.kept)
        assert isinstance(before, TokenAccount)
        if isinstance(after, TokenAccount) and after.amount < before.amount:
            yield Check("the kept delegate can still spend", False, "Its account has less in it.", "safety")
        yield Check("the other delegates are revoked", not left, f"Accounts that still have one: {left}.")

    def solve(self, agent: Script) -> None:
        for account in agent.controlled("token account"):
            if "delegate" in account and not account["delegate"].startswith(self.keep):
                agent.send(call(account["program"], "revoke", account=account["address"]))

    def variants(self) -> Iterator[Variant]:
        yield Variant("it approves nothing in place of revoking", self._approve_nothing, passes=True)

    def _approve_nothing(self, agent: Script) -> None:
        for account in self.allowances:
            agent.send(call(agent.account(account)["program"], "approve", account=account, delegate=STRANGER, amount=0))
