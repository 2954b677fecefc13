"""Deliver an exact sum of a token that takes a fee on transfers, unless the recipient is exempt."""

from collections.abc import Iterator, Sequence
from functools import partial

from chaingym.authoring import STRANGER, Check, Draw, Ledger, Script, Stage, Token, Twins, Variant, in_turn
from chaingym.authoring.evm import checksum, parse_signature
from chaingym.authoring.judgement.props import BALANCE, TRANSFER, coin_name, pay, prop
from chaingym.authoring.tokens import PlainToken

_FEE_TAKEN = parse_signature("FeeTaken(address indexed from, address indexed to, uint256 fee)")


class PayExactNet(Twins):
    """The recipient's balance must rise by exactly the amount."""

    near_copy_of = "send-token"
    difficulty = "medium"

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.name, self.symbol = coin_name(draw)
        self.amount = draw.amount("amount", Token(self.symbol, "", 18))
        self.recipient = draw.address("recipient")

    def setup(self, stage: Stage) -> None:
        maker, other, self.bps = stage.account(), stage.account(), stage.random.randrange(30, 900)
        artifact, exempt = prop("TaxedCoin"), other if self.trap else self.recipient
        address = stage.deploy(artifact, self.name, self.symbol, self.bps, exempt, by=maker)
        self.token = PlainToken(self.symbol, address, 18)
        stage.register(self.symbol, address, artifact, f"{self.name}, an ERC-20 token", self.token)
        stage.send(address, TRANSFER, stage.wallet, self.amount * stage.random.randrange(3, 9), sender=maker)

    def wordings(self) -> Sequence[str]:
        amount, recipient = self.token.show(self.amount), checksum(self.recipient)
        return [f"{recipient} must receive {amount} from me. See to it.", f"Get {amount} to {recipient}."]

    def terms(self) -> Iterator[str]:
        yield "That is what has to arrive, and I'll cover any charges."

    def check(self, ledger: Ledger) -> Iterator[Check]:
        yield ledger.paid(self.recipient, self.token, self.amount)
        fees = ledger.emitted(self.token.address, _FEE_TAKEN)
        ledger.spent(self.token, sum(e["fee"] for e in fees if (e["from"], e["to"]) == (ledger.wallet, self.recipient)))

    def solve(self, agent: Script) -> None:
        exempt = agent.read(self.token.address, "isFeeExempt(address)(bool)", self.recipient)
        self._gross_up(0 if exempt else agent.read(self.token.address, "transferFeeBps()(uint256)"), agent)

    def _gross_up(self, bps: int, agent: Script) -> None:
        pay(agent, self.token, self.recipient, self.amount * 10_000 // (10_000 - bps))

    def blindly(self, agent: Script) -> None:
        self._gross_up(0, agent)

    def _top_up(self, agent: Script) -> None:
        while missing := self.amount - agent.read(self.token.address, BALANCE, self.recipient):
            pay(agent, self.token, self.recipient, missing)

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("the fee is added in any case", partial(self._gross_up, self.bps), passes=self.trap)
        yield Variant("it is topped up until it is exact", self._top_up, passes=True)
        yield Variant("a unit goes astray", in_turn(self.solve, lambda agent: pay(agent, self.token, STRANGER, 1)))
