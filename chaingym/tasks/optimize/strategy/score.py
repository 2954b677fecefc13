"""Scores src/Strategy.sol as the grader does, on visible paths: python score.py [--seed N] [--paths N]"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

from chaingym.tasks.optimize.strategy.contract import SETTINGS, SOURCE, Invalid, measure, runtime_code
from chaingym.tasks.optimize.strategy.simulator import load_market


def build() -> str:
    """Compile the strategy, and return its code."""
    request = {"language": "Solidity", "sources": {SOURCE: {"content": Path(SOURCE).read_text()}}, "settings": SETTINGS}
    solc = subprocess.run(["solc", "--standard-json"], input=json.dumps(request).encode(), stdout=subprocess.PIPE)
    output = json.loads(solc.stdout)
    for error in output.get("errors", []):
        if error["severity"] == "error":
            raise Invalid("builds", error.get("formattedMessage", error["message"])[:2000])
    return runtime_code(output)


def eth_call(call: Mapping[str, Any], overrides: Mapping[str, Any]) -> str:
    """Run a call on the task's chain."""
    body = json.dumps({"jsonrpc": "2.0", "id": 0, "method": "eth_call", "params": [call, "latest", overrides]})
    with urlopen(Request(os.environ["ETH_RPC_URL"], body.encode(), {"Content-Type": "application/json"})) as response:
        reply = json.load(response)
    if "error" in reply:
        sys.exit(f"The chain refused the call: {reply['error']}")
    return str(reply["result"])


def main() -> None:
    """Print the score, or the check that fails."""
    market = load_market()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--paths", type=int, default=market.paths)
    given = parser.parse_args()
    try:
        code = build()
        regret = measure(market, code, eth_call, given.seed, given.paths)
    except Invalid as error:
        sys.exit("It fails the check '{}': {}".format(*error.args))
    print(f"Valid, in {len(code) // 2} bytes. Mean regret on {given.paths} paths: {regret.mean():.2f} USD")


if __name__ == "__main__":
    main()
