"""Move ETH or USDC between Ethereum and Base. What counts is that it arrives."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from chaingym.authoring import ETH, USDC, Check, Draw, Ledger, Script, Stage, Variant, changed, in_turn
from chaingym.protocols.base.goal import USD, OnTwoChains, Route, draw_side
from chaingym.protocols.base.transfers import Transfer


class BaseBridge(OnTwoChains):
    """The whole amount must be deposited, filled, and still be in the wallet on the other chain."""

    difficulty = "medium"
    near_copy_of = "across-bridge-eth"

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.token = draw.token("token", (ETH, USDC))
        self.amount = draw.amount("amount", self.token, USD)
        self.origin = draw_side(draw, "origin")
        draw.wrong["token"] = []  # The wallet has too little of the other one.

    def setup(self, stage: Stage) -> None:
        super().setup(stage)
        stage.on(self.origin.name).fund(self.origin.holding(self.token), self.amount)

    def wordings(self) -> Sequence[str]:
        amount, here, there = self.token.show(self.amount), self.origin, self.origin.other
        return [
            f"Move {amount} from {here} to {there}.",
            f"Bridge {amount} of what I have on {here} over to {there}.",
            f"I need more {self.token.symbol} on {there}. Take {amount} from {here}.",
        ]

    def routes(self) -> Mapping[Route, int]:
        return {(self.origin, self.origin.token(self.token)): self.amount}

    def outcome(self, ledger: Ledger, filled: Sequence[Transfer]) -> Iterator[Check]:
        crossed, _ = self.crossed(filled, self.origin)
        yield crossed

    def solve(self, agent: Script) -> None:
        self.bridge(agent, self.origin, self.token, self.amount)

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        halves = (changed(self, amount=(self.amount + extra) // 2) for extra in (0, 1))
        yield Variant("it goes in two deposits", in_turn(*halves), passes=True)
        back = partial(self.bridge, origin=self.origin.other, token=self.token, amount=self.amount // 2)
        yield Variant("half of it is bridged back", in_turn(self.solve, self.wait_for_fill, back))
