"""The workspace's measuring command, which compiles a file to the deliverable, tests it and prints its score."""

import argparse
import sys
from pathlib import Path
from random import Random

from .build import build
from .trial import DELIVERABLE, Trial, Undeployable, Wrong, read_problem


def main(kind: type[Trial]) -> None:
    """Run the command for the workspace's problem, which is of this kind."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", default=DELIVERABLE, type=Path, help="a .sol, .yul, .vy or .hex file")
    parser.add_argument("--seed", type=int, default=0, help="draws other cases")
    arguments = parser.parse_args()
    trial = kind(read_problem())
    try:
        code = trial.read_code(build(arguments.file).encode())
        Path(DELIVERABLE).write_text(code.hex())
        print(f"{DELIVERABLE} now holds {arguments.file}, in {len(code):,} of {trial.code_limit:,} bytes.")
        score = trial.measure(code, Random(arguments.seed))
        print(*trial.details(), f"All cases passed. Score: {score:.2f} gas", sep="\n")
    except (Undeployable, Wrong) as error:
        sys.exit(f"Invalid: {error}")
