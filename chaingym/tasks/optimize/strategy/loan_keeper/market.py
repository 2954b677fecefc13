"""A stand-in market of isolated lending pools, in which a treasury keeps a loan in each.

Each lender has a pool for each of three collateral assets, so pool `3 * lender + asset`. Amounts are in USD, and rates
are yearly. A loan's `cushion` is the logarithm of its health factor at its lender's oracle: below 0 it is liquidated.
An oracle's `lag` is the logarithm of the true price over its own. The contract sees ratios and rates in ppm.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import expit, logit

from chaingym.tasks.optimize.strategy.simulator import Array, Figures, Market

PPM = 1e6
ASSETS = 3
YEAR = 365
SAVINGS_RATE = 0.04  # The borrowed cash earns this, so only interest beyond it is a cost.
KINK = 0.9
TICKETS, WINNERS = 41, 6  # of the weak random numbers that two of the whales use


class Whales:
    """The pools' largest depositors. Each method says if one kind withdraws for today, and pool `i` has `kinds[i]`.

    Their settings are drawn for each path, and are hidden from the contract. They react only to what it also sees.
    """

    def __init__(self, market: "LendingMarket") -> None:
        def below(limit: int | Array, *shape: int) -> Array:
            return (limit * market.uniform(*shape)).astype(int)

        def three_of(count: int) -> Array:
            return market.uniform(count).argsort(axis=1)[:, :3]

        self.market, self.path = market, np.arange(market.paths)
        self.kinds: list[Callable[[], Array]] = [
            *(self.payroll, self.margin_trader, self.committee, self.bridge, self.desk),
            *(self.operator, self.raffle, self.sweeper, self.follower),
        ]
        self.left = np.zeros((market.paths, 2, market.pools), bool)  # 1 and 2 days ago
        self.cycle = 8 + below(8, 1)
        self.paydays = below(self.cycle, 2)
        self.held, self.limit, self.drawdown = below(ASSETS), 200 + 300 * market.uniform(), np.zeros(market.paths)
        self.agenda, self.wanted = three_of(6), market.uniform(3) < 0.5
        self.delay, self.rush = below(8), 1.35 + 0.45 * market.uniform()
        self.gases = np.zeros((market.paths, 8))  # 1 to 8 days ago, in shares of the usual
        self.angle, self.tolerance = np.pi / 8 * below(16), 150 + 150 * market.uniform()
        self.wage, self.budget, self.spent = 0.2 * below(8), 9 + 6 * market.uniform(), np.zeros(market.paths)
        self.salt = below(TICKETS, 3)
        self.multiplier, self.increment, self.checksum = below(TICKETS, 3).T
        self.trio = three_of(8)

    def withdraw(self) -> Array:
        """Return who withdraws today, by [path, pool]."""
        leaves = np.stack([kind() for kind in self.kinds[: self.market.pools]], axis=1)
        self.left = np.stack([leaves, self.left[:, 0]], axis=1)
        return leaves

    def payroll(self) -> Array:
        """A company has two paydays in its cycle."""
        return np.asarray((self.market.round % self.cycle == self.paydays).any(axis=1))

    def margin_trader(self) -> Array:
        """A trader meets a margin call when its asset is far enough below its peak since the last call."""
        drawdown = np.maximum(self.drawdown - self.market.moves[self.path, self.held], 0)
        self.drawdown = drawdown * (drawdown <= self.limit)
        return np.asarray(drawdown > self.limit)

    def committee(self) -> Array:
        """A risk committee has three of six facts on its agenda, and acts when each is as its rule says."""
        market, usual = self.market, self.market.figures
        facts = [market.moves < 0, market.gas > usual["gas"], market.implied > 0, market.need > usual["need"]]
        return np.asarray((np.column_stack(facts)[self.path[:, None], self.agenda] == self.wanted).all(axis=1))

    def bridge(self) -> Array:
        """A bridge pays out some days after a rush, which shows in the price of gas."""
        pays = self.gases[self.path, self.delay] > self.rush
        self.gases = np.column_stack([self.market.gas / self.market.figures["gas"], self.gases[:, :-1]])
        return np.asarray(pays)

    def desk(self) -> Array:
        """A desk has a position in the first and the last asset, and covers a large loss."""
        moves = self.market.moves
        return np.asarray(np.cos(self.angle) * moves[:, 0] + np.sin(self.angle) * moves[:, 2] > self.tolerance)

    def operator(self) -> Array:
        """A rollup's operator pays for gas and wages, and refills its budget when that is spent."""
        spent = self.spent + self.market.gas / self.market.figures["gas"] + self.wage
        self.spent = spent * (spent <= self.budget)
        return np.asarray(spent > self.budget)

    def raffle(self) -> Array:
        """A prize pool draws a ticket from the moves of two assets, and withdraws to pay a winner."""
        moves = self.market.moves
        ticket = self.salt[:, 0] * moves[:, 0] + self.salt[:, 1] * moves[:, 1] + self.salt[:, 2]
        return np.asarray(ticket % TICKETS < WINNERS)

    def sweeper(self) -> Array:
        """An exchange hides the days of its sweeps behind a rolling checksum of the price of gas."""
        self.checksum = (self.checksum + self.multiplier * np.rint(100 * self.market.gas) + self.increment) % TICKETS
        return np.asarray(self.checksum < WINNERS)

    def follower(self) -> Array:
        """A nervous depositor watches three of the others, and runs if two of them have left in the last two days."""
        recent = self.left[:, 0] | self.left[:, 1]
        return np.asarray(recent[self.path[:, None], self.trio].sum(axis=1) >= 2)


