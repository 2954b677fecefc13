"""Pools of several tokens against USD, whose fees one hook sets in each block.

Prices are logarithms, in basis points (bp), and 0 at first. Fees and spreads are in bp too, and volumes in USD.
Arrays are by [path, pool]. Each list in market.json has a figure for each pool.
"""

from types import SimpleNamespace

import numpy as np

from chaingym.tasks.optimize.strategy.fee_hook.clients import KINDS
from chaingym.tasks.optimize.strategy.simulator import Array, Figures, Market

BP = 1e-4
PIPS = 100  # in a bp. The hook sees prices and sets fees in pips.
MAX_FEE = 300
BUY, SELL = 1, -1  # the trader's side
URGENCY = 3  # how many times the retail tolerance a bot or a liquidator has
PERIODS = range(4, 10)  # of a bot's orders


class FeeMarket(Market):
    """In a block the hook sets its fees, clients answer, fair prices move, and arbitrageurs trade first."""

    def __init__(self, figures: Figures, seed: int, paths: int) -> None:
        super().__init__(figures, seed, paths)
        self.pools = pools = figures["pools"]
        self.call_gas = 4_000 + 15_000 * pools
        self.memo_words = 2 + 4 * pools
        self.pool = SimpleNamespace(**{name: np.array(each) for name, each in figures.items() if type(each) is list})
        zeros = np.zeros((paths, pools))

        # The hook never sees these.
        self.fair = zeros
        self.past_fair = [zeros] * 3  # the newest first
        self.market_moves = [np.zeros(paths)] * 4  # the newest first
        self.turmoil, self.mood = self.normal(1), self.normal(1)
        self.own_mood, self.activity = self.normal(pools), self.normal(pools)
        self.drift = self.trend = self.war = zeros
        self.distrust = {BUY: zeros, SELL: zeros}
        self.bot_period, self.bot_phase, self.bot_side = self.draw_bots()
        self.liquidation_price = zeros - self.pool.cushion
        self.liquidations = zeros
        self.clients = [kind(self.random, paths) for kind in KINDS[:pools]]

        # It sees these.
        self.base_fee = np.full((paths, 1), 20.0)
        self.price = self.oracle = self.oracle_age = self.arbitrage = self.elsewhere = zeros
        self.volume = {BUY: zeros, SELL: zeros}
        self.fee = {BUY: zeros + 15, SELL: zeros + 15}
        self.order, self.client_traded = self.draw_orders(), zeros

    def observe(self) -> Array:
        prices = [self.price * PIPS, self.oracle * PIPS, self.oracle_age, self.fee[BUY] * PIPS, self.fee[SELL] * PIPS]
        volumes = [self.arbitrage, self.volume[BUY], self.volume[SELL], self.elsewhere, self.order, self.client_traded]
        by_pool = np.stack(prices + volumes, axis=2).reshape(self.paths, -1)
        return np.concatenate([self.base_fee * 1000, by_pool], axis=1)

    def idle(self) -> Array:
        return np.full((self.paths, 3 * self.pools), 5 * PIPS)

    def step(self, action: Array) -> None:
        fees = np.clip(action / PIPS, 0, MAX_FEE)
        for side, fee in ((BUY, fees[:, 0::3]), (SELL, fees[:, 1::3])):
            # Routers quote the last fee. A steep rise makes swaps revert, and then they send fewer for a while.
            rise = np.maximum(fee - self.fee[side] - self.pool.slippage, 0)
            self.distrust[side] = np.minimum(0.7 * self.distrust[side] + 0.004 * rise, 0.6)
            self.fee[side] = fee
        self.serve_clients(fees[:, 2::3])
        self.move_world()
        self.let_arbitrageurs_trade()
        self.let_others_trade()
        self.publish_oracle()

    def serve_clients(self, fee: Array) -> None:
        """Charge what each client would have paid and did not. Its orders are two-sided, and move no price."""
        sizes = self.order / self.pool.client_volume
        base_fee = np.rint(self.base_fee[:, 0] * 1000) / 1000
        limits = [client.next_limit(sizes[:, pool], base_fee, self.round) for pool, client in enumerate(self.clients)]
        limit = np.stack(limits, axis=1) * self.pool.client_limit / 10
        self.client_traded = 1.0 * (fee <= limit)
        self.charge("missed revenue, from clients who refused", self.order * limit * (1 - self.client_traded) * BP)
        self.charge("missed revenue, from clients who traded", self.order * (limit - fee) * self.client_traded * BP)
        self.order = self.draw_orders()

    def draw_orders(self) -> Array:
        """Return the clients' next orders."""
        sizes = np.stack([client.next_size() for client in self.clients], axis=1)
        orders: Array = np.rint(sizes * self.pool.client_volume)
        return orders

    def move_world(self) -> None:
        """Move the fair prices, and all else that the hook cannot affect."""
        pool = self.pool
        self.turmoil = self.wander(self.turmoil, 0.97)
        self.mood = self.wander(self.mood, 0.97)
        self.own_mood = self.wander(self.own_mood, 0.985)
        self.activity = self.wander(self.activity, 0.9)
        volatility = 1 + 0.5 * np.tanh(self.turmoil)
        self.base_fee = 20 * volatility * np.exp(0.15 * self.normal(1))

        # While insiders trade, the price drifts their way.
        luck = self.uniform(self.pools)
        news = pool.insider_drift * np.sign(self.normal(self.pools))
        self.drift = np.where(self.drift == 0, np.where(luck < 0.012, news, 0), np.where(luck < 0.07, 0, self.drift))

        # Each token follows the whole market, some of them a few blocks late.
        market_move = self.figures["market_volatility"] * volatility * self.normal(1)
        self.market_moves = [market_move[:, 0], *self.market_moves[:-1]]
        followed = np.stack(self.market_moves, axis=1)[:, pool.lag]
        move = pool.beta * followed + pool.volatility * volatility * self.normal(self.pools) + self.drift
        self.fair = self.fair + move
        self.past_fair = [self.fair, *self.past_fair[:-1]]
        self.trend = 0.85 * self.trend + move

        replaced = self.uniform(self.pools) < 1 / 70
        old = (self.bot_period, self.bot_phase, self.bot_side)
        self.bot_period, self.bot_phase, self.bot_side = np.where(replaced, self.draw_bots(), old)

    def let_arbitrageurs_trade(self) -> None:
        """If one comes, it trades until the price with the fee is within its margin for gas of the fair price."""
        margin = self.base_fee / 20
        comes = self.uniform(self.pools) < self.pool.watched
        gap = self.fair - self.price
        up = np.maximum(gap - self.fee[BUY] - margin, 0) * comes
        down = np.maximum(-gap - self.fee[SELL] - margin, 0) * comes
        self.charge("arbitrage", self.pool.depth * (up + down) * ((up + down) / 2 + margin) * BP)
        self.arbitrage = self.pool.depth * (up - down)
        self.price = self.price + up - down

    def let_others_trade(self) -> None:
        """Serve both sides at one price, and then move it. A rival venue gets the retail orders that the pool loses."""
        pool = self.pool
        moods = 0.35 * np.tanh(self.mood) + 0.35 * np.tanh(self.own_mood)
        usual_demand = pool.retail * np.exp(0.4 * np.tanh(self.activity))
        bot_is_due = (self.round + self.bot_phase) % self.bot_period == 0
        demands, served = [], []
        for side in (BUY, SELL):
            tolerance = pool.tolerance * np.exp(moods + side * pool.chasing * np.tanh(self.trend / 15))
            demands.append(usual_demand * (0.75 + 0.5 * self.uniform(self.pools)))
            urgent = pool.bot * (bot_is_due & (self.bot_side == side)) + self.liquidations * (side == SELL)
            served.append(self.serve(side, demands[-1], urgent, tolerance))
        self.price = self.price + (self.volume[BUY] - self.volume[SELL]) / pool.depth

        # The rival cuts its own fees when it loses too much of the flow, and restores them slowly.
        share = (served[0] + served[1]) / (demands[0] + demands[1])
        self.war = np.minimum(0.92 * self.war + pool.temper * np.maximum(share - 0.52, 0), 0.5)
        self.elsewhere = (1 - share) * (demands[0] + demands[1]) * (0.85 + 0.3 * self.uniform(self.pools))

    def serve(self, side: int, demand: Array, urgent: Array, tolerance: Array) -> Array:
        """Trade one side's orders, charge what the pool missed or lost, and return the retail volume.

        The spread is what a trader pays beyond the fair price. The share of a group that trades falls in a straight
        line, from all at a spread of 0 to none at its tolerance.
        """
        spread = side * (self.price - self.fair) + self.fee[side]
        retail = demand * (1 - self.distrust[side]) * np.clip(1 - spread / (tolerance * (1 - self.war)), 0, 1)
        hurried = urgent * np.clip(1 - spread / (URGENCY * tolerance), 0, 1)

        # This is the most that any spread could earn, with no price war and no distrust.
        from_both = (demand + urgent) ** 2 / (demand + urgent / URGENCY)
        most = tolerance / 4 * np.maximum(from_both, urgent * URGENCY)
        missed = (most - spread * (retail + hurried)) * BP
        self.charge("missed revenue, in blocks of only retail orders", missed * (urgent == 0))
        self.charge("missed revenue, in blocks with a bot or a liquidator", missed * (urgent > 0))

        # Insiders expect eight more blocks of drift, and trade in proportion to their edge.
        edge = np.maximum(8 * side * self.drift - spread, 0) * (side * self.drift > 0)
        inside = self.pool.insider_volume * edge
        self.charge("insiders", inside * edge * BP)
        self.volume[side] = retail + hurried + inside
        served: Array = retail
        return served

    def publish_oracle(self) -> None:
        """The oracle publishes a delayed fair price when it has strayed or is old. A new low starts liquidations."""
        pool = self.pool
        delayed = np.choose(pool.oracle_delay, self.past_fair)
        publishes = (abs(delayed - self.oracle) > pool.oracle_band) | (self.oracle_age >= 24)
        self.oracle = np.where(publishes, delayed, self.oracle)
        self.oracle_age = np.where(publishes, 0, self.oracle_age + 1)

        # Liquidators sell in the next block. Borrowers slowly lever up again.
        breach = np.maximum(self.liquidation_price - self.oracle, 0)
        self.liquidations = pool.retail * np.minimum(breach / 6, 2.5)
        self.liquidation_price = self.liquidation_price - breach
        self.liquidation_price += 0.08 * (self.oracle - pool.cushion - self.liquidation_price)

    def draw_bots(self) -> Array:
        """Draw a period, a phase and a side for each pool's bot, which works off a large order in equal slices."""
        period = PERIODS.start + np.floor(len(PERIODS) * self.uniform(self.pools))
        return np.array([period, np.floor(period * self.uniform(self.pools)), np.sign(self.normal(self.pools))])

    def wander(self, value: Array, persistence: float) -> Array:
        """Return the next value of a standard normal process that reverts to 0."""
        moved: Array = persistence * value + (1 - persistence**2) ** 0.5 * self.normal(value.shape[1])
        return moved


MARKET = FeeMarket
