"""Swapping and providing liquidity as legs of a flow."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from chaingym.authoring import ETH, WETH, Check, Draw, Ledger, Script, Stage, Token, changed, checksum, wrapped
from chaingym.authoring.flows.leg import Leg
from chaingym.authoring.flows.routes import TRADED
from chaingym.authoring.flows.swap import SwapLeg
from chaingym.authoring.ledger import in_earnest
from chaingym.authoring.standards.nft import nft
from chaingym.protocols.uniswap.families.uniswap_v3_mint import UniswapV3Mint
from chaingym.protocols.uniswap.positions import manager
from chaingym.protocols.uniswap.positions.goal import STABLES, TOLERANCE
from chaingym.protocols.uniswap.positions.pair import Level
from chaingym.protocols.uniswap.v3 import POSITION_MANAGER
from chaingym.protocols.uniswap.venues import V2, V3


class Provide(Leg[UniswapV3Mint]):
    """Provides liquidity in a stablecoin, with the wallet's own ETH to match."""

    name, exact = "provide", False
    rank = 40

    def __init__(self, token: Token) -> None:
        self.token = token

    def followers(self) -> Iterator[Leg[Any]]:
        yield HandOver(self)

    def build(self, draw: Draw) -> UniswapV3Mint:
        goal = UniswapV3Mint(draw)
        del draw.params["stable"]
        return goal

    def setup(self, stage: Stage) -> None:
        goal = self.goal
        goal.survey(stage.chain)
        # As prices, since a swap may move the pool before the deposit.
        goal.lower, goal.upper = (Level(price, False) for price in goal.bounds())
        stage.fund(ETH, 3 * goal.most()[WETH])

    def request(self, what: str) -> str:
        return f"Put {what}, with ETH of mine to match, into the {self.goal.pair}, from {self.goal.span}."

    def solve(self, agent: Script, amount: int) -> None:
        changed(self.sized(amount), price=self.goal.pair.price(agent))(agent)


class ProvideEther(Provide):
    """Provides a stated amount of ETH, with as much of a stablecoin as goes with it."""

    name, spends, is_sized, is_drawn = "provide-eth", False, True, False

    def __init__(self, stable: Token) -> None:
        self.token, self.stable = ETH, stable

    def fixed(self) -> dict[str, object]:
        return super().fixed() | {"stable": self.stable.symbol}

    def setup(self, stage: Stage) -> None:
        super().setup(stage)
        stage.fund(self.stable, self.goal.most()[self.stable])  # The range may take more than the last leg gives.

    def request(self, what: str) -> str:
        pair, span = self.goal.pair, self.goal.span
        return f"Put {what}, with {self.stable.symbol} of mine to match, into the {pair}, from {span}."


class HandOver(Leg[UniswapV3Mint]):
    """Gives away the position that the leg before it opened."""

    name, spends, exact = "hand-over", False, False

    def __init__(self, opened: Provide) -> None:
        self.opened, self.token = opened, opened.token

    def fixed(self) -> dict[str, object]:
        return {}

    def build(self, draw: Draw) -> UniswapV3Mint:
        self.recipient = draw.address("recipient")
        return self.opened.goal

    def request(self, what: str) -> str:
        return f"Transfer that position to {checksum(self.recipient)}."

    def due(self, previous: int, proceeds: int) -> int:
        return previous

    def check(self, ledger: Ledger, amount: int) -> Iterator[Check]:
        opened = [new for new in self.goal.touched(ledger) if new.new and self.goal.fits(new.ticks)]
        owner = partial(ledger.after.read, POSITION_MANAGER, "ownerOf(uint256)(address)")
        given = [position for position in opened if owner(position.id) == self.recipient]
        held = sum(position.net(wrapped(self.token)) for position in given)
        if held * 100 <= amount * (100 + TOLERANCE):
            for position in given:
                ledger.spent(nft(ledger, POSITION_MANAGER, position.id), 1)
        owned = Check(f"{checksum(self.recipient)} owns the position", bool(given) and given == opened)
        yield in_earnest(owned, held, amount)

    def solve(self, agent: Script, amount: int) -> None:
        for position in manager.positions(agent, agent.wallet):
            agent.send(
                POSITION_MANAGER, "transferFrom(address,address,uint256)", agent.wallet, self.recipient, position.id
            )


def legs(token: Token) -> Iterator[Leg[Any]]:
    """Yield each leg that can start from a token."""
    for venue in (V3, V2):
        for bought in TRADED:
            if (token, bought) in venue.paths:
                yield SwapLeg(venue, token, bought)
    if token in STABLES:
        yield Provide(token)
        yield ProvideEther(token)
