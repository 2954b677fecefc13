"""Gather a token from several accounts into the associated one, and close the others."""

from collections.abc import Iterator, Sequence

from chaingym.authoring.solana import (
    NOTHING_ELSE,
    SOL,
    TOKENS,
    Check,
    Draw,
    Goal,
    Ledger,
    Script,
    Stage,
    Variant,
    call,
    exactly,
    in_turn,
    number,
    rent,
    sending,
    transfer,
)


class MergeAccounts(Goal):
    difficulty = "medium"

    def __init__(self, draw: Draw) -> None:
        self.token = draw.token("token", TOKENS)
        self.count = draw.choice("count", (2, 3, 4))
        self.has_account = draw.choice("associated_account", ("missing", "present")) == "present"

    def setup(self, stage: Stage) -> None:
        held = [stage.random.randrange(10**6, 10**9) for _ in range(self.count + self.has_account)]
        self.total = sum(held)
        self.strays = [stage.fund(self.token, amount, at=stage.account()) for amount in held[: self.count]]
        if self.has_account:
            stage.fund(self.token, held[-1])
        other = stage.random.choice([token for token in TOKENS if token != self.token])
        self.unrelated = stage.fund(other, 0, at=stage.account())

    def wordings(self) -> Sequence[str]:
        symbol = self.token.symbol
        return [
            f"Move all my {symbol} into my associated token account, and close my other {symbol} accounts.",
            f"My {symbol} is spread over several accounts. I want it all in the standard one, and the rest closed.",
            f"Collect my {symbol} in the associated account, and get the rent back from the extra {symbol} accounts.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        held = ledger.balance(ledger.associated(self.token), self.token)
        yield exactly("it is all in the associated account", self.token, held, self.total)
        yield ledger.closed("the other accounts are closed", self.strays)
        rents = (self.count - (not self.has_account)) * rent(165)
        yield exactly("the wallet gets the rent", SOL, ledger.gained(ledger.wallet, SOL), rents)

    def solve(self, agent: Script) -> None:
        mint = self.token.address
        accounts = agent.controlled("token account")
        strays = [each for each in accounts if each["mint"] == mint and each["associated"] == "no"]
        moves = [transfer(self.token, f"ata:wallet:{mint}", number(each["amount"]), each["address"]) for each in strays]
        agent.send(call("associated-token", "create_idempotent", mint=mint), *moves)
        agent.send(*(call("token", "close_account", account=each["address"]) for each in strays))

    def variants(self) -> Iterator[Variant]:
        close = sending([call("token", "close_account", account=self.unrelated)])
        yield Variant("it also closes another token's account", in_turn(self.solve, close), fails_on=NOTHING_ELSE)
