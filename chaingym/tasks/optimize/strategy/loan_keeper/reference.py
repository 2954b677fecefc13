"""The reference: fills reference.sol with the market's figures, and with the constants in reference.json.

The constants were trained once, by an evolution strategy and then by gradient descent, on many
markets drawn as this family draws them.
"""

import json
from collections.abc import Iterable
from itertools import combinations, product
from pathlib import Path

from chaingym.tasks.optimize.strategy.loan_keeper.market import TICKETS
from chaingym.tasks.optimize.strategy.sketches import deliver, fill, network, pool_figures, thousandths

RATE_UNITS = {"supply": 1, "usual_rate": 1e6, "adaptation": 1000, "flight": 1000, "origination": 1, "whale": 1000}
RISK_UNITS = {"bonus": 1000, "speed": 1000, "live": 1, "volatility": 1, "hunting_depth": 1}

# The forecast of each pool's whale, and the words of memo that it needs.
WHALES = {
    **{"payroll": 1, "marginTrader": 4, "committee": 2, "bridge": 4, "desk": 3},
    **{"operator": 4, "raffle": 8, "sweeper": 8, "follower": 1},
}


def forecasts(pools: int) -> tuple[str, int]:
    """Return the calls of the whales' forecasts, and the length of the whole memo."""
    place = pools + 3
    lines = []
    for pool, (name, words) in enumerate(list(WHALES.items())[:pools]):
        lines.append(f"Whales.{name}(f[{pool}], s, pools[{pool}].away > 0, memo, {place});")
        place += words
    return "\n".join(lines), place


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
    tuned = json.loads(Path("reference.json").read_text())
    ratios = thousandths(tuned["ratios"] | {name: figures[name] for name in ("gas", "hurdle_rate")})
    calls, memo_words = forecasts(figures["pools"])
    code = {
        "whales": fill("reference_whales.sol", tables() | {"memo_words": memo_words}),
        "forecasts": calls,
        "memo_words": memo_words,
        "rate_figures": pool_figures(figures, RATE_UNITS),
        "risk_figures": pool_figures(figures, RISK_UNITS),
        "offer_network": network("offering", tuned["offer"], 1024),
        "change_network": network("weighing", tuned["change"], 1024),
    }
    deliver(figures | ratios | code)


if __name__ == "__main__":
    main()
