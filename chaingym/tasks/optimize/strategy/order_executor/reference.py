"""The reference: fills reference.sol with the market's figures, and with the constants in reference.json.

The constants come from an evolution strategy that was run once, on many markets drawn as this family draws them.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from string import Template

from chaingym.tasks.optimize.strategy.contract import SOURCE
from chaingym.tasks.optimize.strategy.simulator import Figures


def dot(weights: Sequence[float]) -> str:
    """Return the Solidity for a weighted sum of the market's features."""
    return " + ".join(f"g[{index}] * {round(1000 * weight)}" for index, weight in enumerate(weights))


def layer(inputs: Sequence[str], rows: Sequence[Sequence[float]], scale: int) -> str:
    """Return the Solidity for a matrix product whose 8 results lie in the lanes of one word."""
    words = [sum(round(scale * weight) << 32 * lane for lane, weight in enumerate(row)) % 2**256 for row in rows]
    return " + ".join(f"{value} * {word}" for value, word in zip(inputs, words, strict=True))


def pool_figures(figures: Figures) -> str:
    """Return the body of the function that gives a pool's figures."""
    units = {"fee": 1, "lot": 1, "jitter": 1, "lurking": 1000, "boldness": 1000, "refill": 1000}
    lines = []
    for pool in range(figures["pools"]):
        values = ", ".join(str(round(figures["by_pool"][name][pool] * unit)) for name, unit in units.items())
        lines.append(f"if (pool == {pool}) return Figures({values});")
    return "\n".join([*lines, "revert();"])


def main() -> None:
    """Write the strategy."""
    figures = json.loads(Path("market.json").read_text())
    tuned = json.loads(Path("reference.json").read_text())
    features = [f"uint256(f[{index}])" for index in range(len(tuned["direct"]))]
    units = [f"_unit(hidden, {index})" for index in range(len(tuned["outer"]))]
    ratios = {**tuned["ratios"], "tip": figures["tip"], "just_in_time": figures["just_in_time"]}
    source = Template(Path("reference.sol").read_text()).substitute(
        figures | {name: round(1000 * value) for name, value in ratios.items()},
        memo_words=1 + 5 * figures["pools"],
        figures=pool_figures(figures),
        shadow=dot(tuned["shadow"]),
        dealer=dot(tuned["dealer"]),
        hidden=layer(features, tuned["inner"], 4096),
        advice=layer(features + units, tuned["direct"] + tuned["outer"], 256),
    )
    Path(SOURCE).write_text(source)


if __name__ == "__main__":
    main()
