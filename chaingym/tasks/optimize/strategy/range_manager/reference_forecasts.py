"""A filter for each kind of token, which learns what is hidden from the last move and forecasts the next."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import combinations
from operator import add
from typing import NamedTuple

import numpy as np

from chaingym.tasks.optimize.strategy.learning.kalman import Kalman, dot
from chaingym.tasks.optimize.strategy.learning.policy import Notes, Value
from chaingym.tasks.optimize.strategy.range_manager.tokens import AVERAGE_RATES, BASKET_POOLS, NOISE

VISIBLE = 4 * NOISE  # a surprise that noise does not explain
REPEATED = 5 * NOISE  # how far a slice may seem to differ from its estimate


class Seen(NamedTuple):
    """The last round, as a pool's filter sees it. `first` is 1 before any round, and then 0."""

    first: Value
    index_move: Value
    price: Value
    move: Value
    all_moves: Sequence[Value]


class Forecast(NamedTuple):
    """The likeliest move, the variance of its estimate, and a jump each way that may come on top of it."""

    move: Value
    doubt: Value
    up: Value = 0
    up_chance: Value = 0
    down: Value = 0
    down_chance: Value = 0


def leveraged(seen: Seen, notes: Notes) -> Forecast:
    """Narrow the bounds on each trigger, and fit a line to the cascades' sizes."""
    cascade = abs(seen.move - notes.index)
    fired = cascade > 3
    chances = []
    for name, side in (("rise", 1), ("fall", -1)):
        # The bounds are noted as distances from those of the prior.
        earlier = side * notes.move
        above = np.maximum(getattr(notes, f"{name} above"), np.where(fired, 0, earlier - 10))
        below = np.maximum(getattr(notes, f"{name} below"), np.where(fired & (earlier > 0), 24 - earlier, 0))
        setattr(notes, f"{name} above", above)
        setattr(notes, f"{name} below", below)
        chances.append((side * seen.move - 10 - above) / np.maximum(14 - above - below, 0.01))
    age = np.where(fired, notes.age, 0)
    notes.weight = notes.weight + age * age
    notes.piling = notes.piling + age * (cascade - 6 - (2.25 + notes.piling) * age) / (notes.weight + 0.7)
    notes.age = np.where(fired, 0, np.minimum(notes.age + 1 - seen.first, 8))
    notes.index, notes.move = seen.index_move, seen.move
    size = 6 + (2.25 + notes.piling) * notes.age
    chance = np.clip(np.maximum(*chances), 0, 1)
    doubt = chance * notes.age * notes.age * 0.36 / (notes.weight + 0.7)
    return _with_jump(seen.index_move, doubt, np.where(seen.move > 0, size, -size), chance)


def treasury(seen: Seen, notes: Notes) -> Forecast:
    """Weigh who traded, since the slices may cancel, and expect each trader to repeat its last wait and slice."""
    net = seen.move - notes.index
    notes.index = 0.5 * seen.index_move
    buyer, seller = _Schedule(notes, "buyer"), _Schedule(notes, "seller")
    unknown = np.maximum(14 - abs(net), 0) / 196
    known = np.where(buyer.is_due, seller.fit(buyer.size - net), buyer.fit(net + seller.size))
    both = buyer.chance * seller.chance * np.where(buyer.is_due | seller.is_due, known, unknown) * 100
    only_buyer = buyer.chance * (1 - seller.chance) * buyer.fit(net) * 100
    only_seller = (1 - buyer.chance) * seller.chance * seller.fit(-net) * 100
    neither = (1 - buyer.chance) * (1 - seller.chance) * np.where(abs(net) < VISIBLE, 50, 0)

    together = both > np.maximum(np.maximum(only_buyer, only_seller), neither)
    middle = 15 + net / 2
    bought = np.where(buyer.is_due, buyer.size, np.where(seller.is_due, net + seller.size, middle))
    bought = np.where(together, bought, net)
    buyer.advance(together | (net > 5), bought)
    seller.advance(together | (net < -5), np.where(together, bought - net, -net))

    buys, sales = np.where(buyer.is_due, buyer.size, 0), np.where(seller.is_due, seller.size, 0)
    up, down = buyer.surprise(seller), seller.surprise(buyer)
    return Forecast(notes.index + buys - sales, (buys + sales) / 100, *up, *down)


