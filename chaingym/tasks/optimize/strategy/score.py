"""Builds src/Strategy.sol, and scores it on visible paths: python score.py [--seed N] [--paths N]"""

import argparse
import json
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.request import Request, urlopen

import numpy as np

from chaingym.tasks.optimize.strategy.build import build
from chaingym.tasks.optimize.strategy.contract import ContractPolicy, Invalid, Program, require_better_than_idle
from chaingym.tasks.optimize.strategy.simulator import load_market, simulate


def eth_call(call: Mapping[str, Any], overrides: Mapping[str, Any]) -> str:
    """Run a call on the task's chain."""
    body = json.dumps({"jsonrpc": "2.0", "id": 0, "method": "eth_call", "params": [call, "latest", overrides]})
    with urlopen(Request(os.environ["ETH_RPC_URL"], body.encode(), {"Content-Type": "application/json"})) as response:
        reply = json.load(response)
    if "error" in reply:
        sys.exit(f"The chain refused the call: {reply['error']}")
    return str(reply["result"])


def show_gas_needed(program: Program, seed: int) -> None:
    """If a strategy works with ten times the gas, print how much it uses."""
    market = load_market(seed, paths=8)
    limit = market.call_gas
    market.call_gas *= 10
    policy = ContractPolicy(program, eth_call, market)
    with suppress(Invalid):
        simulate(market, policy)
        gas = np.array(policy.gas)
        print(f"With no limit of {limit} gas, a call uses {gas.mean():.0f} on average and {gas.max()} at most.")


def report(seed: int, paths: int | None) -> None:
    """Print the score, its parts and the gas. Raises `Invalid`."""
    program = build()
    market = load_market(seed, paths)
    policy = ContractPolicy(program, eth_call, market)
    try:
        costs = simulate(market, policy)
    except Invalid:
        show_gas_needed(program, seed)
        raise
    print(
        f"Mean cost on {market.paths} paths: {costs.mean():.2f} (standard error {costs.std() / len(costs) ** 0.5:.2f})"
    )
    for name, part in market.costs.items():
        print(f"  {name}: {part.mean():.2f}")
    gas = np.array(policy.gas)
    print(f"Gas of a call: {gas.mean():.0f} on average and {gas.max()} at most, of {market.call_gas}.")
    print(f"Failed calls: {policy.failures} of {gas.size}. {policy.first_failure}")
    require_better_than_idle(costs.mean(), load_market(seed, paths))
    print("It is valid.")


def main() -> None:
    """Print the score, or the check that fails."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--paths", type=int, help="by default, as many as the grader runs")
    given = parser.parse_args()
    if given.seed < 0 or (given.paths is not None and given.paths < 1):
        parser.error("The seed must be at least 0, and the paths at least 1.")
    try:
        report(given.seed, given.paths)
    except Invalid as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
