"""The best known order book, with the width of a page and the length of the ring tuned to the workload."""

from functools import cache
from pathlib import Path
from random import Random

from ..assembler import deliver
from ..build import build
from ..evm import Contract
from ..trial import read_problem
from .reference_yul import RING_MARK, WIDTH_MARK, source
from .spec import Book, OrderBook

SESSIONS = 2
WIDTHS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 64, 96)
SPANS = (0.5, 0.75, 1, 1.5, 2, 2.5, 3)  # of the ring, in multiples of the distance that quotes reach


def tuned(spec: OrderBook, template: str) -> bytes:
    """Walk downhill over widths and spans, from a page that holds about five orders."""
    reach = spec.problem["quote_reach"]

    def code(choice: tuple[int, int]) -> bytes:
        width = WIDTHS[choice[0]]
        ring = max(1, round(SPANS[choice[1]] * reach / width))
        return bytes.fromhex(template.replace(WIDTH_MARK, f"{width:06x}").replace(RING_MARK, f"{ring:06x}"))

    @cache
    def gas(choice: tuple[int, int]) -> int:
        contract = Contract(code(choice), spec.gas_limit)
        return sum(sum(spec.session(contract, Book(), Random(session))) for session in range(SESSIONS))

    guess = 5 * reach / spec.problem["usual_orders"]
    here = (min(range(len(WIDTHS)), key=lambda index: abs(WIDTHS[index] - guess)), 4)
    while True:
        near = [(here[0] + a, here[1] + b) for a, b in ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1))]
        best = min((it for it in near if 0 <= it[0] < len(WIDTHS) and 0 <= it[1] < len(SPANS)), key=gas)
        if best == here:
            return code(here)
        here = best


if __name__ == "__main__":
    book = OrderBook(read_problem())
    Path("Book.yul").write_text(source(book.selectors))
    deliver(tuned(book, build(Path("Book.yul"))))
