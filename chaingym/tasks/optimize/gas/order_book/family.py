"""Keep a limit order book in storage, under a drawn workload, for the least gas."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from chaingym.env.task import Variant
from chaingym.tasks.optimize.gas.order_book.spec import MAX_ID, MAX_ORDERS, MAX_PRICE, MAX_QUANTITY, SESSION, OrderBook
from chaingym.tasks.optimize.gas.problem import CORRECT, GasProblem, compiling

_MISTAKES = {
    "it fills the newest order first": ("other.price < price : other.price > price", "other.price <= price : true"),
    "it accepts a quantity of 101": ("quantity <= 100", "quantity <= 101"),
    "it drops orders at the extreme prices, which the workload lacks": (
        "if (quantity > 0) rest",
        "if (quantity > 0 && price > 1 && price < 4000) rest",
    ),
}


class OrderBookProblem(GasProblem):
    """About 8 * `size` orders rest in the book."""

    sizes = range(1, 13)
    default_size = 6
    trial_kind = OrderBook

    def draw_problem(self, random: Random) -> dict[str, Any]:
        quote_reach = self.size * random.randint(12, 24)
        return {
            "usual_orders": 8 * self.size,
            "quote_reach": quote_reach,
            "taker_reach": random.randint(3, 8),
            "move_reach": random.randint(2, 5),
            "percent_takers": random.randint(8, 16),
            "percent_moves": random.randint(20, 35),
            "percent_of_calls_that_move_the_price": random.randint(40, 90),
        }

    def request(self) -> str:
        return (
            "Write the cheapest limit order book with price-time priority. All arguments and results are uint256.\n"
            "- `place(buys, price, id, quantity)` trades with the resting orders that it crosses, rests what is left, "
            "and returns a digest of its fills. No resting order has that id.\n"
            "- `cancel(buys, price, id)` removes the order that has all three, and returns its quantity, or else 0.\n"
            "- `move(buys, price, id, newPrice)` cancels likewise, and places that quantity, if any, at the new price."
            f"\nA call must fail, in any way, unless `buys` is 0 or 1, prices are from 1 to {MAX_PRICE}, the id is at "
            f"most {MAX_ID} and the quantity is from 1 to {MAX_QUANTITY}. Up to {MAX_ORDERS} orders may rest at once, "
            f"at any prices. The workload is sessions of {SESSION} calls, each of which starts with empty storage. "
            "Every call is a transaction: its slots start cold, and it gets its refund, up to the usual cap."
        )

    def own_variants(self, best: bytes) -> Iterator[Variant]:
        plain = (Path(__file__).parent / "Plain.sol").read_text()
        yield Variant("it keeps linked lists in Solidity", compiling("Plain.sol", plain), passes=True)
        for name, (old, new) in _MISTAKES.items():
            yield Variant(name, compiling("Plain.sol", plain.replace(old, new)), fails_on=CORRECT)


PROBLEM = OrderBookProblem
