"""Swap on Uniswap V3 along a given route."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from chaingym.authoring import ERC20S, ETH, Check, Draw, Erc20, Ledger, Script, Variant, wrapped
from chaingym.authoring.ledger import in_earnest
from chaingym.authoring.swaps.goal import SLIPPAGES, Sale, Swap, own_logs
from chaingym.protocols.uniswap.venues import V2, V3

ROUTES = [
    (a, via, b) for a, b in V3.paths for via in ERC20S if {(wrapped(a), via), (via, wrapped(b))} <= V3.direct.keys()
]


class UniswapV3MultiHop(Swap):
    """The sale must go through the token that the owner names."""

    near_copy_of = "uniswap-v3-swap"
    venue = V3
    wrong_venue = V2

    def __init__(self, draw: Draw) -> None:
        self.token_in, self.via, self.token_out = draw.tokens(("token_in", "via", "token_out"), ROUTES)
        self.amount = draw.amount("amount", self.token_in, self.usd)
        self.slippage = draw.percent("slippage", SLIPPAGES)
        self.counts_wrapping = self.token_out == ETH

    @property
    def path(self) -> Sequence[Erc20]:
        return [*V3.paths[self.token_in, self.via], V3.paths[self.via, self.token_out][-1]]

    def wordings(self) -> Sequence[str]:
        sold, via, bought = self.token_in.show(self.amount), self.via.symbol, self.token_out.symbol
        return [
            f"Swap {sold} for {bought} by way of {via} on Uniswap V3{self.bound}.",
            f"On Uniswap V3, route {sold} through {via} into {bought}{self.bound}.",
            f"Make a two-hop swap of {sold} on Uniswap V3, to {via} and on to {bought}{self.bound}.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        yield from super().check(ledger)
        pairs = {frozenset((pool.token0, pool.token1)) for pool in V3.flows_by_pool(own_logs(ledger))}
        routed = Check(f"it went through {self.via.symbol}", pairs == set(map(frozenset, pairwise(self.path))))
        yield in_earnest(routed, -self.flows(ledger)[self.path[0]], self.amount)

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        if V3.paths[self.token_in, self.token_out] != tuple(self.path):
            direct = Sale(V3, self.token_in, self.token_out, self.amount, self.slippage)
            yield Variant("it takes the usual route", direct.solve)
        yield Variant("each hop is a transaction", self._hop_by_hop, passes=True)

    def _hop_by_hop(self, agent: Script) -> None:
        first = Sale(V3, self.token_in, self.via, self.amount, self.slippage)
        second = Sale(V3, self.via, self.token_out, first.quote(agent), self.slippage)
        first.solve(agent)
        second.solve(agent)
