"""Fills a reference's Solidity sketch with a market's figures and with tuned constants. The agent never sees this."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Any

from chaingym.tasks.optimize.strategy.contract import SOURCE
from chaingym.tasks.optimize.strategy.simulator import Figures

Matrix = Sequence[Sequence[float]]


def thousandths(ratios: Mapping[str, float]) -> dict[str, int]:
    """Return ratios as the sketches count them."""
    return {name: round(1000 * value) for name, value in ratios.items()}


def network(tuned: Mapping[str, Matrix], scale: int) -> dict[str, str]:
    """Return the Solidity for the two layers of a network over the features `f`, which also reach its outputs."""
    features = [f"uint256(f[{index}])" for index in range(len(tuned["direct"]))]
    units = [f"_unit(hidden, {index})" for index in range(len(tuned["outer"]))]
    return {
        "hidden": _layer(features, tuned["inner"], 4096),
        "advice": _layer(features + units, [*tuned["direct"], *tuned["outer"]], scale),
    }


def pool_figures(figures: Figures, units: Mapping[str, float]) -> str:
    """Return the body of the function that gives a pool's figures, each multiplied by its unit."""
    lines = []
    for pool in range(figures["pools"]):
        values = ", ".join(str(round(figures["by_pool"][name][pool] * unit)) for name, unit in units.items())
        lines.append(f"if (pool == {pool}) return Figures({values});")
    return "\n".join([*lines, "revert();"])


def deliver(values: Mapping[str, Any]) -> None:
    """Write reference.sol as the strategy, with these values for its `$names`."""
    Path(SOURCE).write_text(Template(Path("reference.sol").read_text()).substitute(values))


def _layer(inputs: Sequence[str], rows: Matrix, scale: int) -> str:
    """Return a matrix product whose 8 results lie in the 32-bit lanes of one word."""
    words = [sum(round(scale * weight) << 32 * lane for lane, weight in enumerate(row)) % 2**256 for row in rows]
    return " + ".join(f"{value} * {word}" for value, word in zip(inputs, words, strict=True))
