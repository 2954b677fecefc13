"""The reference: fills reference.sol with the market's figures, and with the constants in reference.json.

The constants come from an evolution strategy that was run once, on many markets drawn as this family draws them.
"""

import json
from pathlib import Path

from chaingym.tasks.optimize.strategy.sketches import deliver, network, pool_figures, thousandths

RATE_UNITS = {
    **{"supply": 1, "usual_rate": 1e6, "adaptation": 1000, "flight": 1000},
    **{"origination": 1, "whale": 1000, "whale_period": 1},
}
RISK_UNITS = {"bonus": 1000, "speed": 1000, "live": 1, "volatility": 1, "hunting_depth": 1}


def main() -> None:
    """Write the strategy."""
    figures = json.loads(Path("market.json").read_text())
    tuned = json.loads(Path("reference.json").read_text())
    ratios = thousandths(tuned["ratios"] | {"hurdle_rate": figures["hurdle_rate"]})
    code = {
        "rate_figures": pool_figures(figures, RATE_UNITS),
        "risk_figures": pool_figures(figures, RISK_UNITS),
        "offer_network": network("advice", tuned["offer"], 1024),
    }
    deliver(figures | ratios | code)


if __name__ == "__main__":
    main()