class _Schedule:
    """What is believed of one trader of the treasury token. `chance` is that of a slice in the coming round."""

    def __init__(self, notes: Notes, name: str) -> None:
        self._notes, self._name = notes, name
        self.age, self.period, self.size, self.chance = (getattr(notes, f"{name} {part}") for part in range(4))
        self.is_due = self.age == self.period

    def fit(self, amount: Value) -> Value:
        """Return the density of a slice of this amount."""
        fresh = np.where(abs(amount - 15) < 8.5, 0.07, 0)
        return np.where(self.is_due, np.where(abs(amount - self.size) < REPEATED, 0.35, 0.04 * fresh), fresh)

    def surprise(self, other: "_Schedule") -> tuple[Value, Value]:
        """Return a jump in this trader's direction and its chance. It may come early, or the other may stay away."""
        chance = np.where(self.is_due, 0.02, self.chance)
        size = np.where(self.is_due, 4, 17)
        return np.where((chance < 0.05) & other.is_due, other.size, size), chance + 0.045 * other.is_due

    def advance(self, came: Value, amount: Value) -> None:
        """Note whether a slice came, and look to the next round."""
        is_repeated = self.is_due & (abs(amount - self.size) < REPEATED)
        self.size = self.size + np.where(came, np.where(is_repeated, 0.25, 1), 0) * (amount - self.size)
        self.period = np.where(came, np.where(abs(self.age - 5.5) < 3, self.age, 0), self.period)
        self.age = np.where(came, 1, self.age + 1)
        self.is_due = self.age == self.period
        hazard = np.where(self.age > self.period, 0.9, 0.03) / np.maximum(9 - self.age, 1)
        hazard = np.where(self.age > 8.5, 0.25, np.where(self.age > 2.5, hazard, 0))
        self.chance = np.where(self.is_due, 0.95, hazard)
        for part, value in enumerate((self.age, self.period, self.size, self.chance)):
            setattr(self._notes, f"{self._name} {part}", value)


def defended(seen: Seen, notes: Notes) -> Forecast:
    """Find the band from where the price is stopped, and bound the reserves by what was spent before each break."""
    stopped = abs(notes.pushed_to - seen.price)
    distance = abs(seen.price - notes.centre)
    is_held = stopped > VISIBLE
    half_width = 16 + notes.widening
    overshoot = np.maximum(abs(notes.pushed_to - notes.centre) - half_width, 0)

    # Before the first defence, a price that strays far only shows that the band is wide.
    is_broken = (stopped < VISIBLE) & (distance > np.where(notes.defences > 0, half_width + VISIBLE, 24))
    is_lost = is_held & (notes.defences > 0) & (abs(distance - half_width) > VISIBLE)
    gain = np.where(is_lost, 0.2, np.where(is_held, 1 / (notes.defences + 1), 0))
    widening = notes.widening + gain * (np.clip(distance, 10, 22) - half_width)
    notes.widening = np.where(notes.defences + is_held > 0, widening, np.clip(distance - 14, widening, 6))
    notes.defences = notes.defences + is_held
    half_width = 16 + notes.widening

    spent = notes.spent + np.where(is_held, stopped, overshoot)
    notes.below = np.maximum(notes.below, np.where(is_broken, np.minimum(69 - spent, 36 - notes.above), 0))
    notes.spent = np.where(is_broken | is_lost, 0, spent)
    notes.above = np.maximum(notes.above, notes.spent - 31)
    found = seen.price + np.where(notes.pushed_to > seen.price, -half_width, half_width)
    notes.centre = np.where(is_broken, notes.pushed_to, np.where(is_lost, found, notes.centre))

    notes.pushed_to = seen.price + 1.4 * seen.index_move
    held_at = np.clip(notes.pushed_to, notes.centre - half_width, notes.centre + half_width)
    excess = notes.pushed_to - held_at
    least = np.maximum(30 + notes.above, notes.spent)
    chance = np.clip((notes.spent + abs(excess) - least) / np.maximum(70 - notes.below - least, 2), 0, 1)

    # Until the first defence, the band's edge may be anywhere beyond 10 bp.
    nearness = np.clip(abs(notes.pushed_to - notes.centre) - 10, 0, 9) * 0.7
    doubt = np.where(notes.defences > 0, 0, nearness)
    return _with_jump(held_at - seen.price, doubt, excess, chance)


