"""Clear a batch of limit orders at uniform prices, so that the solver has the least to make up."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from chaingym.authoring.stage import Stage
from chaingym.authoring.tokens import USDC, deal
from chaingym.networks.evm.abi import random_address
from chaingym.tasks.optimize.settlement.desk import DESK, Settlement
from chaingym.tasks.optimize.settlement.market import POOL, Pool, draw_coins, log_uniform, place_coins

PRICE_UNIT = 10**9
SOLVER_USD = 10**8
POOL_USD = (400, 4_000)
PARTNERS = 3  # each token trades with at least so many of those that are most like it
TRAITS = 3  # the dimensions in which tokens are alike
PAIR_ORDERS = (9, 15)
ORDER_USD = (20_000, 200_000)
LIMIT_SPREAD = 0.001  # how far a limit may be from the pools' rate, either way
PARTIAL_CHANCE = 0.03
PARTIAL_USD = (1_000, 10_000)
BLOCK_CHANCE = 0.6  # that a pair also has a large order each way, with a loose limit
BLOCK_USD = (10**6, 4 * 10**6)
BLOCK_SLACK = 0.005
BLOCK_MISMATCH_USD = 30_000


class Order(NamedTuple):
    """A limit order. A token is named by its index."""

    sell: int
    sell_amount: int
    buy: int
    buy_amount: int
    partially_fillable: bool


class BatchAuction(Settlement):
    """`size` is the number of tokens, each of which brings about 25 orders."""

    quantity = "cost in USD"
    lower_is_better = True
    sizes = range(3, 141)
    default_size = 120
    contract = "BatchAuction"
    book_types = f"{POOL}[],(address,uint256,uint256,uint256,uint256,bool)[]"
    request = """\
You are the solver of a batch auction. Set one clearing price for each token and choose the fills. You guarantee each \
order the surplus that those prices offer it, so clear the batch at the least cost to you.

Each of `orders` offers `sell_amount` of the token `sell` for at least `buy_amount` of the token `buy`. It is filled \
whole or not at all, unless it is `partially_fillable`. A token is an index into `pools`. Each is a stand-in with \
one thin Uniswap V2 pool against USDC, whose reserves are `token_reserve` and `usdc_reserve` and whose fee is 0.3%. \
Amounts are raw, with 6 decimals. An order's surplus is the value of its `sell_amount` less that of its `buy_amount`, \
at your prices. You pay for three things, the first two pro rata for a partial fill:
- Compensation. An order with a positive surplus trades at your prices if it is filled. If it is not, you pay it that \
surplus.
- Top-ups. An order with a negative surplus may be filled too. It then gets its `buy_amount`, and you bear the \
difference.
- Swaps. The fills are netted by token. Each token's excess is sold in its pool and each lack is bought there, in one \
swap, and you bear what that loses against your price. You keep no gain. A lack may be at most half of the reserve.

The score is the sum of these costs, in dollars. Lower is better.

A plan lists each token's price, in billionths of a dollar and within 2% of its pool's, and then for each order the \
raw amount that it sells. It is valid to give the pools' prices, `10**9 * usdc_reserve // token_reserve`, and to fill \
nothing."""

    @cached_property
    def pools(self) -> list[Pool]:
        """Each token's pool."""
        random = self.random("pools")
        coins = draw_coins(random, self.size)
        return [Pool(random_address(random), coin, USDC, round(log_uniform(random, *POOL_USD))) for coin in coins]

    @cached_property
    def orders(self) -> list[Order]:
        """The batch."""
        random = self.random("orders")
        orders = [order for pair in self._pairs() for order in self._orders_on(pair, random)]
        return random.sample(orders, len(orders))

    def _pairs(self) -> list[tuple[int, int]]:
        """Draw the pairs that are traded. Tokens are points on a torus, and each is paired with the nearest."""
        random = self.random("pairs")
        points = [[random.random() for _ in range(TRAITS)] for _ in range(self.size)]
        pairs = set()
        for token, point in enumerate(points):
            gaps = [[min(abs(a - b), 1 - abs(a - b)) for a, b in zip(point, other, strict=True)] for other in points]
            distances = [sum(gap * gap for gap in each) for each in gaps]
            for partner in sorted(range(self.size), key=distances.__getitem__)[1 : PARTNERS + 1]:
                pairs.add((min(token, partner), max(token, partner)))
        return sorted(pairs)

    def _orders_on(self, pair: tuple[int, int], random: Random) -> Iterator[Order]:
        for _ in range(random.randint(*PAIR_ORDERS)):
            is_partial = random.random() < PARTIAL_CHANCE
            usd = log_uniform(random, *(PARTIAL_USD if is_partial else ORDER_USD))
            yield self._order(random.sample(pair, 2), usd, random.uniform(-LIMIT_SPREAD, LIMIT_SPREAD), is_partial)
        if random.random() < BLOCK_CHANCE:
            usd = log_uniform(random, *BLOCK_USD)
            for way in (pair, pair[::-1]):
                yield self._order(way, usd + random.uniform(0, BLOCK_MISMATCH_USD), BLOCK_SLACK, is_partial=False)

    def _order(self, way: Sequence[int], usd: float, slack: float, is_partial: bool) -> Order:
        sell, buy = way
        sold, bought = self.pools[sell].base, self.pools[buy].base
        return Order(sell, sold.for_usd(round(usd)), buy, bought.for_usd(round(usd * (1 - slack))), is_partial)

    def data(self) -> dict[str, Any]:
        pools = [{"token_reserve": pool.reserves[0], "usdc_reserve": pool.reserves[1]} for pool in self.pools]
        return {"pools": pools, "orders": [order._asdict() for order in self.orders]}

    def book(self) -> Sequence[object]:
        random = self.random("owners")
        return [pool.entry for pool in self.pools], [(random_address(random), *order) for order in self.orders]

    def furnish(self, stage: Stage) -> None:
        place_coins(stage, [pool.base for pool in self.pools])
        stage.patch(deal(USDC, DESK, USDC.for_usd(SOLVER_USD)))
        for token, pool in enumerate(self.pools):
            pool.place(stage)
            stage.patch(deal(pool.base, DESK, sum(order.sell_amount for order in self.orders if order.sell == token)))

    def plain_plan(self) -> list[int]:
        return [PRICE_UNIT * pool.reserves[1] // pool.reserves[0] for pool in self.pools] + [0] * len(self.orders)

    def invalid_plans(self) -> Mapping[str, list[int]]:
        plain = self.plain_plan()
        whole = [index for index, order in enumerate(self.orders) if not order.partially_fillable]
        largest = max(whole, key=lambda index: self.orders[index].buy_amount * plain[self.orders[index].buy])
        entry, amount = self.size + largest, self.orders[largest].sell_amount
        return {
            "an order left out": plain[:-1],
            "prices so low that no order has a surplus": [1] * self.size + plain[self.size :],
            "part of a fill-or-kill order": [*plain[:entry], 1, *plain[entry + 1 :]],
            "more than an order sells": [*plain[:entry], amount + 1, *plain[entry + 1 :]],
            "a fill that the pools cannot supply": [*plain[:entry], amount, *plain[entry + 1 :]],
        }


PROBLEM = BatchAuction
