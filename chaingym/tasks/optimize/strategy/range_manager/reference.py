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
        *("round", "price", "index_move", "lagged", "beta", "trend", "forecast", "stops", "pressure"),
        *("beta_beta", "beta_trend", "trend_trend", "beta_pressure", "trend_pressure", "pressure_pressure"),
        *("sine", "cosine", "activity", "toxicity", "turmoil", "fee_factor", "variance_factor", "boom", "copycats"),
    )

    def decide(self, seen: SimpleNamespace, memory: SimpleNamespace) -> list[Value]:
        peer_move = seen.price[:, self.pool.peer] / PIPS - memory.price[:, self.pool.peer]
        for name in ("price", "lower", "upper", "flow", "funding", "index_move"):
            setattr(seen, name, getattr(seen, name) / PIPS)
        for name in ("liquidity", "short", "rivals"):
            setattr(seen, name, getattr(seen, name) / self.pool.rivals)
        seen.move, memory.price = seen.price - memory.price, seen.price
        seen.is_first, seen.newness = memory.round < 0.5, 4 / (memory.round + 4)
        memory.round = memory.round + 1
        self.filter_prices(seen, memory)
        cascade = self.forecast_move(seen, memory, peer_move)
        self.filter_trading(seen, memory)
        fees, variance = self.forecast_trading(seen, memory, cascade)
        return self.place(seen, memory, fees, variance)

    def filter_prices(self, seen: SimpleNamespace, memory: SimpleNamespace) -> None:
        """A Kalman filter of the beta, the trend and the flow's pressure. A pair of names is their covariance."""
        pool, m = self.pool, memory
        noise = 0.8  # the variance of the pressure, given the flow
        on_beta = m.beta_beta * m.lagged + m.beta_trend - m.beta_pressure
        on_trend = m.beta_trend * m.lagged + m.trend_trend - m.trend_pressure
        on_pressure = m.beta_pressure * m.lagged + m.trend_pressure - m.pressure_pressure
        variance = np.maximum(on_beta * m.lagged + on_trend - on_pressure, 0) + noise
        beta_gain, trend_gain, pressure_gain = on_beta / variance, on_trend / variance, noise / variance
        error = seen.move - m.forecast - 0.8 * seen.flow
        m.beta, m.trend = m.beta + beta_gain * error, m.trend + trend_gain * error
        m.pressure = 0.8 * seen.flow + pressure_gain * error
        m.beta_beta = m.beta_beta - beta_gain * on_beta
        m.beta_trend = m.beta_trend - beta_gain * on_trend
        m.trend_trend = m.trend_trend - trend_gain * on_trend
        m.beta_pressure, m.trend_pressure = -noise * beta_gain, -noise * trend_gain
        m.pressure_pressure = noise - noise * pressure_gain

        # The funding rate is a second reading of the trend.
        variance = m.trend_trend + 0.39 * pool.drift**2
        beta_gain, trend_gain = m.beta_trend / variance, m.trend_trend / variance
        error = (seen.funding - 0.2) * (12.5 * pool.drift) - m.trend
        m.beta = 0.995 * (m.beta + beta_gain * error)
        m.trend = 0.96 * (m.trend + trend_gain * error)
        m.pressure = m.pressure + m.trend_pressure / variance * error
        kept = 0.96 - 0.96 * trend_gain
        beta_beta = 0.99 * (m.beta_beta - beta_gain * m.beta_trend) + 0.0078 * pool.beta**2
        m.beta_beta = np.where(seen.is_first, 0.67 * pool.beta**2, beta_beta)
        m.trend_trend = np.where(seen.is_first, pool.drift**2, 0.96 * kept * m.trend_trend + 0.078 * pool.drift**2)
        m.beta_pressure = m.beta_pressure - beta_gain * m.trend_pressure
        m.beta_trend, m.trend_pressure = kept * m.beta_trend, kept * m.trend_pressure

    def forecast_move(self, seen: SimpleNamespace, memory: SimpleNamespace, peer_move: Value) -> Value:
        """Forecast the next two moves, and return the first one's cascade."""
        pool = self.pool
        is_triggered = abs(seen.move) > pool.trigger
        cascade = np.where(is_triggered, np.where(seen.move > 0, memory.stops, -memory.stops), 0)
        memory.stops = np.where(is_triggered, 0, np.minimum(memory.stops + 2.5, 30))
        memory.lagged = seen.index_move * pool.promptness + memory.index_move * (1 - pool.promptness)
        memory.index_move = seen.index_move
        beta = 0.7 * pool.beta + memory.beta
        memory.forecast = beta * memory.lagged + peer_move * pool.follows + memory.trend + cascade - memory.pressure
        later_cascade = np.where(abs(memory.forecast) > pool.trigger, memory.stops, 0)
        later_cascade = np.where(memory.forecast > 0, later_cascade, -later_cascade)
        seen.later_move = beta * seen.index_move * (1 - pool.promptness) + memory.trend + later_cascade
        return cascade

    def filter_trading(self, seen: SimpleNamespace, memory: SimpleNamespace) -> None:
        """Revise the logarithms of the fees and the variance. All pools together find the time of day."""
        pool, learned = self.pool, self.learned
        fee_error = np.minimum(seen.fees / pool.fees / (1 + memory.fee_factor), 3) - 1
        error = np.minimum(seen.variance / pool.variance / (1 + memory.variance_factor), 3) - 1
        gas_error = seen.base_fee / 21_000 - 1 - memory.turmoil
        inputs = [2 * fee_error, 2 * error, gas_error, 2 * memory.activity, 2 * memory.toxicity, 2 * seen.newness]
        out = self.network("filter", inputs, 16)

        along, across = np.cos(2 * np.pi * pool.time_zone), np.sin(2 * np.pi * pool.time_zone)
        day_error = (fee_error * learned("day gain", 1.5) + out[0]) * seen.newness / (self.pools + 3)
        sine = memory.sine + (day_error * along).sum(axis=1, keepdims=True)
        cosine = memory.cosine + (day_error * across).sum(axis=1, keepdims=True)
        pull = learned("day pull", 0.3, 0.5) * np.maximum(0.64 - sine * sine - cosine * cosine, -1) + 1
        memory.sine = pull * (sine * np.cos(TURN) + cosine * np.sin(TURN))
        memory.cosine = pull * (cosine * np.cos(TURN) - sine * np.sin(TURN))
        memory.activity = 0.98 * memory.activity + 0.15 * (fee_error + out[1])
        memory.toxicity = 0.98 * memory.toxicity + 0.12 * (error + out[2])
        common = ((error + out[3]) / (self.pools + 1)).sum(axis=1, keepdims=True)
        gas_signal = learned("gas gain", 0.08, 0.3) * gas_error
        memory.turmoil = 0.95 * memory.turmoil + learned("turmoil gain", 0.35, 0.5) * common + gas_signal
        seen.season = memory.sine * along + memory.cosine * across
        seen.season_slope = memory.cosine * along - memory.sine * across

    def forecast_trading(self, seen: SimpleNamespace, memory: SimpleNamespace, cascade: Value) -> tuple[Value, Value]:
        """Return the coming round's fees and variance, by the market's own rules."""
        pool = self.pool
        is_news = seen.news_in < 0.5
        fees = _exp(seen.season + memory.activity) * (0.6 + np.minimum(abs(seen.move), 40) / 30 + memory.boom)
        shocks = np.clip(-seen.move, 0, 40) / 25 + abs(cascade) / 12 + np.where(is_news, pool.nerves, 0)
        variance = _exp(memory.toxicity + memory.turmoil) * (0.7 + shocks)
        memory.fee_factor, memory.variance_factor = fees - 1, variance - 1
        memory.boom = 0.6 * memory.boom + np.where(is_news, 1.5, 0)
        reward = np.where(seen.reward_in < 0.5, pool.reward / pool.rivals, 0)
        return fees * (pool.fees / pool.rivals) + reward, variance

    def place(self, seen: SimpleNamespace, memory: SimpleNamespace, fees: Value, variance: Value) -> list[Value]:
        """Start from the range and liquidity that are best for the forecasts, and correct them for the frictions."""
        pool, each, move = self.pool, self.each, memory.forecast
        envied = np.maximum(seen.liquidity / (seen.liquidity + seen.rivals) - 0.69, 0)
        copycats = 0.9 * memory.copycats + pool.envy * envied
        rivals = seen.rivals * (1 + copycats) / (1 + memory.copycats)
        memory.copycats = copycats

        width = abs(move) + 2 * WIGGLE
        unit_cost = variance * (pool.variance / 2 * BP) + (width + 5) * (self.figures["interest"] * BP)
        ideal = _root(fees / unit_cost * rivals) - rivals
        excess = np.maximum(ideal - each("most", 2.2) * rivals, 0)
        ideal = ideal - each("restraint", 0.6) * excess
        rise, fall = np.maximum(move, 0), np.minimum(move, 0)
        to_lower, to_upper = seen.lower - seen.price - fall, seen.upper - seen.price - rise
        held = seen.liquidity * np.maximum(seen.upper - np.maximum(seen.price, seen.lower), 0)
        wanted = (np.maximum(ideal, 0) * (width + 8) / (40 * self.pools)).sum(axis=1, keepdims=True)
        doubt = _root(4 + memory.beta_beta * memory.lagged * memory.lagged * 0.7 + memory.trend_trend * 0.7)

        prices = [move / 15, seen.later_move / 10, to_lower / 20, to_upper / 20, doubt - 3]
        sizes = [ideal - 1, excess, seen.liquidity - 1, held / 20, seen.short / 20, wanted, unit_cost * 50, rivals]
        context = [seen.base_fee / 30_000, seen.reward_in == 1, seen.season_slope, memory.boom, seen.funding * 4]
        out = self.network("position", [*prices, *sizes, *context, seen.newness + each("kind", 0, 3)], 32)
        lower = fall - each("below", 3, 5) - doubt + 5 * out[0]
        upper = rise + each("above", 3, 5) + doubt + 5 * out[1]
        liquidity = np.maximum(each("boldness", 0.8) * ideal + each("inertia", 0.1) * seen.liquidity + out[2] / 2, 0)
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
    train(manager, RangeMarket, steps=min(30 * manager.pools**2 + 30, 700), paths=128, window=10, rate=0.015)
    Path(SOURCE).write_text(compile_policy(manager))


if __name__ == "__main__":
    main()