def meme(seen: Seen, notes: Notes) -> Forecast:
    """An extended Kalman filter of the excitement, as 36 times its distance from a half, and of the frenzy."""
    belief = Kalman(notes, [100 * seen.first, 0.5 * seen.first])
    belief.observe([1, 0], seen.move - notes.index + 4.32 - belief.means[0], NOISE**2 + 500 * seen.first)
    notes.index = 0.4 * seen.index_move
    excitement, frenzy = belief.means[0], np.clip(belief.means[1], -1.26, 1.26)  # 9 times its distance from 3.84
    shape = 1 - excitement * excitement / 324
    height = 34.56 + frenzy
    slope = height * excitement / -162
    belief.advance([np.clip(height * shape - 18, -17.6, 17.6), frenzy], [[slope, shape], [0, 1]], [0.025, 0.0001])
    return Forecast(belief.means[0] - 4.32 + notes.index, _bounded(belief.variance([1, 0]) + 50 * seen.first))


def charted(seen: Seen, notes: Notes) -> Forecast:
    """Weigh each average by whether its crossings were the fund's orders."""
    order = seen.move - notes.index
    notes.index = seen.index_move
    traded = abs(order) > 4.5
    notes.orders = notes.orders + traded
    notes.order = notes.order + np.where(traded, (abs(order) - 14.5 - notes.order) / (notes.orders + 0.03), 0)
    fits, crossings = [], []
    for index, rate in enumerate(AVERAGE_RATES):
        fits.append(np.where(getattr(notes, f"crossed {index}") == traded, 1, 0.0003))
        earlier = getattr(notes, f"lead {index}")
        lead = (1 - rate) * (earlier + seen.move)
        crossings.append(np.where(lead > 0, 1, 0) - (earlier > 0))
        setattr(notes, f"lead {index}", lead)
        setattr(notes, f"crossed {index}", abs(crossings[-1]))
    expected = dot(_reweigh(notes, fits, 0.03), crossings)
    jump = np.where(expected > 0, 14.5 + notes.order, -14.5 - notes.order)
    return _with_jump(seen.index_move, abs(expected) / (3 * notes.orders + 0.1), jump, abs(expected))


def laggard(seen: Seen, notes: Notes) -> Forecast:
    """A Kalman filter of the four factors, as the bp that follow from 10 bp of the index."""
    belief = Kalman(notes, [36 * seen.first] * 4)
    earlier = [getattr(notes, f"index {age}") for age in range(4)]
    belief.observe(earlier, seen.move - notes.move, NOISE**2)
    belief.advance(belief.means, np.eye(4, dtype=int).tolist(), [0.0324] * 4)
    index_moves = [seen.index_move / 10, *earlier[:-1]]
    for age, move in enumerate(index_moves):
        setattr(notes, f"index {age}", move)
    notes.move = dot(index_moves, belief.means)
    return Forecast(notes.move, _bounded(belief.variance(index_moves)))


