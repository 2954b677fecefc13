"""The reference: fills reference.sol with the market's figures, and with the constants in reference.json.

The constants come from an evolution strategy that was run once, on many markets drawn as this family draws them.
"""

import json
from pathlib import Path

from chaingym.tasks.optimize.strategy.sketches import deliver, network, pool_figures, thousandths

UNITS = {"fee": 1, "lot": 1, "jitter": 1, "lurking": 1000, "boldness": 1000, "refill": 1000}


def dot(weights: list[float]) -> str:
    """Return the Solidity for a weighted sum of the whole market's features."""
    return " + ".join(f"g[{index}] * {round(1000 * weight)}" for index, weight in enumerate(weights))


def main() -> None:
    """Write the strategy."""
    figures = json.loads(Path("market.json").read_text())
    tuned = json.loads(Path("reference.json").read_text())
    ratios = thousandths(tuned["ratios"] | {name: figures[name] for name in ("tip", "just_in_time")})
    code = {"figures": pool_figures(figures, UNITS), "shadow": dot(tuned["shadow"]), "dealer": dot(tuned["dealer"])}
    deliver(figures | ratios | code | network(tuned, 256) | {"memo_words": 1 + 5 * figures["pools"]})


if __name__ == "__main__":
    main()
