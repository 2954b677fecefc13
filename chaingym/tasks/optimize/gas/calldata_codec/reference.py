"""The best known codec. It decodes a story at a time, from digits of mixed radix."""

from pathlib import Path

from ..assembler import deliver
from ..trial import read_problem
from .reference_blocks import Design
from .reference_bodies import bodies
from .reference_decoder import decoder
from .reference_encoder import encoder
from .reference_heads import corrections, heads
from .reference_tables import Dictionary, image
from .spec import ENCODER


def main() -> None:
    """Write both deliverables, with as many users in the dictionary as fit."""
    problem = read_problem()
    memory = image(problem)
    for size in range(len(problem["users"]), 0, -3):
        dictionary = Dictionary(problem, size)
        design = Design(heads(problem, dictionary), corrections() + bodies(problem, dictionary))
        if code := decoder(design, problem["launch"], memory, dictionary.start):
            break
    deliver((code or b"") + dictionary.records)
    Path(ENCODER).write_text(encoder(problem, design, dictionary).hex())


if __name__ == "__main__":
    main()