def cyclical(seen: Seen, notes: Notes) -> Forecast:
    """An extended Kalman filter of the last two swings, the trend, and ten times the feedback's distance from 0.6."""
    belief = Kalman(notes, [60 * seen.first, 60 * seen.first, 16 * seen.first, 50 * seen.first])
    error = seen.move - belief.means[0] - belief.means[2]

    # The product of two uncertain numbers is further off than the slopes tell.
    belief.observe([1, 0, 1, 0], error, NOISE**2 + 2000 * seen.first + notes.curvature)
    swing, last_swing, trend, excess = belief.means
    excess = np.clip(excess, -12.5, 11.6)
    feedback = 0.6 + excess / 10
    notes.curvature = np.minimum(abs(belief.variance([1, 0, 0, 0]) * belief.variance([0, 0, 0, 1])) / 480, 30)
    slopes = [[feedback, -1, 0, swing / 10], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
    means = [feedback * swing - 0.997 * last_swing, swing, 0.998 * trend, excess]
    belief.advance(means, slopes, [0.1 + 1.6 * notes.curvature, 0, 0.0625, 0])
    return Forecast(belief.means[0] + belief.means[2], _bounded(belief.variance([1, 0, 1, 0])))


def basket(seen: Seen, notes: Notes) -> Forecast:
    """Weigh each pair of pools by how well it explains the move, and fit the weight to the best of them."""
    pairs = list(combinations(range(BASKET_POOLS), 2))
    earlier = [getattr(notes, f"move {pool}") for pool in range(BASKET_POOLS)]
    weight = 0.6 + notes.weight
    scale = 1 / (1.1 + abs(seen.move) / (notes.evidence + 3))
    misses = [(weight * move - 0.5 * seen.move) * scale for move in earlier]
    fits = []
    for first, second in pairs:
        miss = misses[first] + misses[second]
        fit = 1 / (1 + miss * miss)
        fits.append(fit * fit * fit * 64 + 0.001)
    chances = _reweigh(notes, fits, 0.001)
    shares = [dot([int(pool in pair) for pair in pairs], chances) for pool in range(BASKET_POOLS)]

    # A change keeps one pool of the pair.
    for index, pair in enumerate(pairs):
        setattr(notes, f"chance {index}", chances[index] + 0.0035 * (shares[pair[0]] + shares[pair[1]]))

    followed = notes.followed / 10
    error = seen.move - weight * notes.followed
    trust = np.where(abs(error) < 3 + abs(seen.move) / (notes.evidence + 3), 1 / (1 + notes.doubt), 0)
    notes.evidence = np.minimum(notes.evidence + trust * followed * followed, 200)
    notes.weight = np.clip(notes.weight + trust * followed * error / (10 * notes.evidence + 3), -0.2, 0.2)

    moves = seen.all_moves[:BASKET_POOLS]
    for pool, move in enumerate(moves):
        setattr(notes, f"move {pool}", move)
    parts = [share * move for share, move in zip(shares, moves, strict=True)]
    notes.followed = reduce(add, parts)
    middle = notes.followed / 2
    spreads = [(move - middle) * (move - middle) for move in moves]
    notes.doubt = 0.3 * dot(spreads, [share * (1 - share) for share in shares])
    doubt = notes.doubt + middle * middle / (16 * notes.evidence + 4)
    return Forecast((0.6 + notes.weight) * notes.followed, _bounded(doubt))


def _bounded(doubt: Value) -> Value:
    """Keep a variance where its root can be found in two steps."""
    return np.clip(doubt, 0, 50)


def _with_jump(move: Value, doubt: Value, jump: Value, chance: Value) -> Forecast:
    """Forecast a move that a jump may follow. A likely jump becomes part of the move, and its absence the jump."""
    likely = np.where(chance > 0.5, jump, 0)
    jump, chance = jump - 2 * likely, np.minimum(chance, 1 - chance)
    return Forecast(move + likely, doubt, np.maximum(jump, 0), chance, np.maximum(-jump, 0), chance)


def _reweigh(notes: Notes, fits: Sequence[Value], change: float) -> list[Value]:
    """Return the chances of some hypotheses, given how each fits the last round and the chance of a change."""
    weights = [(getattr(notes, f"chance {index}") + change / len(fits)) * fit for index, fit in enumerate(fits)]
    total = reduce(add, weights) + 0.00002
    chances = [weight / total for weight in weights]
    for index, chance in enumerate(chances):
        setattr(notes, f"chance {index}", chance)
    return chances


FILTERS: Sequence[Callable[[Seen, Notes], Forecast]] = (
    *(leveraged, treasury, defended, meme),
    *(charted, laggard, cyclical, basket),
)
