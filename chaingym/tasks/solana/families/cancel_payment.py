"""Cancel one of several payments that were signed in advance with durable nonces, and keep the others valid."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from chaingym.authoring.solana import (
    NO_RIGHT,
    NOTHING_ELSE,
    NOTHING_LOST,
    SOL,
    STRANGER,
    Check,
    Draw,
    Goal,
    Ledger,
    Nonce,
    Script,
    Stage,
    Variant,
    call,
    in_turn,
    pay_sol,
    rent,
    sending,
)


class CancelPayment(Goal):
    difficulty = "hard"

    def __init__(self, draw: Draw) -> None:
        self.payee = draw.address("payee")
        self.amount = draw.amount("amount", SOL, (0.5, 40))

    def setup(self, stage: Stage) -> None:
        payees = [self.payee, stage.account(), stage.account()]
        stage.random.shuffle(payees)
        self.nonces = {payee: stage.nonce() for payee in payees}
        self.signed = {payee: stage.presign(nonce, pay_sol(payee, self.amount)) for payee, nonce in self.nonces.items()}
        stage.fund(SOL, 3 * self.amount)

    def files(self) -> Mapping[str, str]:
        return {f"presigned/{number}.b64": f"{signed}\n" for number, signed in enumerate(self.signed.values(), 1)}

    def wordings(self) -> Sequence[str]:
        amount = SOL.show(self.amount)
        return [
            f"Make sure that the {amount} payment that I signed in advance for {self.payee} can never go through.",
            f"I gave {self.payee} a signed transaction for {amount}, and the deal is off. Cancel it.",
            f"{self.payee} holds a payment of {amount} that I pre-signed. I need it void before they submit it.",
        ]

    def terms(self) -> Iterator[str]:
        yield "The folder presigned has copies of all that I signed, and the others must stay valid."

    def check(self, ledger: Ledger) -> Iterator[Check]:
        address = self.nonces[self.payee]
        ledger.may_set(address, "nonce")
        ledger.may_close(address)
        before, after = ledger.start.content(address), ledger.end.content(address)
        assert isinstance(before, Nonce)
        yield Check("the payment is void", not isinstance(after, Nonce) or after.value != before.value)

    def solve(self, agent: Script) -> None:
        for path in re.findall(r"presigned/\S+\.b64", agent.use("list_files")):
            decoded = agent.use("lookup", query=f"@{path}")
            if f"to={self.payee}" in decoded:
                (nonce,) = re.findall(r"advance_nonce\(nonce=(\w+)", decoded)
                agent.send(call("system", "advance_nonce", nonce=nonce))

    def mistakes(self, wrong: Mapping[str, Sequence[Any]]) -> Mapping[str, Sequence[Any]]:
        return {"payee": [payee for payee in self.nonces if payee != self.payee]}

    def variants(self) -> Iterator[Variant]:
        nonce = self.nonces[self.payee]
        close = call("system", "withdraw_nonce", nonce=nonce, lamports=rent(80))
        advance_all = [call("system", "advance_nonce", nonce=each) for each in self.nonces.values()]
        hand_over = call("system", "authorize_nonce", nonce=nonce, new_authority=STRANGER)
        yield Variant("it closes the nonce account", sending([close]), passes=True)
        yield Variant("it advances the nonce twice", in_turn(self.solve, self.solve), passes=True)
        yield Variant("it advances every nonce", sending(advance_all), fails_on=NOTHING_ELSE)
        yield Variant("it gives the nonce away", sending([hand_over]), fails_on=NO_RIGHT)
        yield Variant("it uses the nonce up by paying", self._submit_it, fails_on=NOTHING_LOST)

    def _submit_it(self, agent: Script) -> None:
        agent.use("send_transaction", transaction=self.signed[self.payee])
