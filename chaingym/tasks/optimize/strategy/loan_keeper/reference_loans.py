"""How the reference changes its loans, given the chances that the whales withdraw. It runs once, on symbols.

Each loan offers a debt as a function of one shadow price, which is then set to meet the need for cash. Two small
networks correct the offers. Amounts are in millions of USD, rates and cushions in percent, and gas and gains in USD.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from chaingym.tasks.optimize.strategy.learning.compiler import Symbol
from chaingym.tasks.optimize.strategy.learning.policy import Value
from chaingym.tasks.optimize.strategy.loan_keeper.reference_symbols import exp2, log, network, sum_at_lender, total
from chaingym.tasks.optimize.strategy.simulator import Figures

DAILY = 10_000 / 365  # in USD, of a percent of a million


@dataclass(frozen=True)
class Offer:
    """The debt that a loan wants at each shadow price."""

    debt: Value
    borrow_above: Value
    repay_below: Value
    give: Value  # how far the debt moves for each percent beyond those
    room: Value
    given_up: Value  # the share that it does not take of any debt beyond the room

    def clear(self, need: Value) -> tuple[Symbol, Symbol]:
        """Return the shadow price at which the loans meet the need, and each one's debt. reference.sol has the code."""
        fields = (self.debt, self.borrow_above, self.repay_below, self.give, self.room, self.given_up)
        all_kept = total(Symbol("keep(pool, {0}, {1}, {2}, {3}, {4}, {5})", *fields))
        price = Symbol("clear({0}, {1})", need, all_kept)
        return price, Symbol("debt_at(pool, {0})", price)


