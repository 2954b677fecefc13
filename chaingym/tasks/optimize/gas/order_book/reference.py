"""The best known order book, with the width of a page set by the workload."""

from pathlib import Path

from ..assembler import deliver
from ..build import build
from ..trial import read_problem
from .reference_yul import source
from .spec import OrderBook

if __name__ == "__main__":
    book = OrderBook(read_problem())
    # A wider page needs fewer new slots, and overflows more often. The best holds about four orders.
    width = round(4 * book.problem["quote_reach"] / book.problem["usual_orders"])
    Path("Book.yul").write_text(source(book.selectors, width))
    deliver(bytes.fromhex(build(Path("Book.yul"))))
