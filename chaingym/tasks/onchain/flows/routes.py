"""Which leg may follow which, and a flow as text: its first token, then its legs, as in "ETH > stake > aave-supply"."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from chaingym.env.chain.world import ETH, Token
from chaingym.tasks.onchain.flows.leg import Leg
from chaingym.tasks.onchain.flows.legs import Bridge, HandOver, Pay, Provide, Stake, Swap
from chaingym.tasks.onchain.flows.lending import Borrow, Repay, Supply, Withdraw
from chaingym.tasks.onchain.lending.aave import DEBTS, DEPOSITS
from chaingym.tasks.onchain.lending.morpho import MorphoCollateral, MorphoDebt
from chaingym.tasks.onchain.positions.goal import STABLES
from chaingym.tasks.onchain.swaps.uniswap import V2, V3
from chaingym.tasks.world.protocols.morpho import MARKETS
from chaingym.tasks.world.tokens import DAI, USDC, USDT, WBTC, WETH, wrapped

TRADED = (WETH, USDC, USDT, DAI, WBTC)
FIRST = (ETH, *TRADED)

Route = Sequence[Leg[Any]]


def _spending(token: Token) -> Iterator[Leg[Any]]:
    asset = wrapped(token)
    if asset == WETH:
        yield Stake(token)
    for venue in (V3, V2):
        yield from (Swap(venue, token, bought) for bought in TRADED if (token, bought) in venue.paths)
    if asset in DEPOSITS:
        yield Supply("aave-supply", DEPOSITS[asset], token)
    yield from (Supply("morpho-supply", MorphoCollateral(m), token) for m in MARKETS if m.collateral == asset)
    if asset in STABLES:
        yield Provide(token)
    if asset in (WETH, *STABLES):
        yield from (Bridge(token, own) for own in (True, False))
    if token in TRADED:
        yield Pay(token)


def _candidates(first: Token, route: Route) -> Iterator[Leg[Any]]:
    last = route[-1] if route else None
    if last is None:
        yield from _spending(first)
        if first in (*STABLES, DAI):
            repay = Repay("aave", DEBTS[first], DEPOSITS[WETH])
            repay.claims = (*repay.claims, DEPOSITS[first].asset)  # nobody repays a token and then lends it there
            yield repay
            yield from (Repay("morpho", MorphoDebt(m), MorphoCollateral(m)) for m in MARKETS if m.loan == first)
    elif last.gives:
        if isinstance(last, Repay):
            yield Withdraw(last)
        yield from (leg for leg in _spending(last.gives) if not isinstance(last, Swap) or not isinstance(leg, Swap))
    elif isinstance(last, Provide):
        yield HandOver(last)
    elif isinstance(last, Supply):
        if isinstance(last.position, MorphoCollateral):
            yield Borrow("morpho", MorphoDebt(last.position.market))
        else:
            yield from (Borrow("aave", DEBTS[token]) for token in TRADED if token != last.position.token)


def following(first: Token, route: Route) -> list[Leg[Any]]:
    claimed = [claim for leg in route for claim in leg.claims]
    if route and isinstance(route[0], Repay) and len(route) > 1:
        claimed.append(route[0].collateral.asset)
    return [leg for leg in _candidates(first, route) if not any(claim in claimed for claim in leg.claims)]


def walk(random: Random, length: int) -> tuple[Token, Route]:
    """A route of at most that length. Each kind of leg that can follow is as likely as any other.

    Walks share their legs, so `read` the route to get legs that can be changed.
    """
    first, route = random.choice((ETH, ETH, *FIRST)), tuple[Leg[Any], ...]()
    while len(route) < length and (kinds := _following_by_kind(first, route)):
        route += (random.choice(random.choice(kinds)),)
    return first, route


@lru_cache(maxsize=1024)
def _following_by_kind(first: Token, route: tuple[Leg[Any], ...]) -> list[list[Leg[Any]]]:
    legs = following(first, route)
    return [[leg for leg in legs if type(leg) is kind] for kind in dict.fromkeys(map(type, legs))]


def show(flow: tuple[Token, Route]) -> str:
    return " > ".join([flow[0].symbol, *(leg.name for leg in flow[1])])


def read(text: object) -> tuple[Token, Route]:
    symbol, *names = (" ".join(part.lower().split()) for part in str(text).split(">"))
    if not (first := next((token for token in FIRST if token.symbol.lower() == symbol), None)):
        raise ValueError(f"it must start with one of {', '.join(token.symbol for token in FIRST)}, and then '>'.")
    route: list[Leg[Any]] = []
    for name in names:
        legs = following(first, route)
        if not (found := [leg for leg in legs if leg.name.lower() == name]):
            options = ", ".join(leg.name for leg in legs) or "nothing"
            raise ValueError(f"{show((first, route))!r} can be followed by {options}.")
        route.append(found[0])
    return first, route
