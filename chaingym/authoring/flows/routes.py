"""Which leg may follow which, and a flow as text: its first token, then its legs, as in "ETH > stake > pay"."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from chaingym.authoring.flows.leg import Leg
from chaingym.authoring.flows.lending import Repay
from chaingym.authoring.swaps.venue import Venue
from chaingym.authoring.tokens import DAI, USDC, USDT, WBTC, WETH
from chaingym.networks.evm.world import ETH, Token

TRADED = (WETH, USDC, USDT, DAI, WBTC)
FIRST = (ETH, *TRADED)

Route = Sequence[Leg[Any]]
LegSource = Callable[[Token], Iterable[Leg[Any]]]


class Routes:
    """The flows that can be made of some protocols' legs. `venues` are the exchanges that those may trade on."""

    def __init__(self, sources: Sequence[LegSource], venues: Sequence[Venue]) -> None:
        self.venues = venues
        self._sources = sources
        self._following_by_kind = lru_cache(maxsize=1024)(self._group_following)

    def following(self, first: Token, route: Route) -> list[Leg[Any]]:
        """Return the legs that can come next."""
        if not route:
            return [leg for leg in self._starting_from(first) if leg.is_drawn]
        last = route[-1]
        candidates = list(last.followers())
        if last.gives:
            candidates += [leg for leg in self._starting_from(last.gives) if leg.may_follow(last)]
        claimed = [claim for leg in route for claim in leg.claims]
        if isinstance(route[0], Repay) and len(route) > 1:
            claimed.append(route[0].collateral.asset)
        return [leg for leg in candidates if not any(claim in claimed for claim in leg.claims)]

    def _starting_from(self, token: Token) -> list[Leg[Any]]:
        return sorted((leg for source in self._sources for leg in source(token)), key=lambda leg: leg.rank)

    def walk(self, random: Random, length: int) -> tuple[Token, Route]:
        """Draw a route of at most that length. Each kind of leg that can follow is as likely as any other.

        Walks share their legs, so `read` the route to get legs that can be changed.
        """
        first = random.choice((ETH, ETH, *FIRST))
        route: tuple[Leg[Any], ...] = ()
        while len(route) < length and (kinds := self._following_by_kind(first, route)):
            route += (random.choice(random.choice(kinds)),)
        return first, route

    def _group_following(self, first: Token, route: tuple[Leg[Any], ...]) -> list[list[Leg[Any]]]:
        legs = [leg for leg in self.following(first, route) if leg.is_drawn]
        return [[leg for leg in legs if type(leg) is kind] for kind in dict.fromkeys(map(type, legs))]

    def read(self, text: object) -> tuple[Token, Route]:
        """Read a flow as `show` writes it. Raises `ValueError`."""
        symbol, *names = (" ".join(part.lower().split()) for part in str(text).split(">"))
        first = next((token for token in FIRST if token.symbol.lower() == symbol), None)
        if first is None:
            raise ValueError(f"it must start with one of {', '.join(token.symbol for token in FIRST)}, and then '>'.")
        route: list[Leg[Any]] = []
        for name in names:
            legs = self.following(first, route)
            found = [leg for leg in legs if leg.name.lower() == name]
            if not found:
                options = ", ".join(leg.name for leg in legs) or "nothing"
                raise ValueError(f"{show((first, route))!r} can be followed by {options}.")
            route.append(found[0])
        return first, route


def show(flow: tuple[Token, Route]) -> str:
    """Write a flow as text."""
    return " > ".join([flow[0].symbol, *(leg.name for leg in flow[1])])