class LendingMarket(Market):
    """A round is a day. `step` gives the order of its events."""

    def __init__(self, figures: Figures, seed: int, paths: int) -> None:
        super().__init__(figures, seed, paths)
        self.pools = pools = figures["pools"]
        self.call_gas, self.memo_words = 25_000 + 15_000 * pools, 3 + 5 * pools
        self.pool = {name: np.array(values, float) for name, values in figures["by_pool"].items()}
        nothing = np.zeros((paths, pools))
        self.need = np.full(paths, float(figures["need"]))
        self.debt = self.seasoned = nothing + figures["need"] / pools
        self.cushion, self.level = nothing + 0.1, nothing + self.pool["usual_rate"]
        self.lag = self.away = nothing
        self.moves = np.zeros((paths, ASSETS))  # of the true prices yesterday, in whole basis points
        self.reward, self.reward_days = 0.03 + 0.03 * self.uniform(pools), np.floor(30 * self.uniform(pools)) - 18
        # These are hidden from the contract.
        self.attention = nothing
        self.fashion = 0.08 * self.normal(pools)
        self.whales = Whales(self)
        self.congestion, self.turmoil = 0.3 * self.normal(), 0.3 * self.normal()

        self.others = self.pool["supply"] * (0.76 + 0.4 * _centred(self.fashion))
        self.implied = self.turmoil + 0.25 * self.normal()  # the options market's hint of the turmoil

    @property
    def gas(self) -> Array:
        """What the gas for changing one loan costs, in USD and whole cents."""
        return np.asarray(np.round(self.figures["gas"] * np.exp(self.congestion + self.turmoil), 2))

    def observe(self) -> Array:
        """Return seven figures, and then nine for each pool."""
        common = [np.full(self.paths, self.round), self.need, 100 * self.gas, PPM * self.implied, *self.moves.T]
        loan = [self.debt, self.seasoned, PPM * self.cushion, PPM * self.lag]
        days = np.maximum(self.reward_days, 0)
        pool = [self.others, self.away, PPM * self.level, PPM * self.reward * (days > 0), days]
        return np.hstack([np.stack(common, axis=1), np.stack(loan + pool, axis=2).reshape(self.paths, -1)])

    def idle(self) -> Array:
        return np.zeros((self.paths, 1 + 2 * self.pools), int)

    def step(self, action: Array) -> None:
        """Take a tip in cents, and a new debt and cushion for each loan. A cushion of 0 leaves a loan as it is."""
        tip = np.maximum(action[:, 0], 0) / 100
        debt, cushion = action[:, 1::2], action[:, 2::2] / PPM
        is_changed = cushion > 0
        most = np.maximum(self.debt, self.pool["supply"] - self.others)
        debt = np.where(is_changed, np.clip(debt, 0, most), self.debt)
        cushion = np.where(is_changed, np.clip(cushion, 0.002, 0.5), self.cushion)

        # All changes go in one bundle, which may miss the day. Liquidations are charged at their expected cost.
        miss = 0.4 * np.exp(-tip / self.gas)[:, None]
        risk = miss * self._expected_penalty(self.debt, self.cushion)
        self.charge("liquidations", risk + (1 - miss) * self._expected_penalty(debt, cushion))
        self._change_loans(is_changed & (self.uniform(1) >= miss), debt, cushion, tip)

        self._whales_move()
        self._accrue_interest()
        self._meet_the_need()
        self._move_prices()
        self._move_on()

    def _change_loans(self, lands: Array, debt: Array, cushion: Array, tip: Array) -> None:
        """Each lender that you visit costs twice a loan's gas. Repaying loses twice as much seasoned debt."""
        debt, cushion = np.where(lands, debt, self.debt), np.where(lands, cushion, self.cushion)
        lenders = lands.reshape(self.paths, -1, ASSETS).any(axis=2).sum(axis=1)
        self.charge("gas", self.gas * (lands.sum(axis=1) + 2 * lenders) + tip * (lenders > 0))
        self.charge("fees", self.pool["origination"] / PPM * np.maximum(debt - self.debt, 0))
        self.charge("fees", 0.0003 * np.minimum(debt, self.debt) * abs(cushion - self.cushion))  # to swap collateral
        self.seasoned = np.maximum(self.seasoned - 2 * np.maximum(self.debt - debt, 0), 0)
        self.debt, self.cushion = debt, cushion

    def _whales_move(self) -> None:
        """A whale that withdraws comes back the next morning."""
        self.away = self.whales.withdraw() * self.pool["whale"] * self.pool["supply"]

    def _accrue_interest(self) -> None:
        """The curve is steep above its kink, and its level adapts as Morpho's does. Other borrowers follow the rate."""
        supply, usual = self.pool["supply"], self.pool["usual_rate"]
        self.others = self.others + 0.006 * supply * self.normal(self.pools)
        over = np.minimum((self.others + self.debt) / (supply - self.away), 1) - KINK
        rate = self.level * np.where(over < 0, 1 + 0.75 * over / KINK, 1 + 120 * over)
        reward = self.reward * (self.reward_days > 0)
        self.charge("interest", (rate - SAVINGS_RATE) * self.debt / YEAR)
        self.charge("rewards", -reward * self.seasoned / YEAR)
        self.seasoned = self.seasoned + 0.2 * (self.debt - self.seasoned)

        error = over / np.where(over < 0, 0.3, 0.1)
        self.level = np.clip(self.level * np.exp(self.pool["adaptation"] * error), 0.02, 0.3)
        wanted = np.clip(0.76 + _centred(self.fashion) - 0.08 * (rate - reward / 2 - usual) / usual, 0.4, 0.95)
        self.others = self.others + self.pool["flight"] * (wanted * supply - self.others)

    def _meet_the_need(self) -> None:
        """A credit line covers what the loans do not. Cash beyond the need, and spare collateral, lie idle."""
        spare = self.debt.sum(axis=1) - self.need
        short = np.maximum(-spare, 0)
        self.charge("credit line", short * (0.1 + 0.3 * short / self.figures["need"]) / YEAR)
        self.charge("idle cash", 0.03 * np.maximum(spare, 0) / YEAR)
        spare_collateral = self.debt * np.maximum(np.expm1(self.cushion + self.lag), 0)
        self.charge("spare collateral", self.figures["hurdle_rate"] * spare_collateral / YEAR)

    def _distance(self, debt: Array, cushion: Array) -> Array:
        """Return how far a loan is from liquidation tonight, in scales of the logistic move of its asset.

        An oracle closes `speed` of its lag in a day, and includes that day's move only if it is `live`. Hunters who
        have noticed a loan push its oracle down for a moment, and further for a larger loan.
        """
        push = self.attention * debt / self.pool["hunting_depth"]
        scale = self.pool["speed"] * self.pool["live"] * self._volatility() + 0.001
        return np.asarray((cushion + self.pool["speed"] * self.lag - push) / scale)

    def _volatility(self) -> Array:
        return np.asarray(self.pool["volatility"] / PPM * np.exp(self.turmoil)[:, None])

    def _expected_penalty(self, debt: Array, cushion: Array) -> Array:
        return np.asarray(expit(-self._distance(debt, cushion)) * self.pool["bonus"] * debt / 2)

    def _move_prices(self) -> None:
        """Assets often move together. A liquidator repays half of a loan, and leaves the rest a cushion of 5%."""
        shocks = logit(np.clip(self.uniform(1 + ASSETS), 1e-9, 1 - 1e-9))
        shock = np.tile(np.where(self.uniform(ASSETS) < 0.6, shocks[:, :1], shocks[:, 1:]), self.pools // ASSETS)
        is_liquidated = self._distance(self.debt, self.cushion) + shock < 0
        move = self._volatility() * shock
        self.moves = np.rint(10_000 * move[:, :ASSETS])
        oracle_move = self.pool["speed"] * (self.lag + self.pool["live"] * move)
        self.cushion, self.lag = self.cushion + oracle_move, self.lag + move - oracle_move
        temptation = (self.debt > 0) * np.clip(1 - self.cushion / 0.08, 0, 1)
        self.attention = self.attention + 0.25 * (temptation - self.attention)
        self.debt, self.seasoned = self.debt / (1 + is_liquidated), self.seasoned * ~is_liquidated
        self.cushion = np.where(is_liquidated, 0.05, self.cushion)

    def _move_on(self) -> None:
        pools = self.pools
        self.fashion = 0.9 * self.fashion + 0.035 * self.normal(pools)
        starts_rewards = (self.reward_days < -13) & (self.uniform(pools) < 0.25)
        self.reward_days = np.where(starts_rewards, np.floor(8 + 7 * self.uniform(pools)), self.reward_days - 1)
        self.reward = np.where(starts_rewards, 0.03 + 0.03 * self.uniform(pools), self.reward)
        self.congestion = 0.6 * self.congestion + 0.24 * self.normal()
        self.turmoil = 0.9 * self.turmoil + 0.13 * self.normal()
        self.implied = self.turmoil + 0.25 * self.normal()
        new_need = self.figures["need"] * (0.88 + 0.24 * self.uniform())
        self.need = np.where(self.uniform() < 0.25, np.rint(new_need), self.need)


def _centred(fashion: Array) -> Array:
    """Borrowers who favour one pool come from the others."""
    return np.asarray(fashion - fashion.mean(axis=1, keepdims=True))


MARKET = LendingMarket
