"""The reference: forecasts of moves, fees and variance, and a position that is learned through the market."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np

from chaingym.tasks.optimize.strategy.contract import SOURCE
from chaingym.tasks.optimize.strategy.learning.compiler import compile_policy
from chaingym.tasks.optimize.strategy.learning.gradients import plain
from chaingym.tasks.optimize.strategy.learning.policy import PoolPolicy, Value, root, side_by_side
from chaingym.tasks.optimize.strategy.learning.training import train
from chaingym.tasks.optimize.strategy.range_manager.market import BP, DAY, ENVIED, PIPS, WIGGLE
from chaingym.tasks.optimize.strategy.range_manager.reference_forecasts import FILTERS, Forecast, Seen
from chaingym.tasks.optimize.strategy.range_manager.reference_market import WINDOW, TrainingMarket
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
        for name in ("price", "upper"):
            setattr(seen, name, getattr(seen, name) / PIPS)
        for name in ("liquidity", "short", "rivals"):
            setattr(seen, name, getattr(seen, name) / self.pool.rivals)
        seen.move, memory.price = seen.price - memory.price, seen.price
        newness = 4 / (memory.common.round + 4)
        seen.early = newness * newness
        memory.common.round = memory.common.round + 1
        self.filter_trading(seen, memory)
        return self.place(seen, memory, forecast, *self.forecast_trading(seen, memory))

    def forecast_moves(self, seen: SimpleNamespace, memory: SimpleNamespace) -> Forecast:
        """Run each token's filter."""
        first = np.where(memory.common.round < 0.5, 1, 0)
        prices = [seen.price[:, pool : pool + 1] / PIPS for pool in range(self.pools)]
        moves = [price - memory.price[:, pool : pool + 1] for pool, price in enumerate(prices)]
        forecasts = []
        for pool, notes in enumerate(memory.notes):
            index = seen.index_move * (self.pool.beta[pool] / PIPS)
            forecasts.append(FILTERS[pool](Seen(first, index, prices[pool], moves[pool], moves), notes))
        return Forecast(*map(side_by_side, zip(*forecasts, strict=True)))

    def filter_trading(self, seen: SimpleNamespace, memory: SimpleNamespace) -> None:
        """Revise the logarithms of the fees and the variance. What all pools share is revised first."""
        pool, learned, common = self.pool, self.learned, memory.common
        fee_error = _log_ratio(seen.fees / pool.fees, 1 + memory.fee_factor)
        error = _log_ratio(seen.variance / pool.variance, 1 + memory.variance_factor)

        # The time of day is a point on a circle, which turns a little in each round.
        along, across = np.cos(2 * np.pi * pool.time_zone), np.sin(2 * np.pi * pool.time_zone)
        day_gain = (seen.early * learned("day gain", 4, 3) + learned("late gain", 0.22, 0.3)) / (self.pools + 3)
        sine = common.sine + (fee_error * along).sum(axis=1, keepdims=True) * day_gain
        cosine = common.cosine + (fee_error * across).sum(axis=1, keepdims=True) * day_gain
        pull = learned("day pull", 0.5, 0.5) * np.maximum(0.64 - sine * sine - cosine * cosine, -1) + 1
        sine, cosine = pull * sine, pull * cosine
        fee_error = fee_error - (sine - common.sine) * along - (cosine - common.cosine) * across
        common.sine = sine * np.cos(TURN) + cosine * np.sin(TURN)
        common.cosine = cosine * np.cos(TURN) - sine * np.sin(TURN)
        seen.season = common.sine * along + common.cosine * across

        mean_error = error.sum(axis=1, keepdims=True) / self.pools
        freedom = 1 - learned("turmoil bound", 0.8, 3) * common.turmoil * common.turmoil
        change = freedom * learned("turmoil gain", 0.87) * mean_error
        turmoil = np.clip(common.turmoil + change, -0.58, 0.58)
        error = error - (turmoil - common.turmoil)
        common.turmoil = turmoil * (learned("turmoil kept", 0.88) + learned("turmoil held", 0.2, 3) * turmoil * turmoil)
        memory.activity = self.revise("activity", memory.activity, fee_error, seen.early)
        memory.toxicity = self.revise("toxicity", memory.toxicity, error, seen.early)

    def revise(self, name: str, level: Value, error: Value, early: Value) -> Value:
        """Return a pool's next level, which moves less near its bounds. Noise explains only small errors."""
        learned = self.learned
        surprise = _beyond(error, learned(f"{name} noise", 0.17, 0.3))
        gain = learned(f"{name} gain", 0.25) + learned(f"early {name} gain", 0.5, 2) * early
        change = error * (gain - learned(f"{name} bound", 0.8, 3) * level * level)
        change = change + surprise * learned(f"{name} surprise", 0.4)
        bound = learned(f"{name} most", 0.45, 0.3)
        return np.clip(learned(f"{name} kept", 0.97, 0.3) * level + change, -bound, bound)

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
        usual_rivals = 0.91 * seen.rivals / (1 + memory.copycats) + 0.09  # They revert to their mean.
        rivals = usual_rivals * (1 + copycats)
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
        higher = np.maximum(forecast.up + fall, 0)
        deeper = np.maximum(forecast.down - rise, 0)
        up_odds = forecast.up_chance * worth / (width + higher)
        down_odds = forecast.down_chance * worth / (width + deeper)
        sharpness, least = self.learned("sharpness", 1.5, 2), each("least odds", 0.7, 2)
        higher = higher * np.clip((up_odds - least) * sharpness, 0, 1)
        deeper = deeper * np.clip((down_odds - least) * sharpness, 0, 1)
        held = seen.liquidity * np.maximum(seen.upper - seen.price, 0)
        wanted = (np.maximum(ideal, 0) * width).sum(axis=1, keepdims=True) / (25 * self.pools)

        prices = [rise / 8, fall / 8, doubt - 1, higher / 4, deeper / 4, 12 * width / (width + abs(worth)) - 2]
        sizes = [ideal / rivals - 1.5, seen.liquidity - ideal, (ideal * (rise + 2.5) - held) / 8, wanted]
        hedge = (ideal * (2.5 - fall) - seen.short) / 8
        kinds = [each("kind", 0, 3), each("frictions", 12 * pool.swap_fee - 0.8, 3)]
        context = [hedge, seen.early, seen.base_fee / 10_000 - 2, *kinds]
        out = self.network("position", [*prices, *sizes, *context], 24)

        # The first price is known, so only the far end of a range needs a margin.
        margin = self.learned("margin", 1, 2)
        lower = np.minimum(move - doubt * (margin + out[0]), 0) - deeper * (1 + out[4]) - WIGGLE
        upper = np.maximum(move + doubt * (margin + out[1]), 0) + higher * (1 + out[5]) + WIGGLE

        # A wider range costs more interest, and this is about the root of the ratio of the two costs.
        full_cost = to_arbitrage + (upper - lower) * interest
        total = total * (3 * unit_cost + full_cost) / (unit_cost + 3 * full_cost)
        target = (total - rivals) * (0.95 + out[6] / 4) + out[2] / 4
        target = target - self.learned("modesty", 0.5) * np.maximum(target - ENVIED / (1 - ENVIED) * rivals, 0)
        liquidity = np.maximum(target, 0)

        # The dearer the funding, the more tokens are left unhedged.
        unhedged = liquidity * (upper - move) - seen.short * self.learned("short weight", 1.25) + 8 * out[3]
        unhedged = unhedged - seen.funding * (self.learned("thrift", 0.5) * (4000 / pool.rivals / pool.risk))
        short = seen.short + _beyond(unhedged, each("slack", 2, 3)) * (each("hedged", 0.7) + out[7] / 2)
        return [(seen.price + lower) * PIPS, (seen.price + upper) * PIPS, liquidity * pool.rivals, short * pool.rivals]


def _beyond(change: Value, slack: Value) -> Value:
    """Return the part of a change that exceeds some slack either way, since any trade has a cost."""
    return change - np.clip(change, -slack, slack)


def _log_ratio(seen: Value, expected: Value) -> Value:
    """Approximate the logarithm of a ratio, shifted so that the noise reaches equally far either way."""
    return 2.03 - 4 * expected / (seen + expected)


def _exp(value: Value) -> Value:
    """Approximate the exponential, near 0."""
    half = 1 + value * (0.5 + value / 8)
    return half * half


def main() -> None:
    """Train a manager for the workspace's market, and deliver it."""
    manager = Manager(load_market().figures)
    train(manager, TrainingMarket, steps=4 * manager.pools**3 + 50, paths=96, window=WINDOW, rate=0.016)
    Path(SOURCE).write_text(compile_policy(manager))


if __name__ == "__main__":
    main()
