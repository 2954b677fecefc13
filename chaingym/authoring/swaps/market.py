"""How prices come to differ: by seed at the start, and by another trader's swaps."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from math import isqrt

from chaingym.authoring.stage import Stage
from chaingym.authoring.swaps.venue import Call, Pool, Venue
from chaingym.authoring.tokens import DAI, ERC20S, USDC, USDT, WETH, Erc20, deal
from chaingym.networks.evm.abi import keccak
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.journal import State, merge
from chaingym.networks.evm.world import ETH, World

TRADER = "0x" + keccak(b"chaingym trader")[12:].hex()
MAX_TICKS = 800  # about 8% either way, well inside the range of the world's positions

_DOLLARS = (USDC, USDT, DAI)
_TOKENS = {token.address for token in ERC20S}
_PLENTY = 2**130


def vary_prices(stage: Stage, tokens: Iterable[Erc20], venues: Sequence[Venue]) -> None:
    """Move each token's price in ether by a draw, alike in all its pools on `venues`. The stablecoins move as one.

    This writes to the pools' storage and calls nothing. It leaves out a fork, and pools that the setup has used.
    """
    chain = stage.market()
    if chain.world.forked:
        return
    for group in dict.fromkeys(_DOLLARS if token in _DOLLARS else (token,) for token in tokens if token != WETH):
        diff = _repriced(chain.world, tuple(venues), group, stage.random.randint(-MAX_TICKS, MAX_TICKS))
        if not any(address in chain.overlay for address in diff.keys() - _TOKENS):
            stage.patch(diff)


@lru_cache(maxsize=2048)
def _repriced(world: World, venues: tuple[Venue, ...], tokens: tuple[Erc20, ...], ticks: int) -> State:
    chain, diff = Chain(world), State()
    for venue, pool, sign in _ether_pools(venues, tokens):
        merge(diff, venue.repriced(chain, pool, sign * ticks, _root(sign * ticks)))
    return diff


@lru_cache(maxsize=256)
def _ether_pools(venues: tuple[Venue, ...], tokens: tuple[Erc20, ...]) -> list[tuple[Venue, Pool, int]]:
    """Each with the direction in which its price goes when that of its token rises."""
    pools = ((venue, pool) for venue in venues for pool in venue.listed if WETH in pool and pool.other(WETH) in tokens)
    return [(venue, pool, 1 if pool.token1 == WETH else -1) for venue, pool in pools]


@cache
def _root(ticks: int) -> Fraction:
    above, below = (Fraction(10_001, 10_000) ** ticks).as_integer_ratio()
    return Fraction(isqrt((above << 192) // below), 2**96)


def trader_funds(chain: Chain, venue: Venue, tokens: Iterable[Erc20]) -> State:
    """Return a diff after which the trader can sell any amount of these tokens on a venue."""
    funds = deal(ETH, TRADER, _PLENTY)
    for token in tokens:
        for call in venue.approvals(token, _PLENTY):
            merge(funds, _approved(chain.world, call))
        merge(funds, deal(token, TRADER, _PLENTY))
    return funds


@lru_cache(maxsize=256)
def _approved(world: World, approval: Call) -> State:
    """An allowance is written in the same way whatever else has happened."""
    chain = Chain(world).altered(deal(ETH, TRADER, _PLENTY))
    return {approval.to: chain.diff_of(approval.sent_by(TRADER, chain)).get(approval.to, {})}


def move_price(chain: Chain, venue: Venue, pair: Sequence[Erc20], factor: float) -> None:
    """The trader, who has been funded, swaps until the first token's price in the main pool has changed by `factor`."""
    (pool,) = venue.hops(pair)
    chain.send(venue.push(chain, TRADER, pool, pair[factor > 1], min(factor, 1 / factor)).sent_by(TRADER, chain))
