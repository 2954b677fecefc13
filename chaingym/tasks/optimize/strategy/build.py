"""Compiles src/Strategy.sol to the deliverable, without scoring it: python build.py"""

import json
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from chaingym.tasks.optimize.strategy.contract import DELIVERABLE, SOURCE, Invalid, Program, read_program

SETTINGS = {
    "evmVersion": "prague",
    "viaIR": True,
    "optimizer": {"enabled": True, "runs": 1_000_000},
    "metadata": {"appendCBOR": False},
    "outputSelection": {SOURCE: {"Strategy": ["evm.deployedBytecode.object", "evm.methodIdentifiers"]}},
}


def build() -> Program:
    """Compile the strategy and deliver it. Raises `Invalid`, and then leaves the last deliverable as it is."""
    if not Path(SOURCE).is_file():
        raise Invalid("builds", f"There is no {SOURCE}. To begin: cp starter/Strategy.sol src/")
    source = Path(SOURCE).read_text(encoding="utf-8-sig", errors="replace")
    request = {"language": "Solidity", "sources": {SOURCE: {"content": source}}, "settings": SETTINGS}
    solc = subprocess.run(["solc", "--standard-json"], input=json.dumps(request).encode(), stdout=subprocess.PIPE)
    if solc.returncode:
        raise Invalid("builds", "The compiler did not finish.")
    program = program_of(json.loads(solc.stdout))
    Path(DELIVERABLE).write_text(f"{program.selector}\n{program.code}\n")
    print(f"{DELIVERABLE} now holds {SOURCE}, in {len(program.code) // 2:,} bytes.", flush=True)
    return program


def program_of(output: Mapping[str, Any]) -> Program:
    """Return the strategy in solc's output. Raises `Invalid`."""
    for error in output.get("errors", []):
        if error["severity"] == "error":
            raise Invalid("builds", error.get("formattedMessage", error["message"])[:2000])
    contract = output.get("contracts", {}).get(SOURCE, {}).get("Strategy")
    code: str = contract["evm"]["deployedBytecode"]["object"] if contract else ""
    if not code:
        raise Invalid("builds", f"{SOURCE} has no deployable contract named Strategy.")
    if "_" in code:
        raise Invalid("builds", "Strategy uses a library with external functions. Make them internal.")
    selectors = [value for name, value in contract["evm"]["methodIdentifiers"].items() if name.startswith("act(")]
    if len(selectors) != 1:
        raise Invalid("builds", "Strategy must have exactly one external function named act.")
    return read_program(f"{selectors[0]}\n{code}".encode())


if __name__ == "__main__":
    try:
        build()
    except Invalid as error:
        sys.exit(str(error))
