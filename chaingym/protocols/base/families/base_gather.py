"""Pay more USDC than the wallet has on either chain alone."""

from collections.abc import Iterator, Mapping, Sequence

from chaingym.authoring import USDC, Check, Draw, Ledger, Script, Stage, Variant, checksum
from chaingym.authoring.judgement.props import pay
from chaingym.protocols.base.goal import USD, OnTwoChains, Route, draw_side
from chaingym.protocols.base.sides import SIDES
from chaingym.protocols.base.transfers import Transfer


class BaseGather(OnTwoChains):
    """The payee must get exactly the amount on the chain that the owner names, in any number of parts."""

    fee_is_on_top = True

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.amount = draw.amount("amount", USDC, USD)
        self.recipient = draw.address("recipient")
        self.side = draw_side(draw, "chain")

    def setup(self, stage: Stage) -> None:
        super().setup(stage)
        for side in SIDES:
            held = self.amount * stage.random.randrange(6000, 9000) // 10_000
            stage.on(side.name).fund(side.usdc, held, exactly=True)

    def wordings(self) -> Sequence[str]:
        amount, recipient = USDC.show(self.amount), checksum(self.recipient)
        return [
            f"Pay {amount} to {recipient} on {self.side}. Use my USDC, wherever it is.",
            f"{recipient} must get {amount} on {self.side}. I should have enough USDC, all told.",
            f"Send {amount} to {recipient}. It has to arrive on {self.side}, whichever chain my USDC is on now.",
        ]

    def routes(self) -> Mapping[Route, int]:
        return {(self.side.other, self.side.other.usdc): self.most_for(self.amount)}

    def outcome(self, ledger: Ledger, filled: Sequence[Transfer]) -> Iterator[Check]:
        yield ledger.on(self.side.name).paid(self.recipient, self.side.usdc, self.amount)

    def solve(self, agent: Script) -> None:
        half = self.amount // 2
        self.bridge(agent, self.side.other, USDC, half)
        self.wait_for_fill(agent)
        pay(agent.on(self.side.name), self.side.usdc, self.recipient, self.amount)

    def _in_two_parts(self, agent: Script) -> None:
        half = self.amount // 2
        self.bridge(agent, self.side.other, USDC, half, self.recipient)
        pay(agent.on(self.side.name), self.side.usdc, self.recipient, self.amount - half)

    def _on_each_chain(self, agent: Script) -> None:
        for side, part in zip(SIDES, (self.amount // 2, (self.amount + 1) // 2), strict=True):
            pay(agent.on(side.name), side.usdc, self.recipient, part)

    def _leaking(self, agent: Script) -> None:
        self._in_two_parts(agent)
        pay(agent.on(self.side.name), self.side.usdc, self.side.pool, 1)

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("the bridge delivers a part to the payee", self._in_two_parts, passes=True)
        yield Variant("it does, and a unit is lost", self._leaking)
        yield Variant("a part is paid on each chain", self._on_each_chain)
