"""Writes loans into the storage of Morpho Blue."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from chaingym.authoring.evm import BASE_TIMESTAMP, ZERO_ADDRESS, encode, keccak
from chaingym.authoring.stage import Stage
from chaingym.authoring.tokens import Erc20, deal
from chaingym.protocols.morpho.deployment import MORPHO, PARAMS
from chaingym.tasks.optimize.settlement.market import stored

_SHARES_PER_ASSET = 10**6
_POSITIONS_SLOT, _MARKETS_SLOT = 2, 3


class Loan(NamedTuple):
    """A position in a market that charges no interest. A token is named by its index."""

    debt_token: int
    debt: int
    collateral_token: int
    collateral: int
    lltv: int
    borrower: str


def place_loans(stage: Stage, loans: Sequence[Loan], coins: Sequence[Erc20], oracle: str) -> None:
    """Write the loans and their markets, in which all that was supplied has been borrowed.

    `idToMarketParams` is left empty. No liquidation reads it, and it would pass the slots that an episode may write.
    """
    markets: dict[tuple[str, str, str, str, int], list[Loan]] = defaultdict(list)
    for loan in loans:
        tokens = coins[loan.debt_token].address, coins[loan.collateral_token].address
        markets[*tokens, oracle, ZERO_ADDRESS, loan.lltv].append(loan)
    slots: dict[int, int] = {}
    for params, positions in markets.items():
        id = keccak(encode(PARAMS, params))
        borrowed = sum(loan.debt for loan in positions)
        totals = borrowed | borrowed * _SHARES_PER_ASSET << 128
        slots |= enumerate([totals, totals, BASE_TIMESTAMP], _entry(_MARKETS_SLOT, id))
        for loan in positions:
            position = _entry(_entry(_POSITIONS_SLOT, id), bytes.fromhex(loan.borrower[2:]))
            slots[position + 1] = loan.debt * _SHARES_PER_ASSET | loan.collateral << 128
    stage.patch(stored(MORPHO, slots))
    for token, coin in enumerate(coins):
        stage.patch(deal(coin, MORPHO, sum(loan.collateral for loan in loans if loan.collateral_token == token)))


def _entry(mapping: int, key: bytes) -> int:
    """Return the first slot of an entry of a Solidity mapping."""
    return int.from_bytes(keccak(key.rjust(32, b"\0") + mapping.to_bytes(32)))
