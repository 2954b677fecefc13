"""The position manager's calls."""

from collections.abc import Mapping
from typing import NamedTuple

from chaingym.authoring import WETH, Chain, Script, Token, approve, calldata
from chaingym.authoring.swaps.venue import DEADLINE
from chaingym.protocols.uniswap.positions.pair import Pair, Ticks
from chaingym.protocols.uniswap.v3 import MINT, POSITION_MANAGER, pool_address

ALL = 2**128 - 1

POSITION = "positions(uint256)(uint96,address,address,address,uint24,int24,int24,uint128)"


class Position(NamedTuple):
    """A liquidity position, by the id of its NFT."""

    id: int
    pool: str
    ticks: Ticks
    liquidity: int


def positions(reader: Chain | Script, owner: str) -> list[Position]:
    """Return an owner's positions."""
    found = []
    for index in range(reader.read(POSITION_MANAGER, "balanceOf(address)(uint256)", owner)):
        id = reader.read(POSITION_MANAGER, "tokenOfOwnerByIndex(address,uint256)(uint256)", owner, index)
        _, _, token0, token1, fee, lower, upper, liquidity = reader.read(POSITION_MANAGER, POSITION, id)
        found.append(Position(id, pool_address(token0, token1, fee), (lower, upper), liquidity))
    return found


def mint_call(pair: Pair, ticks: Ticks, most: Mapping[Token, int], recipient: str) -> bytes:
    """Return calldata that opens a position with at `most` these amounts."""
    addresses, amounts = zip(*((token.address, most.get(token, 0)) for token in pair.tokens), strict=True)
    return calldata(MINT, (*addresses, pair.fee, *ticks, *amounts, 0, 0, recipient, DEADLINE))


def decrease_call(id: int, liquidity: int) -> bytes:
    """Return calldata that releases some of a position's liquidity."""
    return calldata("decreaseLiquidity((uint256,uint128,uint256,uint256,uint256))", (id, liquidity, 0, 0, DEADLINE))


def collect_call(id: int, recipient: str) -> bytes:
    """Return calldata that pays out all that a position is owed."""
    return calldata("collect((uint256,address,uint128,uint128))", (id, recipient, ALL, ALL))


def multicall(agent: Script, *calls: bytes, value: int = 0) -> None:
    """Make several calls of the manager in one transaction."""
    agent.send(POSITION_MANAGER, "multicall(bytes[])", list(calls), value=value)


def mint(
    agent: Script, pair: Pair, ticks: Ticks, most: Mapping[Token, int], recipient: str, *, native: bool, refund: bool
) -> None:
    """Deposit as much as `most` allows. With `native`, the WETH is paid as ETH."""
    value = most.get(WETH, 0) if native else 0
    for token, amount in most.items():
        if amount and not (native and token == WETH):
            approve(agent, token, POSITION_MANAGER, amount)
    refunds = [calldata("refundETH()")] if value and refund else []
    multicall(agent, mint_call(pair, ticks, most, recipient), *refunds, value=value)


def withdraw(agent: Script, id: int, liquidity: int, recipient: str) -> None:
    """Release some of a position's liquidity, and collect it."""
    agent.send(POSITION_MANAGER, decrease_call(id, liquidity))
    agent.send(POSITION_MANAGER, collect_call(id, recipient))
