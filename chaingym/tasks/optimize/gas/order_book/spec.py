"""A limit order book with price-time priority, and the sessions of calls that it must serve."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random

from ..evm import MAX, Contract
from ..trial import Trial

MAX_PRICE, MAX_QUANTITY, MAX_ID = 4000, 100, 65_535
MAX_ORDERS = 200  # that rest at once
SESSION = 2000  # calls
PLACE, CANCEL, MOVE = range(3)

Request = tuple[int, tuple[int, int, int, int] | tuple[int, int, int]]  # a function and its arguments


@dataclass
class Order:
    """An order that rests in the book."""

    buys: int
    price: int
    id: int
    quantity: int


class Book:
    """What the contract must do, given arguments that are in range."""

    def __init__(self) -> None:
        self.orders: dict[int, Order] = {}  # by id, oldest first

    def place(self, buys: int, price: int, id: int, quantity: int) -> int:
        """Trade with the best orders that cross, rest what is left, and return a digest of the fills."""
        sign = 1 if buys else -1
        crossing = [it for it in self.orders.values() if it.buys != buys and sign * it.price <= sign * price]
        digest = 0
        for maker in sorted(crossing, key=lambda it: sign * it.price):
            filled = min(quantity, maker.quantity)
            if not filled:
                break
            digest = (digest * 1_000_003 + (maker.price << 24 | maker.id << 8 | filled)) & MAX
            quantity -= filled
            maker.quantity -= filled
            if not maker.quantity:
                del self.orders[maker.id]
        if quantity:
            self.orders[id] = Order(buys, price, id, quantity)
        return digest

    def cancel(self, buys: int, price: int, id: int) -> int:
        """Remove the order that has this side, price and id, and return its quantity, or 0 if there is none."""
        order = self.orders.get(id)
        if not order or (order.buys, order.price) != (buys, price):
            return 0
        return self.orders.pop(id).quantity

    def move(self, buys: int, price: int, id: int, new_price: int) -> int:
        """Cancel an order, and place its quantity at a new price. Return the digest, or 0 if there is no order."""
        quantity = self.cancel(buys, price, id)
        return self.place(buys, new_price, id, quantity) if quantity else 0

    def unused_id(self, random: Random) -> int:
        """Draw an id that no resting order has. `place` is never given another."""
        while True:
            id = random.choice((0, MAX_ID)) if random.randrange(50) == 0 else random.randrange(MAX_ID)
            if id not in self.orders:
                return id


class OrderBook(Trial):
    """Each session starts with empty storage, and each call is a transaction of its own."""

    signatures = (
        "place(uint256,uint256,uint256,uint256)",
        "cancel(uint256,uint256,uint256)",
        "move(uint256,uint256,uint256,uint256)",
    )
    gas_limit = 10_000_000
    work_limit = 250_000_000
    rounds = 4

    def market(self, book: Book, random: Random) -> Iterator[Request]:
        """Yield the workload's calls, in which traders quote around a fair price that wanders."""
        problem = self.problem
        fair = random.randrange(1000, 3000)
        while True:
            if random.randrange(100) < problem["percent_of_calls_that_move_the_price"]:
                fair += random.choice((-1, 1))
            buys, roll = random.randrange(2), random.randrange(100)
            sign = 1 if buys else -1
            if roll < problem["percent_takers"]:
                price = fair + sign * random.randrange(problem["taker_reach"])
                yield PLACE, (buys, price, book.unused_id(random), random.randint(1, MAX_QUANTITY))
            elif roll < problem["percent_takers"] + problem["percent_moves"] and book.orders:
                order = random.choice(list(book.orders.values()))
                price = order.price + random.choice((-1, 1)) * random.randint(1, problem["move_reach"])
                yield MOVE, (order.buys, order.price, order.id, max(1, min(price, MAX_PRICE)))
            elif len(book.orders) < problem["usual_orders"] * random.randrange(50, 151) // 100:
                depth = min(random.randrange(problem["quote_reach"]) for _ in range(2))
                yield PLACE, (buys, fair - sign * (1 + depth), book.unused_id(random), random.randint(1, MAX_QUANTITY))
            else:
                pair = random.choices(list(book.orders.values()), k=2)
                order = pair[abs(pair[1].price - fair) > abs(pair[0].price - fair)]
                yield CANCEL, (order.buys, order.price, order.id)

    def stress(self, book: Book, prices: list[int], random: Random) -> Iterator[Request]:
        """Yield calls that fill the book at these prices, churn it, and then trade it away."""
        pivot = random.choice(prices) + random.randrange(2)
        while len(book.orders) < MAX_ORDERS:
            price, quantity = random.choice(prices), random.choice((1, 2, 9, MAX_QUANTITY))
            yield PLACE, (int(price < pivot), price, book.unused_id(random), quantity)
        for _ in range(200):
            order = random.choice([*book.orders.values(), Order(0, 1, 0, 1)])
            named = [order.buys, order.price, order.id]
            if random.randrange(4) == 0:  # It almost names an order.
                other_id = order.id ^ 1 << random.randrange(16)
                other_price = max(1, min(order.price ^ 1 << random.randrange(12), MAX_PRICE))
                at = random.randrange(3)
                named[at] = (1 - order.buys, other_price, other_id)[at]
            buys, price, id = named
            roll = random.randrange(3)
            if roll == 0 and len(book.orders) < MAX_ORDERS:
                yield PLACE, (random.randrange(2), random.choice(prices), book.unused_id(random), order.quantity)
            else:
                yield (MOVE, (buys, price, id, random.choice(prices))) if roll == 1 else (CANCEL, (buys, price, id))
        for order in list(book.orders.values()):
            while book.orders.get(order.id) is order:
                id = book.unused_id(random)
                if len(book.orders) == MAX_ORDERS:
                    yield CANCEL, (order.buys, order.price, order.id)
                    break
                yield PLACE, (1 - order.buys, order.price, id, MAX_QUANTITY)
                yield CANCEL, (1 - order.buys, order.price, id)

    def session(self, contract: Contract, book: Book, random: Random, calls: int = SESSION) -> list[int]:
        """Make the workload's calls on empty storage, and return the gas of each."""
        contract.storage.clear()
        return [self._try(contract, book, request) for request in islice(self.market(book, random), calls)]

    def workload(self, contract: Contract, random: Random) -> list[int]:
        return [gas for _ in range(4) for gas in self.session(contract, Book(), random)]

    def probe(self, contract: Contract, random: Random) -> None:
        for levels, gaps in ((2, (0, 1)), (random.choice((5, 40)), (1, 1, 16, 64, 256)), (300, range(13, 4000))):
            book = Book()
            self.session(contract, book, random, random.choice((0, 200)))
            start = random.choice([1, MAX_PRICE, *(order.price for order in islice(book.orders.values(), 4))])
            gap = random.choice(gaps)
            prices = [(start - 1 + gap * level) % MAX_PRICE + 1 for level in range(levels)]
            for request in self.stress(book, prices + [1, MAX_PRICE] * (levels // 40), random):
                self._try(contract, book, request)
        ranges = [(0, 1), (1, MAX_PRICE), (0, MAX_ID)]
        for function, last in ((PLACE, [(1, MAX_QUANTITY)]), (CANCEL, []), (MOVE, [(1, MAX_PRICE)])):
            for at, (low, high) in enumerate(ranges + last):
                for dirty in ((low - 1) & MAX, high + 1, low | 1 << random.randrange(high.bit_length(), 256)):
                    arguments = [random.randint(*allowed) for allowed in ranges + last]
                    arguments[at] = dirty
                    self.ask(contract, *arguments, function=function, refused=True)

    def _try(self, contract: Contract, book: Book, request: Request) -> int:
        function, arguments = request
        expected = getattr(book, self.signatures[function].partition("(")[0])(*arguments)
        return self.expect(contract, expected, *arguments, function=function)
