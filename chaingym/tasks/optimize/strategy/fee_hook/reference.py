"""The reference: a filter and a rule for quotes, whose gains and corrections are learned through the market."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np

from chaingym.tasks.optimize.strategy.contract import SOURCE
from chaingym.tasks.optimize.strategy.fee_hook.market import PERIODS, PIPS, URGENCY, FeeMarket
from chaingym.tasks.optimize.strategy.fee_hook.reference_quotes import RULES, Order
from chaingym.tasks.optimize.strategy.learning.compiler import compile_policy
from chaingym.tasks.optimize.strategy.learning.gradients import plain
from chaingym.tasks.optimize.strategy.learning.policy import PoolPolicy, Value, side_by_side
from chaingym.tasks.optimize.strategy.learning.training import train
from chaingym.tasks.optimize.strategy.simulator import load_market

HIDDEN = 24  # units in each network
SPIKE = 0.6  # the share of a bot's order by which a volume must stand out to count as one


class Hook(PoolPolicy):
    """Volumes are in shares of a pool's usual retail demand, and prices in bp."""

    shared = ("base_fee",)
    by_pool = (
        *("price", "oracle", "oracle_age", "buy_fee", "sell_fee"),
        *("arbitrage", "bought", "sold", "elsewhere", "order", "client_traded"),
    )
    remembered = (
        *("fair", "drift", "trend", "mood", "activity", "doubt", "note", "gist", "remark", "move", "older_move"),
        *("liquidation_price", "liquidations", "bot_age", "bot_period", "bot_side", "bot_trust", "bot"),
    )

    def decide(self, seen: SimpleNamespace, memory: SimpleNamespace) -> list[Value]:
        for name in ("base_fee", "oracle", "oracle_age", "order", "client_traded"):
            setattr(seen, name, plain(getattr(seen, name)))  # No learned number changes these.
        client_fees = self.quote_clients(seen, memory)
        for name in ("price", "oracle", "buy_fee", "sell_fee"):
            setattr(seen, name, getattr(seen, name) / PIPS)
        for name in ("bought", "sold", "elsewhere"):
            setattr(seen, name, getattr(seen, name) / self.pool.retail)
        seen.margin = seen.base_fee / 20_000
        seen.newness = 4 / (memory.common.round + 4)
        memory.common.round = memory.common.round + 1
        surprise = self.update_beliefs(seen, memory)
        self.predict_liquidations(seen, memory)
        coming = self.predict_prices(surprise, memory)
        return [*self.quote(seen, memory, coming), client_fees]

    def quote_clients(self, seen: SimpleNamespace, memory: SimpleNamespace) -> Value:
        """Return the fee for each pool's client, less a pip for the rounding."""
        first = np.where(memory.common.round < 0.5, 1, 0)
        progress, base_fee = memory.common.round / self.figures["rounds"], seen.base_fee / 1000
        fees = []
        for pool, notes in enumerate(memory.notes):
            size = seen.order[:, pool : pool + 1] / self.pool.client_volume[pool]
            rule, dials = RULES[pool]
            fees.append(
                rule(Order(first, progress, size, base_fee, seen.client_traded[:, pool : pool + 1]), notes, dials)
            )
        return side_by_side(fees) * (self.pool.client_limit * PIPS / 10) - 1

    def update_beliefs(self, seen: SimpleNamespace, memory: SimpleNamespace) -> Value:
        """Weigh the last block's evidence, and return how far its fair price was from the prediction."""
        pool, learned = self.pool, self.learned
        traded_at = seen.price - (seen.bought - seen.sold) * (pool.retail / pool.depth)

        # An arbitrage gives the fair price exactly.
        is_exact = abs(seen.arbitrage) > 0.5
        revealed = traded_at + np.where(seen.arbitrage > 0, seen.buy_fee + seen.margin, -seen.sell_fee - seen.margin)
        exact = np.where(is_exact, revealed - memory.fair, 0)
        fair = memory.fair + exact

        # Volumes tell of the spreads and the tolerance, once the urgent orders are taken out.
        per_tolerance = (1 / pool.tolerance) / (1 + memory.mood)
        gap = fair - traded_at
        chasing = memory.trend * self.each("chasing", pool.chasing / 40, 0.03)
        buy_spread = (seen.buy_fee - gap) * per_tolerance
        sell_spread = (seen.sell_fee + gap) * per_tolerance
        hurried_buys, hurried_sales = 1 - buy_spread / URGENCY, 1 - sell_spread / URGENCY
        demand = 1 + memory.activity
        extra_buys = seen.bought - demand * np.maximum(1 - buy_spread + chasing, 0)
        extra_sales = seen.sold - demand * np.maximum(1 - sell_spread - chasing, 0)
        extra_sales = extra_sales - memory.liquidations * hurried_sales
        bot_buys, bot_sales = hurried_buys * (pool.bot / pool.retail), hurried_sales * (pool.bot / pool.retail)
        buy_spike = extra_buys > SPIKE * bot_buys + 0.1
        sell_spike = extra_sales > SPIKE * bot_sales + 0.1
        urgent = np.where(buy_spike, bot_buys, 0), np.where(sell_spike, bot_sales, 0)
        extra_buys, extra_sales = extra_buys - urgent[0], extra_sales - urgent[1]
        spike = np.where(buy_spike, 1, np.where(sell_spike, -1, 0))
        imbalance, excess = extra_buys - extra_sales, extra_buys + extra_sales
        lost = seen.elsewhere - demand * (np.minimum(buy_spread, 1) + np.minimum(sell_spread, 1))

        delay = pool.oracle_delay
        then = (
            fair - memory.move * self.each("delay 1", delay > 0) - memory.older_move * self.each("delay 2", delay > 1)
        )
        oracle_gap = seen.oracle - then
        is_fresh = seen.oracle_age < 0.5
        fresh = np.where(is_fresh, oracle_gap, 0)
        stale = oracle_gap - fresh
        outside = stale - np.clip(stale, -pool.oracle_band, pool.oracle_band)

        evidence = [imbalance, excess, lost, exact / 8, fresh / 8, stale / pool.oracle_band, is_exact, is_fresh, spike]
        context = [buy_spread, sell_spread, memory.drift / 2, memory.doubt, memory.note, seen.margin]
        history = [memory.bot, memory.liquidations, memory.activity, 3 * memory.mood, memory.gist, seen.newness]
        out = self.network("filter", [*evidence, *context, *history, self.each("filter kind", 0, 3) + chasing], HIDDEN)
        correction = (
            imbalance * (self.each("flow gain", 3, 5) + 4 * out[0])
            + fresh * (self.each("oracle gain", np.where(delay, 0.6, 0.9)) + out[1])
            + stale * self.each("stale gain", 0.03, 0.3)
            + outside * learned("outside gain", 0.6)
            + 4 * out[2]
        )
        surprise = np.where(is_exact, exact, np.clip(correction, -20, 20))

        # These feed back into the network, so they are bounded.
        memory.drift = np.clip(learned("drift kept", 0.85, 0.3) * memory.drift + out[3], -6, 6)
        mood = learned("mood kept", 0.98, 0.1) * memory.mood + learned("mood gain", 0.04, 0.2) * (excess - lost)
        memory.mood = np.clip(mood + 0.15 * out[4], -0.6, 1.2)
        activity = learned("activity kept", 0.9, 0.3) * memory.activity
        memory.activity = np.clip(activity + learned("activity gain", 0.12, 0.3) * (excess + lost), -0.6, 1)
        memory.doubt = _bounded(0.7 * memory.doubt + 0.5 * out[5])
        memory.note = _bounded(0.7 * memory.note + 0.5 * out[6])
        memory.gist = _bounded(0.5 * memory.gist + out[7])
        self.follow_bot(spike, memory)
        return surprise

    def follow_bot(self, spike: Value, memory: SimpleNamespace) -> None:
        """Track the period and side of the spikes in volume. A trusted schedule outlasts a stray spike or a miss."""
        age = memory.bot_age + 1
        was_due = age == memory.bot_period
        is_same_side = spike * memory.bot_side > 0.5
        is_trusted = memory.bot_trust > 1.5
        hit = was_due & is_same_side
        starts_anew = (abs(spike) > 0.5) & (memory.bot_trust < 1.5)
        is_plausible = is_same_side & (age > PERIODS.start - 0.5) & (age < PERIODS.stop - 0.5)
        otherwise = np.where(was_due, memory.bot_trust - 2, np.where(starts_anew, is_plausible, memory.bot_trust))
        memory.bot_trust = np.clip(np.where(hit, memory.bot_trust + 1, otherwise), 0, 3)
        memory.bot_period = np.where(starts_anew, np.where(is_plausible, age, 0), memory.bot_period)
        memory.bot_side = np.where(starts_anew, spike, memory.bot_side)
        memory.bot_age = np.where(starts_anew | (was_due & is_trusted), 0, age)
        memory.bot = np.where(memory.bot_age + 1 == memory.bot_period, memory.bot_side, 0)

    def predict_liquidations(self, seen: SimpleNamespace, memory: SimpleNamespace) -> None:
        """Follow the market's own rule. The remembered price is higher by the cushion, so that it starts at 0."""
        breach = np.maximum(memory.liquidation_price - self.pool.cushion - seen.oracle, 0)
        memory.liquidations = np.minimum(breach / 6, 2.5)
        memory.liquidation_price = 0.92 * (memory.liquidation_price - breach) + 0.08 * seen.oracle

    def predict_prices(self, surprise: Value, memory: SimpleNamespace) -> Value:
        """Revise the market's last moves by every pool's surprise, pass them on, and return what is still to come."""
        pool = self.pool
        leading = (surprise * self.each("leads", (pool.lag == 0) / pool.beta, 0.5)).sum(axis=1, keepdims=True)
        lagging = (surprise * self.each("confirms", 0.04 * (pool.lag == 1), 0.5)).sum(axis=1, keepdims=True)
        moves = [leading, memory.common.market + lagging, memory.common.market_2, memory.common.market_3]
        move = memory.drift + lagging * self.each("revision", 0)
        for lag, market_move in enumerate(moves, 1):
            move = move + market_move * self.each(f"beta {lag}", pool.beta * (pool.lag == lag))
        memory.common.market, memory.common.market_2, memory.common.market_3 = moves[:3]
        coming = memory.common.market * (pool.beta * (pool.lag > 1)) + memory.common.market_2 * (
            pool.beta * (pool.lag > 2)
        )
        memory.older_move, memory.move = memory.move, move
        memory.fair = memory.fair + surprise + move
        memory.trend = 0.85 * (memory.trend + surprise) + move
        shared_mood = (memory.mood / self.pools).sum(axis=1, keepdims=True)
        memory.mood = memory.mood + self.learned("shared mood", 0.03, 0.2) * (shared_mood - memory.mood)
        return coming

    def quote(self, seen: SimpleNamespace, memory: SimpleNamespace, coming: Value) -> list[Value]:
        """Return the fees that put each side's price at the spread that is best for it."""
        pool = self.pool
        gap = memory.fair - seen.price
        tolerance = pool.tolerance * (1 + memory.mood)
        bot = memory.bot * np.minimum(memory.bot_trust * 0.3 + 0.4, 1)
        buy_bot, sell_bot = np.maximum(bot, 0), np.maximum(-bot, 0)
        prices = [
            gap / tolerance,
            coming / 10,
            memory.trend / 20,
            memory.drift / 2,
            (seen.buy_fee - seen.sell_fee) / 30,
        ]
        beliefs = [
            memory.mood * 3,
            memory.doubt,
            memory.note,
            memory.gist,
            seen.margin,
            memory.remark + self.each("kind", 0, 3),
        ]
        urgent = [buy_bot, sell_bot, memory.liquidations, memory.bot_trust / 2, memory.bot_side]
        coming_bot = np.where(memory.bot_age + 2 == memory.bot_period, memory.bot_side, 0)
        context = [coming_bot, (seen.buy_fee + seen.sell_fee) / tolerance - 1, memory.activity]
        out = self.network("quote", [*prices, *beliefs, *urgent, *context], HIDDEN)
        memory.remark = _bounded(out[2])
        pull = self.learned("pull", 0.2)
        half = self.each("spread", 0.55, 0.3)
        skew = memory.trend * self.each("skew", pool.chasing / 40, 0.03)
        for_bot = self.each("bot markup", 0.6)
        for_liquidations = self.learned("liquidation markup", 0.35) * memory.liquidations
        buy = tolerance * (half + skew + for_bot * buy_bot + 0.5 * out[0]) + gap
        sell = tolerance * (half - skew + for_bot * sell_bot + for_liquidations + 0.5 * out[1]) - gap

        # A fee cannot go below 0, so the price must be drawn towards the fair price by the other side's fee.
        buy, sell = buy + 5 * out[3] - pull * np.maximum(-sell, 0), sell - 5 * out[3] - pull * np.maximum(-buy, 0)
        return [buy * PIPS, sell * PIPS]


def _bounded(value: Value) -> Value:
    """Squash a value into the range from -8 to 8."""
    return 8 * value / (8 + abs(value))


def main() -> None:
    """Train a hook for the workspace's market, and deliver it."""
    hook = Hook(load_market().figures)
    train(hook, FeeMarket, steps=25 * hook.pools**2 + 20, paths=96, window=8, rate=0.02)
    Path(SOURCE).write_text(compile_policy(hook))


if __name__ == "__main__":
    main()
