"""The reference: a filter and a rule for quotes, whose gains and corrections are learned through the market."""

from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from chaingym.tasks.optimize.strategy.contract import SOURCE
from chaingym.tasks.optimize.strategy.fee_hook.market import PERIODS, PIPS, URGENCY, FeeMarket
from chaingym.tasks.optimize.strategy.fee_hook.reference_quotes import RULES, Order, load_dials
from chaingym.tasks.optimize.strategy.learning.compiler import compile_policy
from chaingym.tasks.optimize.strategy.learning.gradients import plain
from chaingym.tasks.optimize.strategy.learning.policy import PoolPolicy, Value, side_by_side
from chaingym.tasks.optimize.strategy.learning.training import train
from chaingym.tasks.optimize.strategy.simulator import Array, load_market

DIALS = load_dials()
SPIKE = 0.62  # the share of a bot's order by which a volume must stand out to count as one
ONLY_URGENT = 1.05  # times the retail demand


class Flows(NamedTuple):
    """What the last block's volumes show. Each error is the excess over the prediction."""

    imbalance: Value  # the error of the buys less that of the sales
    slope: Value  # of the imbalance, by the fair price
    noise: Value  # in proportion to the imbalance's variance
    share_error: Value  # of the share of retail orders that the pool got
    demand_error: Value
    lean: Value  # the predicted share of the buys less that of the sales
    spike: Value  # the side of a bot's order, or 0


