"""Clear a batch of fill-or-kill limit orders, with thin Uniswap V2 pools for the rest, for the most surplus."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from chaingym.authoring.stage import Stage
from chaingym.authoring.tokens import USDC, deal
from chaingym.networks.evm.abi import random_address
from chaingym.tasks.optimize.settlement.desk import DESK, Settlement
from chaingym.tasks.optimize.settlement.market import POOL, Pool, draw_coins, log_uniform, place_coins, random_pairs

ROUNDS = 8  # the most orders that sell one token, and the most that buy it
ORDER_CHANCE = 0.9
ORDER_USD = (20_000, 200_000)
MARGIN = (0.0, 0.01)  # how far under the market an order's limit is
POOL_USD = (8_000, 30_000)


class Order(NamedTuple):
    """A fill-or-kill order. A token is named by its index."""

    sell: int
    sell_amount: int
    buy: int
    buy_amount: int


class BatchAuction(Settlement):
    """`size` is the number of tokens, each of which brings about seven orders."""

    quantity = "surplus in USD"
    lower_is_better = False
    sizes = range(10, 181)
    default_size = 140
    contract = "BatchAuction"
    book_types = f"{POOL}[],(address,uint256,uint256,uint256,uint256)[]"
    solver_needs = ("search.js", "beliefs.js", "evolve.js")
    request = """\
You are the solver of a batch auction. Choose the orders to fill, so that the batch leaves the most surplus.

Each of `orders` is fill-or-kill: it gives `sell_amount` of the token `sell`, and gets `buy_amount` of the token \
`buy`. A token is an index into `pools`. Each token is a stand-in with one thin Uniswap V2 pool against USDC, whose \
reserves are `token_reserve` and `usdc_reserve` and whose fee is 0.3%. Amounts are raw, with 6 decimals. The filled \
orders are netted by token. Then each token's excess is sold in its pool, and each token's lack is bought there, in \
one swap. The score is the USDC that is left, which must be above 0. Higher is better.

A plan lists the indices of the orders to fill, in any order."""

    @cached_property
    def pools(self) -> list[Pool]:
        """Each token's pool."""
        random = self.random("pools")
        coins = draw_coins(random, self.size)
        return [Pool(random_address(random), coin, USDC, random.randint(*POOL_USD)) for coin in coins]

    @cached_property
    def orders(self) -> list[Order]:
        """The batch. One order is small enough for the pools alone to fill, so that every batch has some surplus."""
        random = self.random("orders")
        pairs = [pair for _ in range(ROUNDS) for pair in random_pairs(random, self.size)]
        orders = [self._order(*pairs[0], usd=100, margin=0.1)]
        for sell, buy in pairs[1:]:
            if random.random() < ORDER_CHANCE:
                orders.append(self._order(sell, buy, log_uniform(random, *ORDER_USD), random.uniform(*MARGIN)))
        return orders[:1] + random.sample(orders[1:], len(orders) - 1)

    def _order(self, sell: int, buy: int, usd: float, margin: float) -> Order:
        sold, bought = self.pools[sell].base, self.pools[buy].base
        return Order(sell, sold.for_usd(round(usd)), buy, bought.for_usd(round(usd * (1 - margin))))

    def data(self) -> dict[str, Any]:
        pools = [{"token_reserve": pool.reserves[0], "usdc_reserve": pool.reserves[1]} for pool in self.pools]
        return {"pools": pools, "orders": [order._asdict() for order in self.orders]}

    def book(self) -> Sequence[object]:
        random = self.random("owners")
        return [pool.entry for pool in self.pools], [(random_address(random), *order) for order in self.orders]

    def furnish(self, stage: Stage) -> None:
        place_coins(stage, [pool.base for pool in self.pools])
        for token, pool in enumerate(self.pools):
            pool.place(stage)
            stage.patch(deal(pool.base, DESK, sum(order.sell_amount for order in self.orders if order.sell == token)))

    def plain_plan(self) -> list[int]:
        return [0]

    def invalid_plans(self) -> Mapping[str, list[int]]:
        return {
            "no order": [],
            "an order filled twice": [0, 0],
            "an order that does not exist": [0, len(self.orders)],
            "an order that the pools cannot pay for": [1],
        }


PROBLEM = BatchAuction
