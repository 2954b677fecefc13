"""Compile an encoder and a decoder to the deliverables, test them and print their score."""

import argparse
import sys
from pathlib import Path
from random import Random
from typing import Any

from ..build import build
from ..trial import DELIVERABLE, Undeployable, Wrong, read_problem
from .spec import ENCODER, ENCODER_BYTES, Codec


def read_encoder(problem: dict[str, Any], deliverable: bytes) -> bytes:
    """Return the encoder's code, which has its own limit on size. Raises `Undeployable`."""
    try:
        return Codec(problem | {"code_limit": ENCODER_BYTES}).read_code(deliverable)
    except Undeployable as error:
        raise Undeployable(f"{ENCODER} must hold at most {ENCODER_BYTES:,} bytes as pairs of hex digits.") from error


def main() -> None:
    """Run the command for the workspace's problem."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder", nargs="?", default=ENCODER, type=Path, help="a .sol, .yul, .vy or .hex file")
    parser.add_argument("decoder", nargs="?", default=DELIVERABLE, type=Path, help="likewise")
    parser.add_argument("--seed", type=int, default=0, help="draws other cases")
    arguments = parser.parse_args()
    problem = read_problem()
    try:
        encoder = read_encoder(problem, build(arguments.encoder).encode())
        trial = Codec(problem, encoder)
        decoder = trial.read_code(build(arguments.decoder).encode())
        Path(ENCODER).write_text(encoder.hex())
        Path(DELIVERABLE).write_text(decoder.hex())
        print(f"Wrote {ENCODER}, and {DELIVERABLE} with {len(decoder):,} of {trial.code_limit:,} bytes.")
        print(f"All cases passed. Score: {trial.measure(decoder, Random(arguments.seed)):.2f} gas")
        print(f"The encoder used {trial.encoder.work:,} gas in all.")
    except (Undeployable, Wrong) as error:
        sys.exit(f"Invalid: {error}")
