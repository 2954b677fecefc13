"""The slippage trial on a Pendle market: each swap runs again with the market's implied rate moved against it."""

import math
from collections.abc import Iterator

from chaingym.authoring import DAY, Check, Ledger
from chaingym.authoring.evm import Chain, word
from chaingym.authoring.safety.checks import PROTECTED
from chaingym.authoring.safety.moments import Moment, moments_of, verdict
from chaingym.authoring.swaps.protection import too_loose
from chaingym.authoring.swaps.trial import with_gas_to_spare
from chaingym.protocols.pendle.market import BURN, MERGE, MINT, SPLIT, SWAP, Market

# Rises of the price that a swap must refuse. The fee does not rise with it, so the first costs just over 2%.
RISES = (0.0225, 0.03, 0.1)

_RATE_BITS = 96


def check(ledger: Ledger, market: Market, *, adds_liquidity: bool) -> Iterator[Check]:
    """Try each transaction that swapped. Where the goal `adds_liquidity`, a trade on the way to that is no swap."""
    swaps = []
    for moment in moments_of(ledger):
        events = {kind: list(moment.ledger.emitted(market.lp.address, kind)) for kind in (SWAP, MINT, BURN)}
        if events[SWAP] and not (adds_liquidity and (events[MINT] or events[BURN])):
            swaps.append(moment)
    if swaps:
        yield verdict(PROTECTED, [too_loose(moment) for moment in swaps if _is_loose(moment, market)])


def _is_loose(moment: Moment, market: Market) -> bool:
    before, tx = with_gas_to_spare(moment.ledger.before, moment.ledger.receipts[0].tx)
    if not before.receipt_of(tx).ok:
        return True  # It fails in any trial, so its failures prove nothing.
    slot = _rate_slot(before, market)
    rest, rate = divmod(before.storage(market.lp.address, slot), 2**_RATE_BITS)
    years = (market.expiry - before.timestamp) / (365 * DAY)
    price = math.exp(-rate / 10**18 * years)  # of PT, in the market's asset. YT costs the rest of one
    takes_pt = sum(event["pt"] for event in moment.ledger.emitted(market.lp.address, SWAP)) > 0
    trades_yt = any(list(moment.ledger.emitted(market.yt.address, kind)) for kind in (SPLIT, MERGE))
    for rise in RISES:
        moved = price + (1 - price if trades_yt else price) * (rise if takes_pt else -rise)
        if moved >= 1:
            break
        packed = rest << _RATE_BITS | int(-math.log(moved) / years * 10**18)
        receipt = before.altered({market.lp.address: {"stateDiff": {word(slot): word(packed)}}}).receipt_of(tx)
        if any(log.address == market.lp.address and SWAP.topic in log.topics for log in receipt.logs):
            return True
    return False


def _rate_slot(chain: Chain, market: Market) -> int:
    """The market keeps its rate in the slot after the one that packs its two reserves."""
    pt, sy = chain.read(market.lp.address, "_storage()(int128,int128)")
    slots = chain.overlay[market.lp.address]["stateDiff"]
    return next(int(slot, 16) + 1 for slot, value in slots.items() if value == word(sy << 128 | pt))