class Hook(PoolPolicy):
    """Volumes are in shares of a pool's usual retail demand, and prices in bp."""

    shared = ("base_fee",)
    by_pool = (
        *("price", "oracle", "oracle_age", "buy_fee", "sell_fee"),
        *("arbitrage", "bought", "sold", "elsewhere", "order", "client_traded"),
    )
    remembered = (
        *("fair", "variance", "drift", "trend", "chasing", "mood", "activity", "note", "gist", "move", "older_move"),
        *("war", "buy_distrust", "sell_distrust", "liquidation_price", "liquidations"),
        *("bot_age", "bot_period", "bot_side", "bot"),
    )

    def decide(self, seen: SimpleNamespace, memory: SimpleNamespace) -> list[Value]:
        for name in ("base_fee", "oracle", "oracle_age", "order", "client_traded"):
            setattr(seen, name, plain(getattr(seen, name)))  # No learned number changes these.
        client_fees = self.quote_clients(seen, memory)
        for name in ("price", "oracle", "buy_fee", "sell_fee"):
            setattr(seen, name, getattr(seen, name) / PIPS)

        # No block comes before the first, so its volumes are taken to be what the first fees would bring.
        first, share = np.where(memory.common.round < 0.5, 1, 0), np.maximum(1 - 15 / self.pool.tolerance, 0)
        for name, usual in (("bought", share), ("sold", share), ("elsewhere", 2 - 2 * share)):
            setattr(seen, name, getattr(seen, name) / self.pool.retail + first * usual)
        common = memory.common
        seen.newness = 1 / (common.round + 1)
        common.round = common.round + 1
        common.turmoil = common.turmoil + (seen.base_fee / 20_000 - common.turmoil) * np.maximum(seen.newness, 0.35)
        seen.turmoil = common.turmoil * common.turmoil
        flows = self.read_flows(seen, memory)
        surprise = self.update_beliefs(seen, memory, flows)
        self.follow_bot(flows.spike, memory)
        self.predict_liquidations(seen, memory)
        coming = self.predict_prices(surprise, memory)
        return [*self.quote(seen, memory, coming), client_fees]

    def quote_clients(self, seen: SimpleNamespace, memory: SimpleNamespace) -> Value:
        """Return the fee for each pool's client, less an allowance for the rounding."""
        first = np.where(memory.common.round < 0.5, 1, 0)
        left, base_fee = 1 - memory.common.round / self.figures["rounds"], seen.base_fee / 1000
        fees = []
        for pool, notes in enumerate(memory.notes):
            size = seen.order[:, pool : pool + 1] / self.pool.client_volume[pool]
            order = Order(first, left, size, base_fee, seen.client_traded[:, pool : pool + 1])
            fees.append(RULES[pool](order, notes, DIALS[pool]))
        return side_by_side(fees) * (self.pool.client_limit * PIPS / 10) - 0.6

    def read_flows(self, seen: SimpleNamespace, memory: SimpleNamespace) -> Flows:
        """Take the urgent orders out of the last block's volumes, and compare the rest with the prediction."""
        pool = self.pool
        gap = memory.fair - seen.price + (seen.bought - seen.sold) * (pool.retail / pool.depth)
        demand, tolerance = 1 + memory.activity, pool.tolerance * (1 + memory.mood)
        per_buy, per_sale = 1 / (tolerance * memory.chasing + tolerance), (1 + memory.chasing) / tolerance
        buy_spread, sell_spread = (seen.buy_fee - gap) * per_buy, (seen.sell_fee + gap) * per_sale
        peace = 1 - memory.war
        buy_share = np.clip(1 - buy_spread / peace, 0, 1) * (1 - memory.buy_distrust)
        sell_share = np.clip(1 - sell_spread / peace, 0, 1) * (1 - memory.sell_distrust)
        hurried_buys, hurried_sales = 1 - buy_spread / URGENCY, 1 - sell_spread / URGENCY
        buys, sales = demand * buy_share, demand * sell_share
        extra_buys, extra_sales = seen.bought - buys, seen.sold - sales - memory.liquidations * hurried_sales

        bot = pool.bot / pool.retail
        bot_buys, bot_sales = hurried_buys * bot, hurried_sales * bot
        buy_sign = extra_buys + 0.4 * extra_sales - (SPIKE - 0.22 * memory.bot) * bot_buys
        sell_sign = extra_sales + 0.4 * extra_buys - (SPIKE + 0.22 * memory.bot) * bot_sales
        is_buying = (buy_sign > 0) & (extra_buys > extra_sales)
        is_selling = (sell_sign > 0) & (extra_sales > extra_buys)
        spike = np.where(is_buying, 1, np.where(is_selling, -1, 0))
        extra_buys = extra_buys - np.where(is_buying, bot_buys, 0)
        extra_sales = extra_sales - np.where(is_selling, bot_sales, 0)

        served = buys + sales + extra_buys + extra_sales
        total = np.maximum(served + seen.elsewhere, 0.5)
        share = served / total
        memory.war = 0.92 * memory.war + pool.temper * np.clip(share - 0.52, 0, 0.12)
        urgent = (abs(spike) * bot + memory.liquidations) / URGENCY
        slope = (demand * (np.minimum(10 * buy_share, 1) + np.minimum(10 * sell_share, 1)) + urgent) / tolerance
        noise = buys * buys + sales * sales
        share_error = np.clip(share - (buy_share + sell_share) / 2, -0.25, 0.25)
        lean = buy_share - sell_share
        return Flows(extra_buys - extra_sales, slope, noise, share_error, total / 2 - demand, lean, spike)

    def update_beliefs(self, seen: SimpleNamespace, memory: SimpleNamespace, flows: Flows) -> Value:
        """Weigh the last block's evidence, and return how far its fair price was from the prediction."""
        pool, learned, each = self.pool, self.learned, self.each
        delay = pool.oracle_delay
        unpublished = memory.move * each("delay 1", delay > 0) + memory.older_move * each("delay 2", delay > 1)
        oracle_gap = seen.oracle - memory.fair + unpublished
        is_fresh = seen.oracle_age < 0.5

        # The imbalance measures the fair price, as in a Kalman filter.
        own_variance = abs(each("variance", np.where(pool.lag, 0.6 + pool.volatility**2, 4.5), 3))
        variance = memory.variance + seen.turmoil * own_variance + abs(memory.drift * learned("drift doubt", 1.5, 3))
        noise = flows.noise * abs(learned("noise", 0.018, 0.03)) + abs(learned("least noise", 0.002, 0.01)) + 0.001
        shared = variance * flows.slope
        gain = shared / (shared * flows.slope + noise)
        flow = np.clip(gain * (flows.imbalance - flows.lean * flows.demand_error * learned("lean", 0.5)), -15, 15)
        variance = variance - gain * shared
        oracle_gap = oracle_gap - flow * each("flow before", np.where(delay, 0.5, 1))
        fresh = np.where(is_fresh, oracle_gap, 0)
        stale = oracle_gap - fresh
        band = each("band", 0.75 + delay * 0.1, 0.5) * pool.oracle_band
        outside = stale - np.clip(stale, -band, band)

        evidence = [flow / 2, 8 * flows.share_error, 4 * flows.demand_error, fresh / 2, stale / pool.oracle_band]
        context = [is_fresh, flows.spike, 2 * flows.lean, variance, memory.drift, memory.note, memory.gist]
        out = self.network("filter", [*evidence, *context, seen.turmoil, each("filter kind", delay - 1, 3)], 24)
        oracle_gain = each("oracle gain", np.where(delay, 0.5, 1))
        surprise = flow + fresh * (oracle_gain + out[1]) + outside * each("outside gain", 0.6) + 2 * out[0]
        memory.variance = np.clip(variance - np.where(is_fresh, variance * oracle_gain, 0) + out[2], 0, 20)

        # These feed back into the network, so they are bounded.
        drift = learned("drift kept", 0.85, 0.3) * memory.drift + surprise * each("drift gain", 0.1 * (pool.lag > 0))
        memory.drift = np.clip(drift + out[3] * each("insiders", pool.insider_drift / 2), -4, 4)
        mood_error = flows.share_error * (1 + memory.mood)
        mood = learned("mood kept", 0.98, 0.1) * memory.mood + mood_error * (
            learned("mood gain", 0.9, 2) + seen.newness
        )
        shared_error = flows.share_error.sum(axis=1, keepdims=True) * learned("shared mood", 0.12, 0.3)
        memory.mood = np.clip(mood + 0.1 * out[4] + shared_error, -0.55, 1.1)
        activity = learned("activity kept", 0.92, 0.3) * memory.activity + 0.1 * out[5]
        memory.activity = np.clip(activity + learned("activity gain", 0.45) * flows.demand_error, -0.4, 0.55)
        memory.note = _bounded(0.8 * memory.note + out[6])
        memory.gist = _bounded(0.4 * memory.gist + out[7])
        return surprise

    def follow_bot(self, spike: Value, memory: SimpleNamespace) -> None:
        """Track the period and side of the spikes in volume, and note the chance of one next, with its sign."""
        age = memory.bot_age + 1
        is_spike = abs(spike) > 0.5
        is_plausible = (spike * memory.bot_side > 0.5) & (age > PERIODS.start - 0.5) & (age < PERIODS.stop - 0.5)

        # A spike off a known schedule is a new bot's first, so the wait for it tells nothing.
        is_plausible = is_plausible & ((memory.bot_period < 0.5) | (age == memory.bot_period))
        memory.bot_side = np.where(is_spike, spike, memory.bot_side)
        memory.bot_period = np.where(is_spike, np.where(is_plausible, age, 0), memory.bot_period)
        memory.bot_age = np.where(is_spike, 0, age)
        is_possible = (memory.bot_age > PERIODS.start - 1.5) & (memory.bot_age < PERIODS.stop - 1.5)
        hazard = np.where(is_possible, 0.9 / (PERIODS.stop - 0.999 - memory.bot_age), 0)
        is_due = np.where(memory.bot_age + 1 == memory.bot_period, 1, 0)
        memory.bot = memory.bot_side * np.where(memory.bot_period > 0.5, is_due, hazard)

    def predict_liquidations(self, seen: SimpleNamespace, memory: SimpleNamespace) -> None:
        """Follow the market's own rule. The remembered price is higher by the cushion, so that it starts at 0."""
        breach = np.maximum(memory.liquidation_price - self.pool.cushion - seen.oracle, 0)
        memory.liquidations = np.minimum(breach / 6, 2.5)
        memory.liquidation_price = 0.92 * (memory.liquidation_price - breach) + 0.08 * seen.oracle

    def predict_prices(self, surprise: Value, memory: SimpleNamespace) -> Value:
        """Revise the market's last moves by every pool's surprise, pass them on, and return the one after next."""
        pool, common, each = self.pool, memory.common, self.each
        is_at = [(pool.lag == lag) * 1.0 for lag in range(4)]
        gains = [is_at[0] * 1.15 - is_at[1] * 0.2, is_at[1] * 0.35, is_at[2] * 0.2]
        news = [(surprise * each(f"news {lag}", gain)).sum(axis=1, keepdims=True) for lag, gain in enumerate(gains)]
        moves = [news[0], common.market + news[1], common.older_market + news[2]]
        common.market, common.older_market = moves[:2]
        move, revision = memory.drift, surprise
        for lag, market_move in enumerate(moves):
            move = move + market_move * each(f"beta {lag}", pool.beta * is_at[lag + 1], 0.5)
            revision = revision + news[lag] * each(f"revision {lag}", 0, 0.5)
        memory.older_move, memory.move = memory.move, move
        memory.fair = memory.fair + revision + move
        memory.trend = 0.85 * (memory.trend + revision) + move
        chasing = memory.trend / (15 + memory.trend * memory.trend / 54) * each("chasing", pool.chasing, 0.3)
        memory.chasing = chasing + chasing * chasing / 2
        return moves[0] * (pool.beta * is_at[2]) + moves[1] * (pool.beta * is_at[3])

    def quote(self, seen: SimpleNamespace, memory: SimpleNamespace, coming: Value) -> list[Value]:
        """Return the fees that put each side's price at the spread that is best for it."""
        pool, learned = self.pool, self.learned
        gap = memory.fair - seen.price
        tolerance = pool.tolerance * (1 + memory.mood)
        bot = memory.bot * (pool.bot / pool.retail)
        demand = 1 + memory.activity
        urgent_buys, urgent_sales = np.maximum(bot, 0) / demand, (memory.liquidations - np.minimum(bot, 0)) / demand
        due_in = np.clip(memory.bot_period - memory.bot_age, 0, 5)
        coming_bot = np.where(due_in > 1.5, memory.bot_side * (1.7 - due_in / 3), 0)
        rise = (seen.sell_fee - seen.buy_fee + 2 * gap) / pool.slippage
        width = (seen.buy_fee + seen.sell_fee) / tolerance - 1

        prices = [3 * gap / tolerance, coming / 3, 4 * memory.chasing, memory.drift, rise, 2 * width]
        beliefs = [memory.mood * 3, memory.note, memory.gist, 10 * memory.war, self.each("kind", 0, 3)]
        out = self.network("quote", [*prices, *beliefs, urgent_buys, urgent_sales, coming_bot, memory.bot_side], 16)
        shift = gap * self.each("pull", 0.87) + coming_bot * self.each("lead", 0.5, 5) + 3 * out[2]
        half = self.each("spread", 0.52, 0.3)
        fees = []
        for side, urgent in enumerate((urgent_buys, urgent_sales)):
            # Where urgent orders outweigh the retail ones, it pays to serve them alone.
            for_both = (1 + urgent) / (1 + urgent * abs(learned("urgency", 0.36)))
            markup = np.where(urgent > ONLY_URGENT, learned("urgent markup", 2.7, 2) + out[3 + side], for_both)
            fees.append(tolerance * (half * markup + out[side] / 4))
        buy = np.maximum(fees[0] * (1 + memory.chasing) + shift, 0)
        sell = np.maximum(fees[1] / (1 + memory.chasing) - shift, 0)
        memory.buy_distrust = 0.7 * memory.buy_distrust + 0.004 * np.clip(buy - seen.buy_fee - pool.slippage, 0, 45)
        memory.sell_distrust = 0.7 * memory.sell_distrust + 0.004 * np.clip(sell - seen.sell_fee - pool.slippage, 0, 45)
        return [buy * PIPS, sell * PIPS]


class _HookWithoutClients(Hook):
    """The hook that is trained. The rules for clients have nothing to learn."""

    def quote_clients(self, seen: SimpleNamespace, memory: SimpleNamespace) -> Value:
        return 0 * seen.order


class _MarketWithoutClients(FeeMarket):
    """The market, in which training is quicker because no client is served."""

    def serve_clients(self, fee: Array) -> None:
        pass


def _bounded(value: Value) -> Value:
    """Squash a value into the range from -8 to 8."""
    return 8 * value / (8 + abs(value))


def main() -> None:
    """Train a hook for the workspace's market, and deliver it."""
    figures = load_market().figures
    trained, hook = _HookWithoutClients(figures), Hook(figures)
    train(trained, _MarketWithoutClients, steps=14 * hook.pools**3 + 10, paths=96, window=8, rate=0.02)
    hook.numbers = trained.numbers
    Path(SOURCE).write_text(compile_policy(hook))


if __name__ == "__main__":
    main()
