"""A vault that keeps one range of liquidity in each of several pools, with borrowed capital, and hedges it.

Prices are logarithms, in basis points (bp), and 0 at first. Liquidity is in USD for each bp of a range, which holds
tokens above the price and USD below it. Arrays are by [path, pool]. The lists in market.json are by pool.
"""

from types import SimpleNamespace

import numpy as np

from chaingym.tasks.optimize.strategy.range_manager.tokens import KINDS, NOISE, LastRound
from chaingym.tasks.optimize.strategy.simulator import Array, Figures, Market

BP = 1e-4
PIPS = 100  # in a bp. The vault sees and sets prices in pips.
MAX_PRICE, MAX_LIQUIDITY, MAX_SHORT = 20_000, 200_000, 20_000_000
WIGGLE = 2  # how far trading strays beyond a round's first and last price
DAY = 14  # rounds
ENVIED = 0.76  # the share of a pool's fees above which copycats come


class RangeMarket(Market):
    """In a round the vault sets its ranges and hedges, and then prices move and the pools trade."""

    def __init__(self, figures: Figures, seed: int, paths: int) -> None:
        super().__init__(figures, seed, paths)
        self.pools = pools = figures["pools"]
        self.call_gas = 4_000 + 9_500 * pools
        self.memo_words = 3 * pools
        self.pool = SimpleNamespace(**{name: np.array(each) for name, each in figures.items() if type(each) is list})
        zeros = np.zeros((paths, pools))

        # The vault never sees these.
        self.turmoil, self.time_of_day = self.normal(1), self.uniform(1)
        self.toxicity, self.activity, self.crowd, self.optimism = (self.normal(pools) for _ in range(4))
        self.move = self.copycats = self.searchers = zeros
        self.boom = np.zeros((paths, 1))
        self.kinds = [kind(self.random, paths) for kind in KINDS[:pools]]

        # It sees these.
        self.index_move, self.base_fee = np.zeros((paths, 1)), np.full((paths, 1), 20.0)
        self.news_in = np.floor(5 + 20 * self.uniform(1))
        self.reward_in = np.floor(self.pool.reward_period * self.uniform(pools))
        self.price = self.lower = self.upper = self.liquidity = self.short = self.funding = zeros
        self.fees_seen, self.variance_seen = zeros + self.pool.fees, zeros + self.pool.variance
        self.rivals = zeros + self.pool.rivals

    def observe(self) -> Array:
        position = [self.price * PIPS, self.lower * PIPS, self.upper * PIPS, self.liquidity, self.short]
        signs = [self.fees_seen, self.variance_seen, self.rivals, self.funding * PIPS, self.reward_in]
        by_pool = np.stack(position + signs, axis=2).reshape(self.paths, -1)
        return np.concatenate([self.index_move * PIPS, self.base_fee * 1000, self.news_in, by_pool], axis=1)

    def idle(self) -> Array:
        return np.zeros((self.paths, 4 * self.pools))

    def step(self, action: Array) -> None:
        lower = np.clip(action[:, 0::4] / PIPS, -MAX_PRICE, MAX_PRICE)
        upper = np.clip(action[:, 1::4] / PIPS, lower, MAX_PRICE)
        self.rebalance(lower, upper, np.clip(action[:, 2::4], 0, MAX_LIQUIDITY), np.clip(action[:, 3::4], 0, MAX_SHORT))
        last_move = self.move
        self.move_prices()
        fees, variance = self.draw_trading(last_move)
        self.provide_liquidity(fees, variance)
        self.carry_position()

    def tokens(self) -> Array:
        """Return the worth of the tokens in each range."""
        worth: Array = self.liquidity * (self.upper - np.clip(self.price, self.lower, self.upper))
        return worth

    def rebalance(self, lower: Array, upper: Array, liquidity: Array, short: Array) -> None:
        """Take the new position. The vault keeps no spare tokens, so it swaps for any change in what a range holds."""
        pool = self.pool
        bins_moved = abs(lower - self.lower) + abs(upper - self.upper)
        self.charge("gas", self.base_fee * (0.0005 * bins_moved + 6e-6 * abs(liquidity - self.liquidity)))
        traded = abs(short - self.short)
        self.charge("perpetual trades", traded * (pool.perp_fee + traded / pool.perp_depth) * BP)

        held = self.tokens()
        self.lower, self.upper, self.liquidity, self.short = lower, upper, liquidity, short
        swapped = abs(self.tokens() - held)
        self.charge("swaps", swapped * (pool.swap_fee + swapped / pool.swap_depth) * BP)

        # Searchers gather around a vault that keeps making large swaps, and sandwich them.
        self.charge("sandwiches", swapped * self.searchers * BP)
        self.searchers = np.minimum(0.8 * self.searchers + np.maximum(swapped / pool.swap_depth - 0.3, 0), 10)

    def move_prices(self) -> None:
        """Let each token's traders respond to the last round, and then move the index."""
        moves = []
        for pool, kind in enumerate(self.kinds):
            index = self.pool.beta[pool] * self.index_move[:, 0]
            moves.append(kind.next_move(LastRound(index, self.price[:, pool], self.move[:, pool], self.move)))

        # Prices stay whole pips, so that the vault sees them exactly.
        self.move = np.rint((np.stack(moves, axis=1) + NOISE * self.normal(self.pools)) * PIPS) / PIPS
        self.price = self.price + self.move
        self.index_move = 10 * self.normal(1)

        self.turmoil = self.wander(self.turmoil, 0.95)
        self.optimism = self.wander(self.optimism, 0.96)
        self.base_fee = 20 * np.exp(0.6 * np.tanh(self.turmoil) + 0.3 * self.normal(1))
        self.funding = 0.05 * np.exp(np.tanh(self.optimism))

    def draw_trading(self, last_move: Array) -> tuple[Array, Array]:
        """Return what each pool pays to all its providers in this round, and its price's variance within the round."""
        pool = self.pool
        self.toxicity = self.wander(self.toxicity, 0.98)
        self.activity = self.wander(self.activity, 0.98)
        is_news, is_reward = self.news_in == 0, self.reward_in == 0

        hour = 2 * np.pi * (self.round / DAY + self.time_of_day + pool.time_zone)
        fees = pool.fees * np.exp(0.8 * np.sin(hour) + 0.5 * np.tanh(self.activity))
        fees = fees * (0.6 + np.minimum(abs(last_move), 40) / 30 + self.boom)
        variance = pool.variance * np.exp(0.6 * np.tanh(self.turmoil) + 0.5 * np.tanh(self.toxicity))
        variance = variance * (0.7 + np.clip(-last_move, 0, 40) / 25 + pool.nerves * is_news)
        self.fees_seen = fees * (0.75 + 0.5 * self.uniform(self.pools))
        self.variance_seen = variance * (0.75 + 0.5 * self.uniform(self.pools))

        self.boom = 0.6 * self.boom + 1.5 * is_news
        self.news_in = np.where(is_news, np.floor(10 + 15 * self.uniform(1)), self.news_in - 1)
        self.reward_in = (self.reward_in - 1) % pool.reward_period
        return fees + pool.reward * is_reward, variance

    def provide_liquidity(self, fees: Array, variance: Array) -> None:
        """Share the fees with rival providers, lose to arbitrageurs, and charge the gap to the best possible range."""
        self.crowd = self.wander(self.crowd, 0.95)
        usual_rivals = self.pool.rivals * np.exp(0.3 * np.tanh(self.crowd))
        self.rivals = usual_rivals * (1 + self.copycats)
        share = self.liquidity / (self.liquidity + self.rivals)

        # Trading is spread evenly from `low` to `high`.
        low = self.price - np.maximum(self.move, 0) - WIGGLE
        high = self.price - np.minimum(self.move, 0) + WIGGLE
        inside = np.maximum(np.minimum(self.upper, high) - np.maximum(self.lower, low), 0)
        covered = inside / (high - low)

        # In the band that trades, each unit of liquidity loses to arbitrageurs and pays interest.
        interest = self.figures["interest"] * BP
        unit_cost = variance / 2 * BP + interest * (high - low)
        income = fees * share - unit_cost * self.liquidity
        most = np.maximum(np.sqrt(fees) - np.sqrt(unit_cost * usual_rivals), 0) ** 2
        self.charge("income missed outside the range", (1 - covered) * most)
        self.charge("income missed inside the range", covered * (most - income))
        self.charge("interest on unused capital", interest * self.liquidity * (self.upper - self.lower - inside))

        # Copycats join a vault that takes a large share, and leave slowly.
        self.copycats = np.minimum(0.9 * self.copycats + self.pool.envy * np.maximum(share * covered - ENVIED, 0), 2)

    def carry_position(self) -> None:
        """Charge for heavy borrowing, for the shorts, and for the tokens that they leave unhedged."""
        borrowed = (self.liquidity * (self.upper - self.lower)).sum(axis=1)
        self.charge("interest above the credit line", 4 * BP * np.maximum(borrowed - self.figures["credit_line"], 0))
        self.charge("funding", self.short * self.funding * BP)
        exposure = (self.tokens() - self.short) / 100_000
        to_index = (exposure * self.pool.beta).sum(axis=1)
        self.charge("risk", self.pool.risk * exposure * exposure)
        self.charge("risk", self.figures["index_risk"] * to_index * to_index)

    def wander(self, value: Array, persistence: float) -> Array:
        """Return the next value of a standard normal process that reverts to 0."""
        moved: Array = persistence * value + (1 - persistence**2) ** 0.5 * self.normal(value.shape[1])
        return moved


MARKET = RangeMarket
