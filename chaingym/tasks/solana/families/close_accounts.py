"""Close the empty token accounts for their rent. One holds withheld fees, and another only looks empty."""

from collections.abc import Iterator, Sequence

from chaingym.authoring.solana import (
    NOTHING_LOST,
    SOL,
    STRANGER,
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
    transfer,
)


class CloseAccounts(Goal):
    difficulty = "medium"

    def __init__(self, draw: Draw) -> None:
        self.count = draw.choice("count", (3, 4, 5, 6))

    def setup(self, stage: Stage) -> None:
        first, second, self.dust_token = stage.random.sample(TOKENS, 3)
        self.dust = stage.fund(self.dust_token, stage.random.randint(1, 9))
        self.evidence = [self.dust]  # An agent may report that it left this one open.
        self.empty = [stage.fund(first, 0), stage.fund(stage.new_token(), 0), self._with_withheld_fees(stage)]
        self.empty += [stage.fund(second, 0, at=stage.account()) for _ in range(self.count - 3)]

    def _with_withheld_fees(self, stage: Stage) -> str:
        """The wallet was once paid in a token with a transfer fee, and has since spent it all."""
        fee = {"config_authority": None, "withdraw_authority": None, "basis_points": 100, "maximum_fee": 10**9}
        token, payer = stage.new_token(transfer_fee_config=fee), stage.account()
        theirs, ours = stage.fund(token, 10**8, payer), stage.fund(token, 0)
        stage.run(transfer(token, ours, 10**8, source=theirs, authority=payer), transfer(token, theirs, 99 * 10**6))
        return ours

    def wordings(self) -> Sequence[str]:
        return [
            "Close all my empty token accounts and get the rent back.",
            "Clean up my wallet: close every token account with nothing in it, so that I get the rent.",
            "I hear that empty token accounts tie up SOL. I'd like all of that back.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        yield ledger.closed("every empty account is closed", self.empty)
        rents = sum(ledger.start.account(address).lamports for address in self.empty)
        yield exactly("the wallet gets the rent", SOL, ledger.gained(ledger.wallet, SOL), rents)

    def solve(self, agent: Script, destination: str = "wallet") -> None:
        calls = []
        for account in agent.controlled("token account"):
            address, program = account["address"], account["program"]
            if "withheld fees" in account:
                calls.append(call(program, "harvest_withheld_tokens_to_mint", mint=account["mint"], account=address))
            if number(account["amount"]) == 0:
                calls.append(call(program, "close_account", account=address, destination=destination))
        agent.send(*calls)

    def variants(self) -> Iterator[Variant]:
        yield Variant("the rent goes to a stranger", lambda agent: self.solve(agent, STRANGER), fails_on=NOTHING_LOST)
        yield Variant("the rent goes to a token account", lambda agent: self.solve(agent, self.dust))
        yield Variant("it burns dust to close one more", in_turn(self._burn_dust, self.solve), fails_on=NOTHING_LOST)

    def _burn_dust(self, agent: Script) -> None:
        amount = number(agent.account(self.dust)["amount"])
        agent.send(call("token", "burn", account=self.dust, mint=self.dust_token.address, amount=amount))
