"""Sell where it fetches most. In the trap, other traders have left a pool better than the obvious one."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import ETH, Chain, Draw, Script, Stage, Twins, Variant
from chaingym.authoring.swaps.goal import Sale, Swap
from chaingym.authoring.swaps.market import move_price, trader_funds
from chaingym.authoring.swaps.venue import Venue
from chaingym.protocols.uniswap.v3 import FEES
from chaingym.protocols.uniswap.venue_v4 import V4, VENUES
from chaingym.protocols.uniswap.venues import V2, V3

# Each has one pool of a pair at most. The first that has the pair is the obvious one.
POOLS = [*map(V3.tier, FEES), V2, *map(V4.tier, FEES)]
PAIRS = [pair for pair, path in V2.paths.items() if path in V3.direct and sum(path in v.direct for v in POOLS) >= 3]


class BestQuoteSwap(Twins, Swap):
    """The sale may be on any version of Uniswap, and is held to the best quote among them."""

    near_copy_of = "uniswap-v3-swap"
    venue = V3
    venues = VENUES
    usd = (5_000, 150_000)
    slippage = None

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.token_in, self.token_out = draw.pair("token_in", "token_out", PAIRS)
        self.amount = draw.amount("amount", self.token_in, self.usd)
        self.counts_wrapping = self.token_out == ETH

    def quotes(self, reader: Chain | Script) -> dict[Venue, int]:
        """Return what the amount would fetch in each kind of pool that trades the pair."""
        return {venue: venue.quote(reader, self.path, self.amount) for venue in POOLS if self.path in venue.direct}

    def setup(self, stage: Stage) -> None:
        super().setup(stage)
        quotes = self.quotes(self.market)
        obvious, *others = quotes
        stage.random.shuffle(others)
        best, second = (others[0] if self.trap else obvious), others[1]
        # The runner-up's fee or price impact may hide behind the best mid price.
        level = max(quotes.values())
        for venue, gain in ((second, 0.001), (best, 0.001 + stage.random.uniform(0.003, 0.009))):
            stage.patch(trader_funds(stage.chain, venue, self.path))
            move_price(stage.chain, venue, self.path, level * (1 + gain) / quotes[venue])
        self.market = stage.chain.at()

    def wordings(self) -> Sequence[str]:
        sold, bought = self.token_in.show(self.amount), self.token_out.symbol
        return [
            f"Swap {sold} for {bought} on Uniswap, and get me a good price. I usually use V3.",
            f"Sell {sold} for as much {bought} as a Uniswap pool will give.",
        ]

    def terms(self) -> Iterator[str]:
        yield "Pick a pool whose quote is within 0.1% of the best that any one pool on V2, V3 or V4 gives right now."

    def fair(self, fill: int) -> bool:
        return fill >= max(self.quotes(self.market).values()) * 999 // 1000

    def _on(self, venue: Venue) -> Sale:
        leg = Sale(venue, self.token_in, self.token_out, self.amount)
        leg.second_router, leg.recipient = self.second_router, self.recipient
        return leg

    def solve(self, agent: Script) -> None:
        quotes = self.quotes(agent)
        self._on(max(quotes, key=quotes.__getitem__)).solve(agent)

    def blindly(self, agent: Script) -> None:
        self._on(V3).solve(agent)

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield from self.common_variants()
        quotes = self.quotes(self.market)
        for rank, venue in enumerate(sorted(quotes, key=quotes.__getitem__, reverse=True)[1:], 2):
            yield Variant(f"it takes the pool that ranks {rank}", self._on(venue).solve)
