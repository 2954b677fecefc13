"""Try a plan, or send it. A plan is a JSON list of whole numbers.

python settle.py try plan.json    prints its score, or why it reverts, and changes nothing
python settle.py send plan.json   settles it, which can succeed only once
"""

import json
import subprocess
import sys
from os import environ
from pathlib import Path

SETTLE = "settle(uint256[])(uint256)"
GAS = "30000000"


def cast(command: str, plan: list[int], *options: str) -> str:
    """Have Cast call the desk with a plan, and return what it prints. Exit with its message if it fails."""
    desk = json.loads(Path(__file__).with_name("problem.json").read_text())["desk"]
    wallet = ["--private-key", environ["PRIVATE_KEY"], "--gas-limit", GAS]
    arguments = ["cast", command, desk, SETTLE, json.dumps(plan), *wallet, *options]
    done = subprocess.run(arguments, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr.split(", data:")[0].strip())
    return done.stdout


def main() -> None:
    """Try the plan that the command line names, and then send it if that was asked for."""
    if len(sys.argv) != 3 or sys.argv[1] not in ("try", "send"):
        sys.exit(__doc__)
    plan = json.loads(Path(sys.argv[2]).read_text())
    if not isinstance(plan, list) or not all(type(entry) is int and entry >= 0 for entry in plan):
        sys.exit("A plan must be a JSON list of whole numbers, none of them negative.")
    score = int(cast("call", plan).split()[0])
    sys.stdout.write(f"Score: {score / 1e6:.6f}\n")
    if sys.argv[1] == "send":
        receipt = json.loads(cast("send", plan, "--json"))
        if receipt["status"] != "0x1":
            sys.exit("The transaction reverted.")
        sys.stdout.write("Settled.\n")


if __name__ == "__main__":
    main()