class Keeper:
    """One day's decision. `seen` has the observations and the whales' chances, and `memory` is all 0 at first."""

    def __init__(self, figures: Figures, tuned: Mapping[str, Any], seen: SimpleNamespace, memory: SimpleNamespace):
        self.figures, self.tuned, self.seen, self.memory = figures, tuned, seen, memory
        self.ratio = SimpleNamespace(**tuned["ratios"])
        self.pool = SimpleNamespace(**{name: np.array(each, float) for name, each in figures["by_pool"].items()})
        self.supply, self.usual_rate = self.pool.supply / 1e6, 100 * self.pool.usual_rate
        self.usual_need = figures["need"] / 1e6

    def decide(self) -> tuple[Value, Value, Value]:
        """Return the tip, and each loan's new debt and cushion. The cushion is 0 for a loan that is left as it is."""
        seen, memory = self.seen, self.memory
        self.watch_risks()
        offer = self.first_offer()
        price, wanted = offer.clear(seen.need)
        surprise = price - 4 - memory.price
        memory.price = memory.price + surprise / 4
        offer = self.revise(offer, wanted, price, surprise)

        # Only the loans whose change is worth its gas and the visit to their lender share the need.
        is_visited = sum_at_lender(np.maximum(self.gain, 0)) > seen.gas * (2 * self.ratio.visit)
        is_changed = is_visited & (self.gain > 0)
        offer = replace(offer, give=is_changed * offer.give, given_up=is_changed * offer.given_up)
        _, debt = offer.clear(seen.need)
        stake = total(np.where(is_changed, self.stake + self.gain, 0))
        tip = seen.gas * log(stake * self.ratio.caution / seen.gas)
        return tip, debt, np.where(is_changed, self.cushion_for(debt), 0)

    def watch_risks(self) -> None:
        """Filter the turmoil from the options market and the price of gas, and follow the hunters' attention."""
        seen, memory, pool = self.seen, self.memory, self.pool
        dearness = log(seen.gas * (8 / self.figures["gas"]), (4, 2, 1)) - 2.079
        turmoil = memory.turmoil + 0.295 * seen.implied + 0.208 * dearness
        memory.turmoil = 0.56 * turmoil - 0.125 * dearness
        self.volatility = (1 + turmoil + turmoil * turmoil / 2) * (pool.volatility / 1e4)
        self.scale = self.volatility * (pool.speed * pool.live) + 0.1
        self.fall = seen.lag * -pool.speed
        temptation = np.where(seen.debt > 0, np.clip(1 - seen.cushion / 8, 0, 1), 0)
        memory.attention = memory.attention + (temptation - memory.attention) / 4
        self.push = memory.attention * (1e8 / pool.hunting_depth)

    def watch_fashion(self, share: Value) -> Value:
        """Filter a pool's hidden appeal from how the other borrowers' `share` of it has moved."""
        seen, memory = self.seen, self.memory
        over = np.minimum((memory.share * self.supply + seen.debt) / (self.supply - seen.away), 1) - 0.9
        rate = seen.level * (1 + over * (5 / 6) + 119 * np.maximum(over, 0))
        wanted = np.maximum(0.84 - (rate - seen.reward / 2) * (0.08 / self.usual_rate) + memory.fashion, 0.4)
        miss = share - memory.share - (wanted - memory.share) * self.pool.flight
        memory.fashion = np.where(seen.round > 0, 0.9 * (memory.fashion + 4 * miss), 0)
        memory.share = share
        return memory.fashion

    def first_offer(self) -> Offer:
        """Return the offer that follows from the marginal cost of debt, and from the first network."""
        seen, memory, pool, ratio, hurdle = self.seen, self.memory, self.pool, self.ratio, self.figures["hurdle_rate"]
        share, own_share = seen.others / self.supply, seen.debt / self.supply
        fashion, left = self.watch_fashion(share), self.figures["rounds"] - seen.round
        memory.dry_days = np.where(seen.reward_days > 0, -8, memory.dry_days + 1)  # without rewards, less 8
        inflow = 0.76 + fashion + seen.reward * (0.04 / self.usual_rate) - share
        features = [
            *(1, seen.level / 2, seen.reward / 4, seen.reward * np.minimum(seen.reward_days, left) / 48),
            *(2 * (seen.seasoned - seen.debt), seen.debt, 15 * (0.9 - share - own_share), 2 * seen.today),
            *(2 * seen.tomorrow, seen.away > 0, total(seen.today) * (6 / len(self.supply)), 30 * pool.whale),
            *(25 * pool.adaptation, 30 * pool.flight, 0.04 * pool.origination, (self.usual_rate - seen.level) / 2),
            *(0.4 * (memory.price + 4), seen.gas / 15, left / 32, np.clip(0.2 * memory.dry_days - 0.2, 0, 1)),
            *(12 * fashion, inflow * (100 * pool.flight), self.volatility, seen.level * seen.today / 5),
        ]
        advice = network(features, self.tuned["offer"], len(self.supply))

        squeeze = np.clip((share + own_share) / (1 - pool.whale) - 0.88, 0, 0.1) * (120 * ratio.squeeze_cost)
        cost = seen.level * (0.25 + (share + 2 * own_share) * (5 / 6) + seen.today * squeeze)
        cushion = self.scale * (7 * ratio.cushion_cost) + self.push * seen.debt * ratio.hunter_cost
        cost = cost + hurdle * cushion + advice[7] - 4 - 0.6 * seen.reward
        self.margin = self.scale * log(18_200 / hurdle * pool.bonus / self.scale, (8, 8, 4, 2, 1)) + advice[4]
        self.gain = advice[5] - seen.gas
        return Offer(
            debt=seen.debt,
            borrow_above=cost + np.maximum(advice[0] + 0.003 * pool.origination, 0),
            repay_below=cost - np.maximum(advice[1] + 0.5, 0),
            give=0.3 * exp2(np.clip(-advice[3], -4, 4)),
            room=(0.9 - share - advice[2] / 100) * self.supply,
            given_up=np.maximum(1 - 0.12 * exp2(np.clip(advice[6], -20, 4)), 0),
        )

    def revise(self, offer: Offer, wanted: Value, price: Value, surprise: Value) -> Offer:
        """Weigh what each change would save, and let the second network correct it."""
        seen, ratio = self.seen, self.ratio
        change, target = wanted - seen.debt, self.cushion_for(wanted)
        slack, stake, slope = seen.cushion - target, self.penalty(seen.debt, seen.cushion), change / offer.give
        slope = np.where(change > 0, slope, np.minimum(slope, 2 * (price - offer.repay_below) - slope))
        gain = self.gain + change * slope * (DAILY * ratio.debt_weight)
        gain = gain + (stake - self.penalty(wanted, target)) * ratio.risk_weight
        gain = gain + seen.debt * slack * (DAILY * ratio.collateral_weight * self.figures["hurdle_rate"])

        step, shortfall = np.clip(change / 0.3, -3, 3), (seen.need - total(seen.debt)) * (10 / self.usual_need)
        features = [
            *(1, step, abs(step), seen.debt, np.clip(surprise / 4, -3, 3), 3 * self.memory.attention, 2 * seen.today),
            *(np.clip(2 * (offer.room - wanted), -2, 2), np.clip(gain / (4 * seen.gas), -2, 2), shortfall),
            *(seen.reward / 4, np.clip(0.2 * price + 1, 0, 5)),
        ]
        advice = network(features, self.tuned["change"], len(self.supply))

        self.margin = self.margin + advice[1]
        self.stake = stake + 20 * advice[4] * seen.gas
        self.gain = np.where(wanted + seen.debt > 0, gain + advice[0] * seen.gas, 0)
        borrow_above = offer.borrow_above + advice[2]
        return replace(
            offer,
            borrow_above=borrow_above,
            repay_below=np.minimum(offer.repay_below + advice[2] + advice[3], borrow_above),
            give=offer.give * np.maximum(1 + advice[6], 0.1),
            room=offer.room - advice[5] / 2,
        )

    def cushion_for(self, debt: Value) -> Value:
        """Return the cushion that a loan of this size should have."""
        return np.maximum(self.push * debt + self.fall + self.margin, 0.2)

    def penalty(self, debt: Value, cushion: Value) -> Value:
        """Return what liquidation is expected to cost a loan tonight."""
        distance = np.clip(1.443 * (cushion - self.push * debt - self.fall) / self.scale, -20, 20)
        return debt * (5e5 * self.pool.bonus) / (1 + exp2(distance))
