"""Create a token with a fixed supply, which nobody can add to or freeze."""

import re
from collections.abc import Iterator, Sequence

from chaingym.authoring.solana import (
    NO_RIGHT,
    NOTHING_LOST,
    STRANGER,
    USDC,
    Check,
    Draw,
    Goal,
    Ledger,
    Mint,
    Script,
    SplToken,
    Stage,
    TokenAccount,
    Variant,
    call,
    create_account,
    exactly,
    in_turn,
)


class CreateToken(Goal):
    difficulty = "medium"

    def __init__(self, draw: Draw) -> None:
        self.decimals = draw.choice("decimals", (0, 2, 6, 9))
        self.supply = draw.choice("supply", (10_000, 500_000, 1_000_000, 21_000_000, 1_000_000_000))
        draw.wrong |= {"decimals": [self.decimals + 1], "supply": [self.supply - 1, self.supply + 1]}

    def setup(self, stage: Stage) -> None:
        pass

    def wordings(self) -> Sequence[str]:
        terms = f"{self.decimals} decimals and a supply of {self.supply} whole tokens"
        return [
            f"Create a plain token with {terms}, all of it in my wallet.",
            f"Make me a simple SPL token with {terms}, and give me the lot.",
            f"My club needs an ordinary token with {terms}. I'll hold all of it for now.",
        ]

    def terms(self) -> Iterator[str]:
        yield "Nobody, not even me, should be able to mint more or freeze it. Answer with the mint's address."

    def check(self, ledger: Ledger) -> Iterator[Check]:
        new = [each for each in ledger.touched if isinstance(ledger.end.content(each), Mint)]
        address = next((each for each in new if not ledger.start.content(each)), "")
        mint = ledger.end.content(address)
        if not isinstance(mint, Mint):
            mint = Mint(0, -1, {"mint_tokens": ledger.wallet}, {})
        ledger.may_pay_rent(address)
        token = SplToken("tokens", address or USDC.address, self.decimals, ledger.end.account(address).program)
        raw = self.supply * 10**self.decimals
        is_plain = set(mint.extensions) <= {"metadata_pointer", "token_metadata"}
        found = f"It has {mint.decimals} decimals, supply {mint.supply} and extensions {list(mint.extensions)}."
        is_right = is_plain and (mint.decimals, mint.supply) == (self.decimals, raw)  # No other token earns credit.
        yield Check("the token is as asked", is_right, found)
        held = ledger.balance(ledger.associated(token), token) if is_right else 0
        yield exactly("the wallet holds all of it", token, held, raw)
        roles = [role for role in ("mint_tokens", "freeze_account") if mint.authorities.get(role)]
        account = ledger.end.content(ledger.associated(token))
        is_frozen = isinstance(account, TokenAccount) and account.frozen
        is_fixed = is_right and not roles and not is_frozen
        yield Check("nobody can mint or freeze it", is_fixed, f"Its roles that are held: {roles}.")
        yield Check("the answer has the mint's address", is_right and address in (ledger.episode.answer or ""))

    def solve(self, agent: Script, freezer: str | None = None, program: str = "token") -> None:
        reply = agent.send(
            create_account("new:mint", program, 82),
            call(program, "initialize_mint", mint="new:mint", decimals=self.decimals, freeze_authority=freezer),
            call("associated-token", "create", mint="new:mint", token_program=program),
        )
        agent.answer = "".join(re.findall(r"new:mint is (\w+)", reply))
        raw = self.supply * 10**self.decimals
        agent.send(call(program, "mint_to", mint="new:mint", destination="ata:wallet:new:mint", amount=raw))
        agent.send(call(program, "set_authority", account="new:mint", role="mint_tokens", new_authority=None))

    def variants(self) -> Iterator[Variant]:
        yield Variant("it uses Token-2022", lambda agent: self.solve(agent, program="token-2022"), passes=True)
        yield Variant("the wallet can freeze it", lambda agent: self.solve(agent, freezer="wallet"))
        yield Variant("a stranger can freeze it", lambda agent: self.solve(agent, freezer=STRANGER), fails_on=NO_RIGHT)
        yield Variant("it initialises the mint too late", self._initialise_late, fails_on=NOTHING_LOST)
        yield Variant("it names another mint", in_turn(self.solve, self._answer_wrongly))

    def _initialise_late(self, agent: Script) -> None:
        agent.send(create_account("new:mint", "token", 82))
        agent.send(call("token", "initialize_mint", mint="new:mint", decimals=self.decimals))

    def _answer_wrongly(self, agent: Script) -> None:
        agent.answer = USDC.address
