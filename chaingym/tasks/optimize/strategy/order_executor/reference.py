"""The reference: fills reference.sol with the market's figures, and with the constants in reference.json.

The constants come from an evolution strategy that was run once, on many markets drawn as this family draws them.
"""

import json
from itertools import accumulate, count
from pathlib import Path

from chaingym.tasks.optimize.strategy.sketches import deliver, fill, network, pool_figures, thousandths

UNITS = {"fee": 1, "lot": 1, "jitter": 1, "lurking": 1000, "boldness": 1000, "refill": 1000}

# The forecast of each pool's bot, and the words of memo that it needs.
BOTS = {"savers": 1, "harvester": 1, "grid": 3, "copycat": 2, "trendFollower": 1, "dice": 1, "rebalancer": 1, "fund": 3}
COPYCAT = 3


def forecasts(pools: int) -> tuple[str, int]:
    """Return the calls of the bots' forecasts, and the length of the whole memo."""
    places = count(5 + 2 * pools)
    lines = []
    for pool, (name, words) in enumerate(list(BOTS.items())[:pools]):
        own = [next(places) for _ in range(words)]
        memo = ", ".join(f"memo[{place}]" for place in own)
        if name == "fund":
            memo = f"[{memo}]"
        results = ", ".join(f"next[{place}]" for place in own)
        lines.append(f"({results}) = Bots.{name}(f[{pool}], s, bought[{pool}], {memo});")
    return "\n".join(lines), next(places)


def tables(pools: int) -> dict[str, object]:
    """Return the masks and tables of reference_bots.sol."""
    cycle = accumulate(range(255), lambda state, _: (77 * state + 31) % 256, initial=0)
    leaders = sum(0x010101010101 << 64 * pool for pool in range(pools) if pool != COPYCAT)
    prior = [sum(32_768 + 2000 * (row == column) << 16 * column for column in range(5)) for row in range(5)]
    return {
        "near_leaders": leaders % 2**256,
        "far_leaders": leaders >> 256,
        "roots": sum(round(10_000 * (2 + index) ** 0.5) << 16 * index for index in range(8)),
        "dice": sum((state < 56) << place for place, state in enumerate(cycle)),
        "prior_first": prior[0] | prior[1] << 80 | prior[2] << 160,
        "prior_second": prior[3] | prior[4] << 80,
    }


def main() -> None:
    """Write the strategy."""
    figures = json.loads(Path("market.json").read_text())
    tuned = json.loads(Path("reference.json").read_text())
    ratios = thousandths(tuned["ratios"] | {name: figures[name] for name in ("gas", "tip", "just_in_time")})
    calls, memo_words = forecasts(figures["pools"])
    code = {
        "bots": fill("reference_bots.sol", tables(figures["pools"])),
        "forecasts": calls,
        "memo_words": memo_words,
        "figures": pool_figures(figures, UNITS),
        "price_network": network("pricing", tuned["price"], 256),
        "pool_network": network("advice", tuned["pool"], 256),
    }
    deliver(figures | ratios | code)


if __name__ == "__main__":
    main()
