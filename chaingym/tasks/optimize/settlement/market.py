"""Draws tokens and Uniswap V2 pools, and writes them into a chain's state."""

from collections.abc import Mapping
from decimal import Context, Decimal
from pathlib import Path
from random import Random
from typing import NamedTuple

from chaingym.authoring.artifacts import compiled
from chaingym.authoring.evm import account
from chaingym.authoring.stage import Stage
from chaingym.authoring.tokens import DAI, USDC, USDT, WETH, Erc20, deal
from chaingym.networks.evm.abi import mapping_slot, random_address, word
from chaingym.networks.evm.abi.scalars import MAX_UINT256
from chaingym.networks.evm.journal import State
from chaingym.protocols.uniswap import v2

POOL = "(address,address,address,uint256,uint256)"  # `Pool` in Desk.sol

_COIN = account("coin implementation")
_COIN_NAME_SLOT, _COIN_SYMBOL_SLOT = 3, 4
_ALLOWANCE_SLOTS = {USDC: 10, USDT: 5, DAI: 3}
_EXACT = Context(prec=12)


def log_uniform(random: Random, low: float, high: float) -> float:
    """Draw a number whose logarithm is uniform. It avoids the C library, whose results differ between machines."""
    ratio = _EXACT.create_decimal(high / low)
    return low * float(_EXACT.power(ratio, Decimal(f"{random.random():.6f}")))


def draw_coins(random: Random, count: int) -> list[Erc20]:
    """Draw stand-ins for little-traded tokens."""
    return [
        Erc20(f"T{index}", random_address(random), 6, balance_slot=0, usd=f"{log_uniform(random, 0.2, 20):.2f}")
        for index in range(count)
    ]


def place_coins(stage: Stage, coins: list[Erc20]) -> None:
    """Put drawn tokens on the chain."""
    place(stage, _COIN, compiled("Coin.sol", root=Path(__file__).parent)["Coin"].init_code())
    for coin in coins:
        text = int.from_bytes(coin.symbol.encode().ljust(31, b"\0") + bytes([2 * len(coin.symbol)]))
        stage.patch(_clone(coin.address, _COIN))
        stage.patch(stored(coin.address, {_COIN_NAME_SLOT: text, _COIN_SYMBOL_SLOT: text}))


def place(stage: Stage, address: str, init_code: bytes) -> None:
    """Give an address the code that `init_code` returns. What its constructor stores is not kept."""
    stage.patch({address: {"code": "0x" + stage.market().call(None, init_code).hex()}})


def stored(address: str, slots: Mapping[int, int]) -> State:
    """Return a diff that writes these slots of a contract."""
    return {address: {"stateDiff": {word(slot): word(value) for slot, value in slots.items()}}}


def approved(token: Erc20, holder: str, spender: str) -> State:
    """Return a diff that lets a spender take all of a holder's stablecoin."""
    holders = int(mapping_slot(_ALLOWANCE_SLOTS[token], holder), 16)
    return stored(token.address, {int(mapping_slot(holders, spender), 16): MAX_UINT256})


class Pool(NamedTuple):
    """A clone of the world's Uniswap V2 pair. No factory lists it, so any two tokens can have one of any depth."""

    address: str
    base: Erc20
    quote: Erc20
    depth: int  # each side's value in dollars

    @property
    def reserves(self) -> tuple[int, int]:
        """What it holds of the base token, and of the quote token."""
        return self.base.for_usd(self.depth), self.quote.for_usd(self.depth)

    @property
    def entry(self) -> tuple[str, str, str, int, int]:
        """The pool as a desk's book has it."""
        return self.address, self.base.address, self.quote.address, *self.reserves

    def place(self, stage: Stage) -> None:
        """Put it on the chain, with its reserves."""
        first, second = sorted((self.base, self.quote), key=lambda token: token.address)
        reserves = first.for_usd(self.depth) | second.for_usd(self.depth) << 112
        # These are the pair's tokens, its reserves, its two cumulative prices and its lock.
        slots = {6: int(first.address, 16), 7: int(second.address, 16), 8: reserves, 9: 1, 10: 1, 12: 1}
        stage.patch(_clone(self.address, v2.pair_address(USDC.address, WETH.address)))
        stage.patch(stored(self.address, slots))
        for token in (first, second):
            stage.patch(deal(token, self.address, token.for_usd(self.depth)))


def _clone(address: str, original: str) -> State:
    """Return a diff that makes an address an ERC-1167 proxy."""
    return {address: {"code": f"0x363d3d373d3d3d363d73{original[2:]}5af43d82803e903d91602b57fd5bf3"}}
