"""The reference: fills reference.sol with the whales' forecasts, and with the compiled rule for the loans.

The constants in reference.json were trained once, by an evolution strategy and then by gradient descent, on many
markets drawn as this family draws them.
"""

import json
from collections.abc import Iterable
from itertools import combinations, product
from pathlib import Path
from types import SimpleNamespace

from chaingym.tasks.optimize.strategy.learning.compiler import ONE, Program, Symbol, store_lanes
from chaingym.tasks.optimize.strategy.loan_keeper.market import TICKETS
from chaingym.tasks.optimize.strategy.loan_keeper.reference_loans import Keeper
from chaingym.tasks.optimize.strategy.simulator import Figures
from chaingym.tasks.optimize.strategy.sketches import deliver, fill

# The observations, in order, with the unit in which `Keeper` counts each. The moves, which follow, are the whales'.
SHARED = {"round": 1, "need": 1e6, "gas": 100, "implied": 1e6}
BY_POOL = {
    **{"debt": 1e6, "seasoned": 1e6, "cushion": 1e4, "lag": 1e4, "others": 1e6, "away": 1e6},
    **{"level": 1e4, "reward": 1e4, "reward_days": 1},
}
FIRST_POOL = 4 + 32 * 7  # in the calldata
REMEMBERED_BY_POOL, REMEMBERED = ("attention", "dry_days", "share", "fashion"), ("turmoil", "price")
GAS_LEFT_FOR_LOANS = 118_500  # with nine pools. Until only this is left, the weak random numbers are searched.

# This Yul sets `debt` to what `offer` wants at `price`. It is pasted in, since calling it would cost much gas.
DEBT_AT = """
    let above := sub(price, mload(add(offer, 32)))
    let below := sub(price, mload(add(offer, 64)))
    let beyond := add(mul(above, sgt(above, 0)), and(below, sar(255, below)))
    debt := add(mload(offer), sar(16, mul(beyond, mload(add(offer, 96)))))
    beyond := sub(debt, mload(add(offer, 128)))
    debt := sub(debt, sar(16, mul(mul(beyond, sgt(beyond, 0)), mload(add(offer, 160)))))
    debt := mul(debt, sgt(debt, 0))
"""

# The forecast of each pool's whale, and the words of memo that it needs.
WHALES = {
    **{"payroll": 1, "marginTrader": 4, "committee": 2, "bridge": 4, "desk": 3},
    **{"operator": 4, "raffle": 8, "sweeper": 8, "follower": 1},
}


def forecasts(pools: int) -> tuple[str, int]:
    """Return the calls of the whales' forecasts, and the length of the whole memo."""
    place = pools + 3
    calls = {}
    for pool, (name, words) in enumerate(list(WHALES.items())[:pools]):
        calls[name] = f"Whales.{name}(_place({pool}), s, s.left >> {16 * pool} & 1 == 1, memo, {place});"
        place += words

    # Those that spend whatever gas is to spare come last.
    in_order = sorted(calls, key=lambda name: name in ("raffle", "sweeper"))
    return "\n".join(calls[name] for name in in_order), place


