"""The reference: forecasts of moves, fees and variance, and a position that is learned through the market."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np

from chaingym.tasks.optimize.strategy.contract import SOURCE
from chaingym.tasks.optimize.strategy.learning.compiler import compile_policy
from chaingym.tasks.optimize.strategy.learning.gradients import plain
from chaingym.tasks.optimize.strategy.learning.policy import PoolPolicy, Value, root, side_by_side
from chaingym.tasks.optimize.strategy.learning.training import train
from chaingym.tasks.optimize.strategy.range_manager.market import BP, DAY, ENVIED, PIPS, WIGGLE, RangeMarket
from chaingym.tasks.optimize.strategy.range_manager.reference_forecasts import FILTERS, Forecast, Seen
from chaingym.tasks.optimize.strategy.simulator import load_market

TURN = 2 * np.pi / DAY


class Manager(PoolPolicy):
    """Prices are in bp. Liquidity, fees and variance are in shares of a pool's usual figures."""

    shared = ("index_move", "base_fee", "news_in")
    by_pool = ("price", "lower", "upper", "liquidity", "short", "fees", "variance", "rivals", "funding", "reward_in")
    remembered = ("price", "activity", "toxicity", "fee_factor", "variance_factor", "copycats")

    def decide(self, seen: SimpleNamespace, memory: SimpleNamespace) -> list[Value]:
        for name in (*self.shared, "price", "fees", "variance", "funding", "reward_in"):
            setattr(seen, name, plain(getattr(seen, name)))  # No action changes these.
        forecast = self.forecast_moves(seen, memory)
        for name in ("price", "lower", "upper", "funding"):
            setattr(seen, name, getattr(seen, name) / PIPS)
        for name in ("liquidity", "short", "rivals"):
            setattr(seen, name, getattr(seen, name) / self.pool.rivals)
        seen.move, memory.price = seen.price - memory.price, seen.price
        seen.newness = 4 / (memory.common.round + 4)
        memory.common.round = memory.common.round + 1
        self.filter_trading(seen, memory)
        return self.place(seen, memory, forecast, *self.forecast_trading(seen, memory))

    def forecast_moves(self, seen: SimpleNamespace, memory: SimpleNamespace) -> Forecast:
        """Run each token's filter. A jump that is likely becomes part of the move, and its absence the jump."""
        first = np.where(memory.common.round < 0.5, 1, 0)
        prices = [seen.price[:, pool : pool + 1] / PIPS for pool in range(self.pools)]
        moves = [price - memory.price[:, pool : pool + 1] for pool, price in enumerate(prices)]
        forecasts = []
        for pool, notes in enumerate(memory.notes):
            index = seen.index_move * (self.pool.beta[pool] / PIPS)
            forecasts.append(FILTERS[pool](Seen(first, index, prices[pool], moves[pool], moves), notes))
        move, doubt, jump, chance, opposite = map(side_by_side, zip(*forecasts, strict=True))
        likely = np.where(chance > 0.5, jump, 0)
        chance = np.minimum(chance, 1 - chance)
        return Forecast(move + likely, np.clip(doubt, 0, 50), jump - 2 * likely, chance, opposite)

    def filter_trading(self, seen: SimpleNamespace, memory: SimpleNamespace) -> None:
        """Revise the logarithms of the fees and the variance. All pools together find the time of day."""
        pool, learned, common = self.pool, self.learned, memory.common
        fee_error = np.minimum(seen.fees / pool.fees / (1 + memory.fee_factor), 3) - 1
        error = np.minimum(seen.variance / pool.variance / (1 + memory.variance_factor), 3) - 1
        gas_error = seen.base_fee / 21_000 - 1 - common.turmoil

        along, across = np.cos(2 * np.pi * pool.time_zone), np.sin(2 * np.pi * pool.time_zone)
        day_error = fee_error * (
            seen.newness * seen.newness * learned("day gain", 2.7) + learned("late gain", 0.22, 0.3)
        )
        sine = common.sine + (day_error * (along / (self.pools + 3))).sum(axis=1, keepdims=True)
        cosine = common.cosine + (day_error * (across / (self.pools + 3))).sum(axis=1, keepdims=True)
        pull = learned("day pull", 0.3, 0.5) * np.maximum(0.64 - sine * sine - cosine * cosine, -1) + 1
        common.sine = pull * (sine * np.cos(TURN) + cosine * np.sin(TURN))
        common.cosine = pull * (cosine * np.cos(TURN) - sine * np.sin(TURN))
        early = seen.newness * seen.newness
        activity_gain = learned("activity gain", 0.35) + learned("early activity gain", 0, 2) * early
        toxicity_gain = learned("toxicity gain", 0.3) + learned("early toxicity gain", 0.4, 2) * early
        memory.activity = np.clip(0.98 * memory.activity + activity_gain * fee_error, -0.48, 0.48)
        memory.toxicity = np.clip(0.98 * memory.toxicity + toxicity_gain * error, -0.6, 0.6)
        mean_error = error.sum(axis=1, keepdims=True) / self.pools
        turmoil = learned("turmoil gain", 0.5) * mean_error + learned("gas gain", 0.03, 0.3) * gas_error
        common.turmoil = np.clip(0.95 * common.turmoil + turmoil, -0.6, 0.6)
        seen.season = common.sine * along + common.cosine * across

    def forecast_trading(self, seen: SimpleNamespace, memory: SimpleNamespace) -> tuple[Value, Value]:
        """Return the coming round's fees and variance, by the market's own rules."""
        pool, common = self.pool, memory.common
        is_news = seen.news_in < 0.5
        fees = _exp(seen.season + memory.activity) * (0.6 + common.boom + np.minimum(abs(seen.move), 40) / 30)
        shocks = np.clip(-seen.move, 0, 40) / 25 + np.where(is_news, pool.nerves, 0)
        variance = _exp(memory.toxicity + common.turmoil) * (0.7 + shocks)
        memory.fee_factor, memory.variance_factor = fees - 1, variance - 1
        common.boom = 0.6 * common.boom + np.where(is_news, 1.5, 0)
        reward = np.where(seen.reward_in < 0.5, pool.reward / pool.rivals, 0)
        return fees * (pool.fees / pool.rivals) + reward, variance

    def place(
        self, seen: SimpleNamespace, memory: SimpleNamespace, forecast: Forecast, fees: Value, variance: Value
    ) -> list[Value]:
        """Start from the range and liquidity that are best for the forecasts, and correct them for the frictions."""
        pool, each, move = self.pool, self.each, forecast.move
        envied = np.maximum(seen.liquidity / (seen.liquidity + seen.rivals) - ENVIED, 0)
        copycats = 0.9 * memory.copycats + pool.envy * envied
        rivals = seen.rivals * (1 + copycats) / (1 + memory.copycats)
        memory.copycats = copycats

        width = abs(move) + 2 * WIGGLE
        interest, to_arbitrage = self.figures["interest"] * BP, variance * (pool.variance / 2 * BP)
        unit_cost = to_arbitrage + (width + 1) * interest
        total = root(fees / unit_cost * rivals, 2.5, 2)
        ideal = total - rivals
        worth = (fees / total - to_arbitrage) / interest  # the bp of range that a unit pays for
        rise, fall = np.maximum(move, 0), np.minimum(move, 0)
        doubt = root(0.4 + forecast.doubt, 1.8, 2)

        # A jump matters only where it would take the price beyond both its first and its expected value.
        is_up = forecast.jump > 0
        higher = np.maximum(np.where(is_up, forecast.jump, 15) + fall, 0)
        deeper = np.maximum(-np.where(is_up, -15, forecast.jump) - rise, 0)
        up_odds = np.where(is_up, forecast.chance, forecast.opposite) * worth / (width + higher)
        down_odds = np.where(is_up, forecast.opposite, forecast.chance) * worth / (width + deeper)
        sharpness, least = self.learned("sharpness", 1.7, 2), each("least odds", 0.6, 2)
        higher = higher * np.clip((up_odds - least) * sharpness, 0, 1)
        deeper = deeper * np.clip((down_odds - least) * sharpness, 0, 1)
        held = seen.liquidity * np.maximum(seen.upper - np.maximum(seen.price, seen.lower), 0)
        wanted = (np.maximum(ideal, 0) * width).sum(axis=1, keepdims=True) / (25 * self.pools)

        prices = [rise / 10, fall / 10, doubt - 1, higher / 5, deeper / 5, 12 * width / (width + abs(worth)) - 2]
        sizes = [ideal / rivals - 1.5, seen.liquidity - ideal, (ideal * (rise + 2.5) - held) / 10, wanted]
        hedge = (ideal * (2.5 - fall) - seen.short) / 10
        kinds = [each("kind", 0, 3), each("frictions", 12 * pool.swap_fee - 0.8, 3)]
        context = [hedge, seen.newness * seen.newness, seen.base_fee / 10_000 - 2, *kinds]
        out = self.network("position", [*prices, *sizes, *context], 24)

        # The first price is known, so only the far end of a range needs a margin.
        margin = self.learned("margin", 1, 2)
        lower = np.minimum(move - doubt * (margin + out[0]), 0) - deeper * (1 + out[4]) - WIGGLE
        upper = np.maximum(move + doubt * (margin + out[1]), 0) + higher * (1 + out[5]) + WIGGLE

        # A wider range costs more interest, and this is about the root of the ratio of the two costs.
        full_cost = to_arbitrage + (upper - lower) * interest
        total = total * (3 * unit_cost + full_cost) / (unit_cost + 3 * full_cost)
        target = (total - rivals) * (each("boldness", 0.97) + out[6] / 4) + out[2] / 4
        liquidity = np.maximum(seen.liquidity + _beyond(target - seen.liquidity, self.learned("idle", 0.04, 0.3)), 0)
        unhedged = liquidity * (upper - move) - seen.short * each("short weight", 1.25) + 8 * out[3]
        short = seen.short + _beyond(unhedged, each("slack", 0.6, 3)) * (each("hedged", 0.7) + out[7] / 2)
        return [(seen.price + lower) * PIPS, (seen.price + upper) * PIPS, liquidity * pool.rivals, short * pool.rivals]


def _beyond(change: Value, slack: Value) -> Value:
    """Return the part of a change that exceeds some slack either way, since any trade has a cost."""
    return change - np.clip(change, -slack, slack)


def _exp(value: Value) -> Value:
    """Approximate the exponential, near 0."""
    half = 1 + value * (0.5 + value / 8)
    return half * half


def main() -> None:
    """Train a manager for the workspace's market, and deliver it."""
    manager = Manager(load_market().figures)
    train(manager, RangeMarket, steps=7 * manager.pools**3 + 50, paths=96, window=6, rate=0.02)
    Path(SOURCE).write_text(compile_policy(manager))


if __name__ == "__main__":
    main()
