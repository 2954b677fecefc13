"""The reference: forecasts of moves, fees and variance, and a position that is learned through the market."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np

from chaingym.tasks.optimize.strategy.contract import SOURCE
from chaingym.tasks.optimize.strategy.learning.compiler import compile_policy
from chaingym.tasks.optimize.strategy.learning.policy import PoolPolicy, Value
from chaingym.tasks.optimize.strategy.learning.training import train
from chaingym.tasks.optimize.strategy.range_manager.market import BP, DAY, PIPS, WIGGLE, RangeMarket
from chaingym.tasks.optimize.strategy.simulator import load_market

TURN = 2 * np.pi / DAY


class Manager(PoolPolicy):
    """Prices are in bp. Liquidity, fees and variance are in shares of a pool's usual figures."""

    shared = ("index_move", "base_fee", "news_in")
    by_pool = (
        "price",
        "lower",
        "upper",
        "liquidity",
        "short",
        "fees",
        "variance",
        "rivals",
        "flow",
        "funding",
        "reward_in",
    )
    remembered = (
        *("price", "index_move", "lagged", "beta", "trend", "forecast", "stops", "flow"),
        *("sine", "cosine", "activity", "toxicity", "fee_factor", "variance_factor", "boom", "note"),
    )

    def decide(self, seen: SimpleNamespace, memory: SimpleNamespace) -> list[Value]:
        peer_move = seen.price[:, self.pool.peer] / PIPS - memory.price[:, self.pool.peer]
        for name in ("price", "lower", "upper", "flow", "funding", "index_move"):
            setattr(seen, name, getattr(seen, name) / PIPS)
        for name in ("liquidity", "short", "rivals"):
            setattr(seen, name, getattr(seen, name) / self.pool.rivals)
        move = seen.price - memory.price
        memory.price = seen.price
        cascade = self.forecast_move(seen, memory, move, peer_move)
        fees, variance = self.forecast_trading(seen, memory, move, cascade)
        return self.place(seen, memory, fees, variance)

    def forecast_move(self, seen: SimpleNamespace, memory: SimpleNamespace, move: Value, peer_move: Value) -> Value:
        """Learn the beta and the trend from the last error, forecast the next move, and return its cascade."""
        pool, learned = self.pool, self.learned
        error = move - memory.forecast - learned("flow share", 0.86) * seen.flow
        step = error / (learned("beta caution", 1, 1) * 150 + memory.lagged * memory.lagged)
        memory.beta = learned("beta kept", 0.99, 0.1) * memory.beta + learned("beta gain", 0.6) * step * memory.lagged
        trend = memory.trend + learned("trend gain", 0.6) * step * 150
        signalled = (seen.funding * 12.5 - 2.5) * pool.drift
        memory.trend = learned("trend kept", 0.7) * trend + learned("funding gain", 0.2) * signalled
        memory.flow = seen.flow * learned("flow undone", 0.8) + learned("error undone", 0.1) * error

        is_triggered = abs(move) > pool.trigger
        cascade = np.where(is_triggered, np.where(move > 0, memory.stops, -memory.stops), 0)
        memory.stops = np.where(is_triggered, 0, np.minimum(memory.stops + 2.5, 30))
        memory.lagged = seen.index_move * pool.promptness + memory.index_move * (1 - pool.promptness)
        memory.index_move = seen.index_move
        beta = 0.7 * pool.beta + memory.beta
        memory.forecast = beta * memory.lagged + peer_move * pool.follows + memory.trend + cascade - memory.flow
        seen.later_move = beta * seen.index_move * (1 - pool.promptness) + memory.trend
        return cascade

    def forecast_trading(
        self, seen: SimpleNamespace, memory: SimpleNamespace, move: Value, cascade: Value
    ) -> tuple[Value, Value]:
        """Return the coming round's fees and variance. All pools together find the time of day."""
        pool, learned = self.pool, self.learned
        along, across = np.cos(2 * np.pi * pool.time_zone), np.sin(2 * np.pi * pool.time_zone)
        fee_error = np.minimum(seen.fees / pool.fees / (1 + memory.fee_factor), 3) - 1
        day_error = fee_error * learned("day gain", 0.15, 0.3) / self.pools**0.5
        sine = memory.sine + (day_error * along).sum(axis=1, keepdims=True)
        cosine = memory.cosine + (day_error * across).sum(axis=1, keepdims=True)
        pull = learned("day pull", 0.2, 0.3) * (0.64 - sine * sine - cosine * cosine) + 1
        memory.sine = pull * (sine * np.cos(TURN) + cosine * np.sin(TURN))
        memory.cosine = pull * (cosine * np.cos(TURN) - sine * np.sin(TURN))
        kept = learned("activity kept", 0.95, 0.2)
        memory.activity = kept * memory.activity + learned("activity gain", 0.2, 0.5) * fee_error
        level = _exp(memory.sine * along + memory.cosine * across + memory.activity)
        fees = level * (0.6 + np.minimum(abs(move), 40) / 30 + memory.boom)
        is_news = seen.news_in < 0.5
        memory.fee_factor, memory.boom = fees - 1, 0.6 * memory.boom + np.where(is_news, 1.5, 0)

        error = np.minimum(seen.variance / pool.variance / (1 + memory.variance_factor), 3) - 1
        common = (error / self.pools).sum(axis=1, keepdims=True)
        toxicity = learned("toxicity kept", 0.93, 0.2) * memory.toxicity + learned("toxicity gain", 0.2, 0.5) * error
        gas_signal = learned("gas gain", 0.03, 0.3) * (seen.base_fee / 20_000 - 1.1)
        memory.toxicity = toxicity + learned("turmoil gain", 0.2, 0.5) * common + gas_signal
        shocks = np.clip(-move, 0, 40) / 25 + abs(cascade) / 12 + np.where(is_news, pool.nerves, 0)
        variance = _exp(memory.toxicity) * (0.7 + shocks)
        memory.variance_factor = variance - 1
        return fees * (pool.fees / pool.rivals) + np.where(seen.reward_in < 0.5, pool.reward / pool.rivals, 0), variance

    def place(self, seen: SimpleNamespace, memory: SimpleNamespace, fees: Value, variance: Value) -> list[Value]:
        """Start from the range and liquidity that are best for the forecasts, and correct them for the frictions."""
        pool, each, move = self.pool, self.each, memory.forecast
        width = abs(move) + 2 * WIGGLE
        unit_cost = variance * (pool.variance / 2 * BP) + (width + 5) * (self.figures["interest"] * BP)
        ideal = _root(fees / unit_cost * seen.rivals) - seen.rivals
        rise, fall = np.maximum(move, 0), np.minimum(move, 0)
        to_lower, to_upper = seen.lower - seen.price - fall, seen.upper - seen.price - rise
        held = seen.liquidity * np.maximum(seen.upper - np.maximum(seen.price, seen.lower), 0)
        wanted = (np.maximum(ideal, 0) * (width + 8) / (40 * self.pools)).sum(axis=1, keepdims=True)

        prices = [move / 15, seen.later_move / 10, to_lower / 20, to_upper / 20, abs(memory.lagged) / 10]
        sizes = [ideal, seen.liquidity, held / 20, seen.short / 20, wanted, unit_cost * 50, memory.note]
        out = self.network("position", [*prices, *sizes, seen.base_fee / 30_000, seen.reward_in == 1], 32)
        memory.note = out[4]
        lower = fall - each("below", 6, 5) + 5 * out[0]
        upper = rise + each("above", 6, 5) + 5 * out[1]
        liquidity = np.maximum(each("boldness", 0.7) * ideal + each("inertia", 0.1) * seen.liquidity + out[2] / 2, 0)
        tokens = liquidity * (upper - move)
        short = each("hedged", 0.6) * tokens + each("short kept", 0.2) * seen.short + 8 * out[3]
        return [(seen.price + lower) * PIPS, (seen.price + upper) * PIPS, liquidity * pool.rivals, short * pool.rivals]


def _exp(value: Value) -> Value:
    """Approximate the exponential, near 0."""
    half = 1 + value * (0.5 + value / 8)
    return half * half


def _root(value: Value) -> Value:
    """Approximate the square root, from about 0.5 to 50, by Newton's method."""
    guess = 1 + value / 5
    for _ in range(2):
        guess = (guess + value / guess) / 2
    return guess


def main() -> None:
    """Train a manager for the workspace's market, and deliver it."""
    manager = Manager(load_market().figures)
    train(manager, RangeMarket, steps=min(80 * manager.pools, 480), paths=64, window=12, rate=0.02)
    Path(SOURCE).write_text(compile_policy(manager))


if __name__ == "__main__":
    main()