def loans(figures: Figures, memo_words: int) -> dict[str, object]:
    """Return the Yul that goes from the observations and the forecasts to the actions, and its places in memory."""
    pools = figures["pools"]
    program = Program(pools, results=1 + 2 * pools + memo_words)
    new_memo = Program.START + 32 * (1 + 2 * pools)
    forecast_start, offers = program.allocate(64 * pools), program.allocate(256 * pools)
    seen, memory = SimpleNamespace(), SimpleNamespace()
    for index, (name, unit) in enumerate(SHARED.items()):
        setattr(seen, name, Symbol(f"calldataload({4 + 32 * index})") * (ONE / unit))
    for index, (name, unit) in enumerate(BY_POOL.items()):
        raw = Symbol(f"calldataload(add({FIRST_POOL + 32 * index}, mul(pool, {len(BY_POOL)})))")
        setattr(seen, name, raw * (ONE / unit))
    for index, name in enumerate(("today", "tomorrow")):
        setattr(seen, name, Symbol(f"mload(add({forecast_start + 32 * index}, shl(1, pool)))") * (ONE / 1000))
    last_memo = FIRST_POOL + 32 * len(BY_POOL) * pools
    for lane, name in enumerate(REMEMBERED_BY_POOL):
        setattr(memory, name, Symbol(f"sar(224, calldataload(add({last_memo + 4 * lane}, pool)))"))
    for lane, name in enumerate(REMEMBERED):
        setattr(memory, name, Symbol(f"sar(224, calldataload({last_memo + 32 * pools + 4 * lane}))"))

    tuned = json.loads(Path("reference.json").read_text())
    tip, debt, cushion = Keeper(figures, tuned, seen, memory).decide()
    statements = [
        Symbol(f"mstore({Program.START}, sar(16, {{0}}))", 100 * tip),
        Symbol(f"mstore(add({Program.START + 32}, shl(1, pool)), sar(16, {{0}}))", 10**6 * debt),
        Symbol(f"mstore(add({Program.START + 64}, shl(1, pool)), sar(16, {{0}}))", 10**4 * cushion),
        store_lanes(f"add({new_memo}, pool)", [getattr(memory, name) for name in REMEMBERED_BY_POOL]),
        store_lanes(str(new_memo + 32 * pools), [getattr(memory, name) for name in REMEMBERED]),
    ]
    return {
        "loans": program.code(statements),
        "heap": program.allocate(0),
        "new_memo": new_memo,
        "forecast_start": forecast_start,
        "offers": offers,
        "debt_at": DEBT_AT,
        "add_debts": "\n".join(add_debt(offers + 256 * pool) for pool in range(pools)),
        "credit_price": round(ONE * 10 * tuned["ratios"]["credit_price"]),
        "credit_give": round(ONE * figures["need"] / 60e6),
    }


def add_debt(offer: int) -> str:
    """Return the Yul that adds to the word at 0 what the offer at this place wants. A loop would cost twice the gas.

    The optimizer cannot see that `returndatasize()` is 0, so it keeps no values that would overflow the stack.
    """
    return f"{{ let offer := {offer} let debt {DEBT_AT} mstore(returndatasize(), add(mload(0), debt)) }}"


def tables() -> dict[str, str]:
    """Return the tables of reference_whales.sol. A mask has a bit for each of a whale's possible rules."""

    def mask(bits: Iterable[bool]) -> str:
        return f"uint256({sum(bit << place for place, bit in enumerate(bits))})"

    rules = [
        set(zip(facts, wanted, strict=True))
        for facts in combinations(range(6), 3)
        for wanted in product((False, True), repeat=3)
    ]
    refuted = (mask((fact, not holds) in rule for rule in rules) for fact in range(6) for holds in (False, True))
    trios = (mask(whale in trio for trio in combinations(range(8), 3)) for whale in range(8))
    inverses = sum(pow(number or 1, -1, TICKETS) << 6 * number for number in range(TICKETS))
    return {"refuted": ", ".join(refuted), "trios": ", ".join(trios), "inverses": str(inverses)}


def main() -> None:
    """Write the strategy."""
    figures = json.loads(Path("market.json").read_text())
    calls, memo_words = forecasts(figures["pools"])
    absences = (f"uint256(-pools[{pool}].away >> 255) & {1 << 16 * pool}" for pool in range(figures["pools"]))
    code = {
        "whales": fill("reference_whales.sol", tables() | {"memo_words": memo_words, "reserve": GAS_LEFT_FOR_LOANS}),
        "forecasts": calls,
        "absences": " | ".join(absences),
        "gas": round(1000 * figures["gas"]),
        "memo_words": memo_words,
    }
    deliver(figures | code | loans(figures, memo_words))


if __name__ == "__main__":
    main()
