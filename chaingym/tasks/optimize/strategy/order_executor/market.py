"""A stand-in market in which a large order is sold through several pools and a dealer.

Amounts are in USD at the fair price. Prices are in parts per million (ppm) above the fair price, so selling 10,000 at
-500 costs 5 USD. A pool is linear: selling `amount` lowers its `premium` by `amount / depth`.
Each pool has a different kind of bot that buys in it, which `Bots` describes.
"""

from collections.abc import Callable

import numpy as np

from chaingym.tasks.optimize.strategy.simulator import Array, Figures, Market

PPM = 1e6
GAPS = 8  # Front-runners tell gaps of 1 to 8 rounds between your swaps apart. Longer ones count as 8.


class Bots:
    """The buyers. Each method returns how many lots one kind buys in this round, and pool `i` has the kind `kinds[i]`.

    Their settings are drawn for each path, and are hidden from the contract. They react only to what it also sees.
    """

    def __init__(self, market: "ExecutionMarket") -> None:
        def below(limit: int | Array, *shape: int) -> Array:
            return (limit * market.uniform(*shape)).astype(int)

        self.market = market
        self.kinds: list[Callable[[], Array]] = [
            *(self.savers, self.harvester, self.grid, self.copycat),
            *(self.trend_follower, self.dice, self.rebalancer, self.fund),
        ]
        self.moves = np.zeros((market.paths, 9), int)  # the latest first
        self.price = np.zeros(market.paths, int)  # the sum of all moves
        self.history = np.zeros((market.paths, 6, market.pools))  # the lots bought 1 to 6 rounds ago
        self.periods = 6 + below(8, 2)
        self.phases = below(self.periods, 2)
        self.patience, self.waited = 4 + 4 * market.uniform(), np.zeros(market.paths)
        self.spacing, self.offset = 800 + 50 * below(16), below(16)
        self.leader, self.delay = (4 + below(market.pools - 1)) % market.pools, below(6)
        self.window, self.bar = 2 + below(8), 120 + 480 * market.uniform()
        self.state = below(256)
        self.band, self.stray = 600 + 50 * below(16), np.zeros(market.paths)
        weights = market.normal(5)
        self.weights = weights / np.linalg.norm(weights, axis=1, keepdims=True)

    def buy(self) -> Array:
        """Return the lots that are bought in this round, by [path, pool]."""
        market = self.market
        self.moves = np.column_stack([market.move.astype(int), self.moves[:, :-1]])
        self.price = self.price + self.moves[:, 0]
        lots = np.stack([kind() for kind in self.kinds[: market.pools]], axis=1)
        lots = np.minimum(lots, 2) * np.exp(0.05 * market.normal(market.pools))
        self.history = np.concatenate([lots[:, None], self.history[:, :-1]], axis=1)
        return np.asarray(lots)

    def savers(self) -> Array:
        """Two savers each buy a lot on a schedule of their own."""
        return np.asarray((self.market.round % self.periods == self.phases).sum(axis=1))

    def harvester(self) -> Array:
        """A vault reinvests its yield once that is worth the gas."""
        waited = self.waited + 1
        harvests = waited >= self.patience * self.market.gas / self.market.figures["gas"]
        self.waited = waited * ~harvests
        return np.asarray(harvests * waited / 5)

    def grid(self) -> Array:
        """A grid bot buys a lot for each of its levels that the fair price has just fallen through."""
        before = (16 * (self.price - self.moves[:, 0]) // self.spacing + self.offset) // 16
        after = (16 * self.price // self.spacing + self.offset) // 16
        return np.asarray(np.maximum(before - after, 0))

    def copycat(self) -> Array:
        """A copy trader repeats what one of the other pools' bots bought, 1 to 6 rounds later."""
        return np.asarray(self.history[np.arange(self.market.paths), self.delay, self.leader])

    def trend_follower(self) -> Array:
        """A trend follower buys after a rise over its window, but never twice in a row."""
        rise = (self.moves * (np.arange(9) < self.window[:, None])).sum(axis=1)
        return np.asarray((rise > self.bar * np.sqrt(self.window)) & (self.history[:, 0, 4] == 0))

    def dice(self) -> Array:
        """A buyer hides its timing behind a weak random number generator."""
        self.state = (77 * self.state + 31) % 256
        return np.asarray(self.state < 56)

    def rebalancer(self) -> Array:
        """An index rebalances when the fair price strays out of its band. It buys here, and sells elsewhere."""
        stray = self.stray + self.moves[:, 0]
        self.stray = stray * (abs(stray) <= self.band)
        return np.asarray((stray < -self.band) * -stray / 1400)

    def fund(self) -> Array:
        """A fund weighs five signals, and buys in proportion to a strong score."""
        market = self.market
        dearness = 2 * (market.gas / market.figures["gas"] - 1)
        score = (self.weights * np.column_stack([self.moves[:, :3] / 750, dearness, market.basis / 220])).sum(axis=1)
        return np.asarray((score > 0.7) * 0.8 * score)


class ExecutionMarket(Market):
    """A round is a block. `step` gives the order of its events."""

    def __init__(self, figures: Figures, seed: int, paths: int) -> None:
        super().__init__(figures, seed, paths)
        self.pools = figures["pools"]
        self.call_gas, self.memo_words = 28_000 + 22_000 * self.pools, 4 + 4 * self.pools
        self.pool = {name: np.array(values, float) for name, values in figures["by_pool"].items()}
        nothing = np.zeros((paths, self.pools))
        self.remaining = np.full(paths, float(figures["order"]))
        self.premium, self.depth = nothing.copy(), nothing + self.pool["depth"]
        self.bought: Array = nothing
        self.victims: Array = nothing
        self.ahead = self.sold = self.taken = nothing
        self.congestion, self.dealer_mood = 0.4 * self.normal(), 0.4 * self.normal()
        self.grudge, self.exposure, self.move, self.basis = np.zeros((4, paths))
        # The rest is hidden from the contract.
        self.bots = Bots(self)
        self.habit, self.gap = np.zeros((paths, self.pools, GAPS)), np.ones((paths, self.pools), int)
        self.lurking = self.uniform(self.pools) < self.pool["lurking"]
        self.arbitrage_is_slow = self.uniform(self.pools) < 0.5
        self.is_wild = self.uniform() < 0.25
        self.drift, self.builder_greed = figures["drift"] * self.normal(), 0.5 * self.normal()
        self.pressure = np.zeros(paths)

    @property
    def gas(self) -> Array:
        """What a swap's gas costs, in USD and whole cents."""
        return np.asarray(np.round(self.figures["gas"] * np.exp(self.congestion), 2))

    @property
    def dealer_price(self) -> Array:
        """What the dealer pays for the first dollar."""
        return np.asarray(-self.figures["dealer_spread"] * np.exp(self.dealer_mood) - self.grudge)

    def observe(self) -> Array:
        """Return six figures, and then seven for each pool. The last five of those tell of the previous round."""
        now = np.full(self.paths, self.round)
        common = np.stack([now, self.remaining, 100 * self.gas, self.dealer_price, self.basis, self.move], axis=1)
        pools = np.stack([self.premium, self.depth, self.bought, self.ahead, self.sold, self.taken, self.victims], 2)
        return np.hstack([common, pools.reshape(self.paths, -1)])

    def idle(self) -> Array:
        return np.zeros((self.paths, 1 + 3 * self.pools), int)

    def step(self, action: Array) -> None:
        """Take the dealer's amount, and for each pool an amount, the lowest mean price to accept, and a tip in cents.

        A swap with no tip is public. One with a tip goes through a private relay.
        """
        amount, limit, tip = np.moveaxis(action[:, 1:].reshape(self.paths, self.pools, 3).astype(float), 2, 0)
        self._sell_to_dealer(np.clip(action[:, 0], 0, self.remaining))
        amount = np.clip(amount, 0, self.remaining[:, None])
        amount = np.clip(self.remaining[:, None] - (amount.cumsum(axis=1) - amount), 0, amount)
        is_private = tip > 0

        self._buyers_buy()
        self.ahead = self.pool["boldness"] * np.take_along_axis(self.habit, self.gap[..., None] - 1, 2)[..., 0]
        self.premium -= PPM * self.ahead / self.depth  # Front-runners sell ahead of you.
        public = self._swap_in_public(amount * ~is_private, limit)
        self.premium += PPM * self.ahead / self.depth  # Front-runners buy back.
        self.premium = np.minimum(self.premium, self.pool["fee"])  # Arbitrageurs take a high price at once.
        private = self._swap_in_private(amount * is_private, limit, tip / 100)
        self.sold = public + private
        self.remaining = np.maximum(self.remaining - self.sold.sum(axis=1), 0)
        self.charge("pressure", self.pressure[:, None] * self.sold / PPM)

        self._front_runners_learn(np.where(is_private, private, amount))
        self._pools_recover()
        self._hold_the_rest()
        self._move_on()

    def _sell_to_dealer(self, amount: Array) -> None:
        """The dealer needs no gas. Its price stays low after a sale, and falls if you then sell in the pools."""
        slide = PPM * amount / self.figures["dealer_depth"]
        self.charge("dealer", amount * (slide / 2 - self.dealer_price) / PPM)
        self.charge("pressure", amount * self.pressure / PPM)
        self.remaining = self.remaining - amount
        self.grudge = self.grudge + slide
        self.exposure = 0.6 * self.exposure + slide

    def _buyers_buy(self) -> None:
        """Each pool's bot buys ahead of you, and small trades move its price either way."""
        self.bought = self.bots.buy() * self.pool["lot"]
        jitter = self.pool["jitter"] * (1 + self.is_wild[:, None]) * self.normal(self.pools)
        self.premium += PPM * self.bought / self.depth + jitter

    def _swap_in_public(self, amount: Array, limit: Array) -> Array:
        fee, gas = self.pool["fee"], self.gas[:, None]
        draws_liquidity = amount * fee / PPM >= self.figures["just_in_time"] * gas  # Its fee pays for the provider.
        impact = PPM * amount / (self.depth * np.where(draws_liquidity, 1.6, 1))
        price = self.premium - fee - impact / 2
        sold = amount * (price >= limit)
        # A sandwicher pushes the price down to your limit, by 1% at most, if that pays its two fees and its gas.
        slack = np.clip(price - limit, 0, 10_000)
        pays = slack * (sold - 2 * fee * self.depth / PPM) / PPM > 0.3 * gas
        self.taken = (self.lurking & pays) * slack * sold / PPM
        self.charge("sandwiches", self.taken)
        self.charge("pools", -sold * price / PPM)
        self.charge("gas", gas * np.where(sold > 0, 1, 0.8 * (amount > 0)))  # A swap that reverts pays most of it.
        self.premium -= impact * (sold > 0)
        return np.asarray(sold)

    def _swap_in_private(self, amount: Array, limit: Array, tip: Array) -> Array:
        """A private swap is never sandwiched, and costs nothing if it is left out. It comes late in the block."""
        gas = self.gas[:, None]
        asked = self.figures["tip"] * gas * np.exp(self.builder_greed[:, None] + 0.15 * self.normal(self.pools))
        price = self.premium - self.pool["fee"] - PPM * amount / self.depth / 2
        sold = amount * ((tip >= asked) & (price >= limit))
        self.charge("pools", -sold * price / PPM)
        self.charge("gas", (gas + tip) * (sold > 0))
        self.premium -= PPM * sold / self.depth
        return np.asarray(sold)

    def _front_runners_learn(self, shown: Array) -> None:
        """They learn how much you offer in a pool at each gap since your last swap there, even one that reverted."""
        is_current = np.arange(1, GAPS + 1) == self.gap[..., None]
        self.habit += 0.5 * is_current * (shown[..., None] - self.habit)
        self.gap = np.where(shown > 0, 1, np.minimum(self.gap + 1, GAPS))

    def _pools_recover(self) -> None:
        """Arbitrageurs lift a low price, and their hedges press on every price you get. Heavy selling repels depth."""
        speed = self.pool["refill"] * np.where(self.arbitrage_is_slow, 0.25, 1)
        lift = speed * np.maximum(-self.premium - self.pool["fee"], 0)
        self.premium += lift
        self.pressure = 0.85 * self.pressure + (lift * self.depth).sum(axis=1) / self.figures["hedge_depth"]
        flight = np.minimum(self.figures["flight"] * (self.sold / self.depth) ** 2, 0.3)
        self.depth *= (self.pool["depth"] / self.depth) ** 0.1 * np.exp(0.06 * self.normal(self.pools) - flight)
        betrayal = self.exposure * self.sold.sum(axis=1) / self.figures["dealer_patience"]
        self.grudge = 0.92 * self.grudge + betrayal

    def _hold_the_rest(self) -> None:
        """The benchmark sells evenly. Being behind it gains the price's drift, and any distance from it is a risk."""
        order = self.figures["order"]
        behind = self.remaining - order * (1 - (self.round + 1) / self.rounds)
        self.charge("drift", -self.drift * behind / PPM)
        self.charge("risk", self.figures["aversion"] * (1 + 3 * self.is_wild) * behind**2 / order)
        if self.round == self.rounds - 1:
            self.charge("unsold", 0.02 * self.remaining)

    def _move_on(self) -> None:
        pools = self.pools
        self.victims = self.uniform(pools) < np.where(self.lurking, 0.4, 0.04)  # Someone else was sandwiched.
        self.lurking = np.where(self.uniform(pools) < 0.1, self.uniform(pools) < self.pool["lurking"], self.lurking)
        self.arbitrage_is_slow ^= self.uniform(pools) < 0.05
        self.move = np.rint(self.drift + 600 * (1 + self.is_wild) * self.normal())  # of the fair price
        self.is_wild ^= self.uniform() < np.where(self.is_wild, 0.09, 0.03)
        self.drift = 0.9 * self.drift + 0.436 * self.figures["drift"] * self.normal()
        self.basis = np.rint(self.drift + 1.5 * self.figures["drift"] * self.normal())  # the futures' hint of the drift
        self.congestion = 0.6 * self.congestion + 0.32 * self.normal()
        self.dealer_mood = 0.8 * self.dealer_mood + 0.24 * self.normal()
        self.builder_greed = 0.95 * self.builder_greed + 0.156 * self.normal()


MARKET = ExecutionMarket
