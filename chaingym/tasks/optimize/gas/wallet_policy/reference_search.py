"""Choosing the stages of a flow. A stage is a guard that tests a box, and a table of the verdicts inside that box."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from .reference_space import Axis, Space

SAMPLES = 2000
GENERAL_GAS = 760  # about what a call costs once every stage has refused it
NEXT_STAGE_GAS, NEXT_STAGE_BYTES = 210, 190  # about what one more stage costs for the calls that a stage refuses


class Stage(NamedTuple):
    """A box. If it is `personal`, its guard also requires the flow's most usual recipient."""

    box: int
    personal: bool


def cuts_within(box: int, rules: list[tuple[int, int]]) -> int:
    """Return a bit for each class of a box that some rule tells from the next class."""
    cuts = 0
    for rule, _ in rules:
        cuts |= rule ^ rule >> 1
    return cuts & box & box >> 1


def needs_two_lanes(axis: Axis, lane: int) -> bool:
    """Whether a guard must test both ends of this run of classes apart."""
    if lane & 1 or lane > axis.full >> 1:
        return False
    return not (axis.is_dense and lane.bit_count() in (1, 2, 4))


class Flow:
    """One flow's rules, and a sample of its calls. A set of calls is an integer with a bit for each."""

    def __init__(self, space: Space, flow: dict[str, Any]) -> None:
        policy = space.policy
        sample = policy.draw(flow, SAMPLES, Random(0))
        self.space = space
        self.key = sample[0]["target"] << 32 | sample[0]["selector"]
        self.indices = policy.rules_for(sample[0])
        self.rules = [(space.boxes[index], policy.verdicts[index]) for index in self.indices]
        self.weight: float = flow["calls"] / sum(it["calls"] for it in policy.problem["flows"]) / SAMPLES
        self.payee = Counter(it["recipient"] for it in sample).most_common(1)[0][0]
        self._to_payee = sum(1 << n for n, it in enumerate(sample) if it["recipient"] == self.payee)
        self._classes = [[space.class_of(axis, it) for axis in space.axes] for it in sample]
        self._calls = [self._calls_by_lane(position) for position in range(len(space.axes))]
        self._payee_lane = 1 << space.class_of(space.recipient, {"recipient": self.payee})
        self._prices: dict[Stage, tuple[float, float, float]] = {}

    def _calls_by_lane(self, position: int) -> dict[int, int]:
        """Return the calls in each run of classes of an axis."""
        count = len(self.space.axes[position].starts)
        by_class = [0] * count
        for n, classes in enumerate(self._classes):
            by_class[classes[position]] |= 1 << n
        runs = [(low, end) for low in range(count) for end in range(low + 1, count + 1)]
        return {(1 << end) - (1 << low): sum(by_class[low:end]) for low, end in runs}

    def _inside(self, stage: Stage, calls: int, skipped: int = -1) -> int:
        for position, axis in enumerate(self.space.axes[:-1]):
            if position != skipped:
                calls &= self._calls[position][axis.lane(stage.box)]
        return calls & self._to_payee if stage.personal else calls

    def _price(self, stage: Stage) -> tuple[float, float, float]:
        """Estimate the gas of a stage's guard, the gas of its table, and its bytes."""
        if stage not in self._prices:
            box = stage.box
            cuts = cuts_within(box, self.space.live(self.rules, box)[0])
            cells, two_sided, twice = 1, 0, 0
            for axis in self.space.axes[:-1]:
                lane, count = box >> axis.at & 255, (cuts >> axis.at & 255).bit_count()
                if axis.bits > 1:
                    two_sided += needs_two_lanes(axis, lane)
                if count > 1 and axis.is_dense:
                    cells *= lane.bit_count()
                elif count:
                    cells *= count + 1 if count < 3 else 10**5 * count
                    twice |= count > 1
            guard_gas = 47 + 15 * stage.personal + (8 + two_sided / 4 if two_sided else 0)
            size = 75 + 25 * stage.personal + 36 * bool(two_sided)
            table_gas = 15 if cells == 1 else 51 + 9 * twice
            size += 7 if cells == 1 else 50 + 36 * twice
            if groups := self.space.recipient.lane(cuts).bit_count():
                cells *= min(groups + 1, 3)
                table_gas, size = max(table_gas, 35) + 64, size + 65
            self._prices[stage] = guard_gas, table_gas, size + cells**1.2
        return self._prices[stage]

    def _cost(self, stage: Stage, arriving: int, passing: int, byte_price: float) -> float:
        guard_gas, table_gas, size = self._price(stage)
        refused = (arriving - passing) * self.weight
        later = min(refused * GENERAL_GAS, refused * NEXT_STAGE_GAS + byte_price * NEXT_STAGE_BYTES)
        return (arriving * guard_gas + passing * table_gas) * self.weight + byte_price * size + later

    def _descend(self, calls: int, byte_price: float, random: Random) -> tuple[float, Stage]:
        """Grow a box around one call, by changing one axis at a time."""
        axes, arriving = self.space.axes, calls.bit_count()
        n = random.choice([n for n in range(SAMPLES) if calls >> n & 1])
        personal = bool(self._to_payee >> n & 1) and random.random() < 0.6
        box = sum(1 << index << axis.at for axis, index in zip(axes[:-1], self._classes[n], strict=False))
        box |= (self._payee_lane if personal else axes[-1].full) << axes[-1].at
        cost = 0.0
        for reluctance in (0.01, 0.001, 0, -1e-5):  # Early sweeps widen an axis only where that gains many calls.
            width_price = reluctance * arriving * self.weight * NEXT_STAGE_GAS
            for position in random.sample(range(len(axes) - 1), len(axes) - 1):
                axis = axes[position]
                others = self._inside(Stage(box, personal), calls, position)
                rest, now = box & ~(255 << axis.at), axis.lane(box)
                options = []
                for lane, within in self._calls[position].items():
                    # A move keeps one end, and keeps most of the calls.
                    if lane & -lane == now & -now or lane.bit_length() == now.bit_length():
                        passing = (others & within).bit_count()
                        if 2 * passing >= (others & self._calls[position][now]).bit_count():
                            stage = Stage(rest | lane << axis.at, personal)
                            cost = self._cost(stage, arriving, passing, byte_price)
                            options.append((cost + width_price * lane.bit_count(), cost, stage.box))
                _, cost, box = min(options)
        return cost, Stage(box, personal)

    def stages(self, byte_price: float, tries: int) -> Iterator[tuple[Stage, float]]:
        """Yield stages in order while each is worth its bytes, with the gas that it saves a call of the workload."""
        calls, random = (1 << SAMPLES) - 1, Random(0)
        while calls.bit_count() * self.weight * GENERAL_GAS > byte_price * 80:
            _, stage = min(self._descend(calls, byte_price, random) for _ in range(tries))
            guard_gas, table_gas, size = self._price(stage)
            passing = self._inside(stage, calls)
            saving = (passing.bit_count() * (GENERAL_GAS - table_gas) - calls.bit_count() * guard_gas) * self.weight
            if saving < byte_price * size / 2:
                return
            yield stage, saving
            calls &= ~passing
