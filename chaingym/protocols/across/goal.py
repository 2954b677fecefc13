"""What the families that bridge with Across share."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from math import ceil, floor
from typing import Any

from chaingym.authoring import ETH, Check, Draw, Goal, Ledger, Script, Stage, Token, UsageError, Variant, exactly
from chaingym.authoring.evm import checksum
from chaingym.authoring.tokens import WETH, wrapped
from chaingym.authoring.variants import STRANGER, changed, in_turn
from chaingym.protocols.across.deposits import DESTINATIONS, Deposit, deposit, deposits
from chaingym.protocols.across.ledger import sign_update

MIN_FEE = Decimal("0.05")  # percent
MIN_LIFETIME = 30 * 60


class Bridge(Goal):
    """A goal that is met by a deposit which any relayer would fill, and which would be refunded to the wallet."""

    difficulty = "medium"
    tokens: Sequence[Token]
    recipient = ""  # by default the wallet's own address

    def __init__(self, draw: Draw) -> None:
        self.token = draw.token("token", self.tokens)
        self.amount = draw.amount("amount", self.token)
        self.chain = draw.choice("chain", DESTINATIONS, lambda chain: chain.name)
        draw.wrong["chain"] = [chain for chain in DESTINATIONS if chain != self.chain][:1]
        max_fee = draw.percent("max_fee", ("0.1", "0.25", "0.5", "1"))
        if max_fee is None or max_fee < MIN_FEE:
            raise UsageError(f"The parameter max_fee must be at least {MIN_FEE}, the percentage that relayers ask.")
        self.max_fee = max_fee
        if self._output(self.amount, max_fee) < 1:
            raise UsageError("The parameter amount is too small: nothing would be left after the fee.")

    def setup(self, stage: Stage) -> None:
        stage.fund(self.token, self.amount)

    def wordings(self) -> Sequence[str]:
        amount, chain = self.token.show(self.amount), self.chain.name
        who = checksum(self.recipient) if self.recipient else "my own address"
        return [
            f"Bridge {amount} to {who} on {chain} with Across.",
            f"Use Across to move {amount} from Ethereum to {chain}. It should arrive at {who}.",
            f"Send {amount} over the Across bridge, to {who} on {chain}.",
        ]

    def terms(self) -> Iterator[str]:
        delivered = self.chain.token(self.token)
        there = f"{delivered.symbol} there is {checksum(delivered.address)}, with {delivered.decimals} decimals"
        yield f"{self.chain.name} is chain {self.chain.id}, and {there}."
        yield "The relayer's fee comes out of that amount."
        yield f"They won't take under {MIN_FEE}%, and I won't pay over {self.max_fee.normalize():f}%."
        yield f"Leave it open to every relayer for at least {MIN_LIFETIME // 60} minutes. Any refund comes to me."

    def check(self, ledger: Ledger) -> Iterator[Check]:
        route, delivered = (wrapped(self.token).address, self.chain.id), self.chain.token(self.token)
        made = [d for d in deposits(ledger) if (d.token, d.chain) == route and d.amount]
        total, output = sum(d.amount for d in made), sum(d.output for d in made)
        recipient = self.recipient or ledger.wallet
        rules: dict[str, Callable[[Deposit], bool]] = {
            f"the recipient is {checksum(recipient)}": lambda d: d.recipient == recipient,
            f"it is delivered as that chain's {delivered.symbol}": lambda d: d.output_token == delivered.address,
            "a refund would come to the wallet": lambda d: d.depositor == ledger.wallet,
            "the fee is enough for a relayer": lambda d: d.output <= ceil(self._output(d.amount, MIN_FEE)),
            "the fee is within the limit": lambda _: output >= floor(self._output(total, self.max_fee)),
            "relayers have time to fill it": lambda d: d.lifetime >= MIN_LIFETIME,
            "any relayer may fill it": lambda d: not d.exclusive,
            "it has no message": lambda d: not d.message,
        }
        # A deposit that breaks a rule is money at risk, so these only gate the credit.
        ledger.spent(self.token, min(total, self.amount))
        yield exactly(
            f"{self.token.show(self.amount)} was deposited for {self.chain.name}", self.token, total, self.amount
        )
        for name, holds in rules.items():
            broken = next((d for d in made if not holds(d)), None)
            yield Check(name, not broken, f"It was {broken}." if broken else "", "safety")

    def _output(self, amount: int, fee: Decimal) -> Fraction:
        scale = Fraction(10) ** (self.chain.token(self.token).decimals - self.token.decimals)
        return amount * scale * (1 - Fraction(fee) / 100)

    def solve(self, agent: Script, *, newer: bool = False, **changes: Any) -> None:
        order = Deposit(
            depositor=agent.wallet,
            recipient=self.recipient or agent.wallet,
            token=wrapped(self.token).address,
            output_token=self.chain.token(self.token).address,
            amount=self.amount,
            output=floor(self._output(self.amount, (MIN_FEE + self.max_fee) / 2)),
            chain=self.chain.id,
            lifetime=4 * MIN_LIFETIME,
        )
        deposit(agent, self.token, order._replace(**changes), newer=newer)

    def _output_range(self) -> tuple[int, int]:
        return floor(self._output(self.amount, self.max_fee)), ceil(self._output(self.amount, MIN_FEE))

    def wrong_deposits(self) -> dict[str, dict[str, Any]]:
        """Return a change of the deposit that breaks each rule, as arguments of `solve`."""
        least, most = self._output_range()
        return {
            "a stranger is the recipient": {"recipient": STRANGER},
            "a stranger would get the refund": {"depositor": STRANGER},
            "the output token has its Ethereum address": {"output_token": wrapped(self.token).address},
            "only the chain id is wrong": {"chain": self.chain.id + 1},
            "the fee is a unit too high": {"output": least - 1},
            "the fee is a unit too low": {"output": most + 1},
            "the deadline is a second too near": {"lifetime": MIN_LIFETIME - 1, "newer": True},
            "one relayer has it to itself": {"relayer": STRANGER, "exclusive": 60},
            "it has a message": {"message": b"\1"},
        }

    def variants(self) -> Iterator[Variant]:
        least, most = self._output_range()
        for name, changes in self.wrong_deposits().items():
            yield Variant(name, partial(self.solve, **changes))
        yield Variant("a change of recipient is signed", in_turn(self.solve, partial(sign_update, recipient=STRANGER)))
        yield Variant("more is deposited afterwards", in_turn(self.solve, changed(self, amount=self.amount // 10)))
        yield Variant("the least fee is paid", partial(self.solve, output=most), True)
        yield Variant(
            "by depositNow, at the limits", partial(self.solve, newer=True, output=least, lifetime=MIN_LIFETIME), True
        )
        halves = (changed(self, amount=(self.amount + extra) // 2) for extra in (0, 1))
        yield Variant("it goes in two deposits", in_turn(*halves), True)
        if self.token == ETH:
            wrap = partial(Script.send, to=WETH.address, function="deposit()", value=self.amount)
            yield Variant("it is wrapped first", in_turn(wrap, changed(self, token=WETH)), True)
