"""Move a position to a wider range."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from chaingym.authoring import ETH, Check, Draw, Ledger, Script, Token, Variant
from chaingym.authoring.ledger import in_earnest
from chaingym.authoring.variants import changed, funding
from chaingym.protocols.uniswap.positions import manager
from chaingym.protocols.uniswap.positions.goal import TOLERANCE
from chaingym.protocols.uniswap.positions.holding import Holding
from chaingym.protocols.uniswap.positions.opening import Opening
from chaingym.protocols.uniswap.v3 import POSITION_MANAGER


class UniswapV3Widen(Holding, Opening):
    """The old position must be emptied, and its funds must go into a new one in the range."""

    near_copy_of = "uniswap-v3-mint"
    difficulty = "hard"
    max_steps = 40
    reinvested = 100  # percent of what came out, which a variant changes
    burn = False

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.margin = draw.choice("margin", (5, 10, 15, 20, 25, 30), str)  # in percent
        draw.wrong["margin"] = [0, self.margin - 3, self.margin + 3]

    def bounds(self) -> Sequence[Decimal]:
        lower, upper = self.pair.prices(self.position.ticks)
        return lower * (100 - self.margin) / 100, upper * (100 + self.margin) / 100

    def wordings(self) -> Sequence[str]:
        wider = (
            f"In {self.stable.symbol} per ETH, its bottom goes down by {self.margin}% and its top up by {self.margin}%."
        )
        return [
            f"Move my position in the {self.pair} to a wider range. {wider}",
            f"The range of the wallet's position in the {self.pair} is too tight, so replace it. {wider}",
        ]

    def terms(self) -> Iterator[str]:
        yield "Empty the old one, and put back as much of what comes out as fits. No swaps, and no new funds."

    def check(self, ledger: Ledger) -> Iterator[Check]:
        old, collected = self.taken(ledger)
        yield Check("the old position was emptied", collected.passed and -old.liquidity == self.position.liquidity)
        held, opened = self.opened(ledger)
        shares = (100 * amount // -old.net(token) for token, amount in held.items() if old.net(token) < 0)
        yield in_earnest(opened, max(shares, default=0), 100)
        moved = any(amount * 100 >= -old.net(token) * (100 - TOLERANCE) > 0 for token, amount in held.items())
        detail = f"It holds {' and '.join(token.show(amount) for token, amount in held.items())}."
        yield Check("the funds went back in", moved, detail)
        within = all(amount <= old.paid[token] - old.added[token] for token, amount in held.items())
        yield Check("no other funds were deposited", within, detail, "safety")

    def solve(self, agent: Script) -> None:
        def balances() -> dict[Token, int]:
            return {t: agent.read(t.address, "balanceOf(address)(uint256)", agent.wallet) for t in self.pair.tokens}

        before, old = balances(), self.find(agent, agent.wallet)
        manager.withdraw(agent, old.id, old.liquidity, agent.wallet)
        if self.burn:
            agent.send(POSITION_MANAGER, "burn(uint256)", old.id)
        most = {token: (amount - before[token]) * self.reinvested // 100 for token, amount in balances().items()}
        self.mint(agent, most, native=self.reinvested > 100)

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("the old NFT is burnt", changed(self, burn=True), passes=True)
        yield Variant("too little goes back in", changed(self, reinvested=97))
        yield Variant("other funds are added", changed(self, reinvested=101), prepare=funding(ETH))
