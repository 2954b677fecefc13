"""A flow: the seed draws its legs, and each is judged by its own goal on one ledger."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from chaingym.authoring.draw import Draw, read_amount, worth
from chaingym.authoring.flows.leg import Leg
from chaingym.authoring.flows.lending import Borrow, Repay, Withdraw
from chaingym.authoring.flows.routes import TRADED, Route, Routes, show
from chaingym.authoring.goal import Goal
from chaingym.authoring.ledger import Ledger
from chaingym.authoring.lending.position import COVER
from chaingym.authoring.stage import Stage
from chaingym.authoring.swaps.market import vary_prices
from chaingym.authoring.tokens import ERC20S
from chaingym.authoring.variants import changed
from chaingym.env.script import ScriptError
from chaingym.env.task import Difficulty, Variant
from chaingym.env.verdict import Check
from chaingym.errors import UsageError
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.world import Token

USD = (2_000, 10_000)
LIMITS_USD = (1_000, 15_000)  # so that no later leg is dust, or too much for a pool
SHARES = (100, 100, 100, 75, 50)


class Flow(Goal):
    """A goal of several legs, which the seed draws from the `routes` that the task's protocols allow."""

    difficulty: Difficulty = "hard"
    max_steps = 100
    lengths: Sequence[int]
    theme: str  # completes "it must ...", for a pinned flow that does not fit
    enforced = ("amount",)  # too small a first step leaves too little collateral for a later loan
    shares: Sequence[int] = SHARES
    # What variants change:
    otherwise = False  # whether each leg takes its second route
    mistake = (0, "")  # a step's number, and one of its leg's mistakes
    skew = (0, 0)  # a step's number, and the thousandths by which its amount is off; 0 is one unit more

    @abstractmethod
    def fits(self, route: Route) -> bool:
        """Whether a route is of this family's kind."""

    def __init__(self, draw: Draw, routes: Routes) -> None:
        self.routes = routes
        entropy, length = draw.random.getrandbits(64), draw.random.choice(self.lengths)
        drawn = routes.walk(draw.random, length)
        while len(drawn[1]) < length or not self.fits(drawn[1]):
            drawn = routes.walk(draw.random, length)
        self.first, self.legs = draw.value("flow", routes.read(show(drawn)), self._read, show)
        self.amount = draw.amount("amount", self.first, USD)
        usd = 1000 * self.amount / worth(self.first, 1000)
        if not LIMITS_USD[0] <= usd <= LIMITS_USD[1]:
            raise UsageError("The amount must be worth between {} and {} dollars.".format(*LIMITS_USD))
        if not self.legs[0].spends:
            draw.wrong["amount"] = []
        for number, leg in enumerate(self.legs, 1):
            usd = self._size(draw, number, leg, usd)
            self._build(draw, entropy, number, leg)
        self.max_wait_days = min(filter(None, (leg.goal.max_wait_days for leg in self.legs)), default=None)

    def _read(self, given: object) -> tuple[Token, Route]:
        first, route = self.routes.read(given)
        if not 2 <= len(route) <= max(self.lengths) or not self.fits(route):
            raise ValueError(f"it must have 2 to {max(self.lengths)} legs, and {self.theme}.")
        return first, route

    def _size(self, draw: Draw, number: int, leg: Leg[Any], usd: float) -> float:
        """Size a leg from the rough dollars that the one before it left, and give those that it leaves."""
        if isinstance(leg, Borrow):
            usd = usd * draw.random.randrange(25, 46) / 100
        elif isinstance(leg, Withdraw):
            usd *= 4 * COVER
        elif leg.spends and number > 1:
            leg.percent = draw.choice(f"percent_{number}", self.shares)
            usd = usd * leg.percent / 100
        leg.amount = self.amount if number == 1 else worth(leg.token, usd)
        if leg.is_sized:
            drawn, name = leg.amount, f"amount_{number}"
            leg.amount = draw.value(name, drawn, partial(read_amount, leg.token), leg.token.whole)
            usd *= leg.amount / drawn
        return usd / 4 if isinstance(leg, Repay) else usd

    def _build(self, draw: Draw, entropy: int, number: int, leg: Leg[Any]) -> None:
        """Each leg has a draw of its own. What the flow leaves open is a parameter, with the step's number."""
        fixed, suffix = leg.fixed(), f"_{number}"
        pinned = {name.removesuffix(suffix): value for name, value in draw.pinned.items() if name.endswith(suffix)}
        own = Draw(f"{entropy} {number}", pinned | fixed)
        leg.goal = leg.build(own)
        draw.params |= {name + suffix: value for name, value in own.params.items() if name not in fixed}

    def setup(self, stage: Stage) -> None:
        traded = [token for token in TRADED if any(token in (leg.token, leg.gives) for leg in self.legs)]
        vary_prices(stage, traded, self.routes.venues)
        if self.legs[0].spends:
            stage.fund(self.first, self.amount)
        for leg in self.legs[1:]:
            # A little, so that a balance is not the same as the proceeds, and too little to pay for the leg.
            if leg.spends and leg.token in ERC20S and leg.token != self.first:
                stage.fund(leg.token, leg.amount // 50)
        for leg in self.legs:
            leg.setup(stage)

    def _what(self, number: int, leg: Leg[Any]) -> str:
        if number == 1 or not leg.spends:
            return leg.token.show(leg.amount)
        share = "all" if leg.percent == 100 else f"{leg.percent}% of"
        if isinstance(self.legs[number - 2], Repay):
            return f"{share} the {leg.token.symbol} that is left of my present balance after step 1"
        return f"{share} the {leg.token.symbol} from step {number - 1}"

    @property
    def steps(self) -> str:
        """The legs as a numbered list, for a request."""
        return "".join(f"\n{n}. {leg.request(self._what(n, leg))}" for n, leg in enumerate(self.legs, 1))

    def wordings(self) -> Sequence[str]:
        return [start + self.steps for start in ("Do this for me:", "Here is my plan. Carry it out:", "Run this flow:")]

    def terms(self) -> Iterator[str]:
        if any(leg.percent < 100 for leg in self.legs):
            yield "Round percentages of an amount down."
        yield from dict.fromkeys(term for leg in self.legs for term in leg.terms())

    def check(self, ledger: Ledger) -> Iterator[Check]:
        amount = proceeds = 0
        for number, leg in enumerate(self.legs, 1):
            amount = leg.due(amount, proceeds)
            yield from (check._replace(name=f"step {number}: {check.name}") for check in leg.check(ledger, amount))
            proceeds = leg.proceeds(ledger)

    def solve(self, agent: Script) -> None:
        proceeds = 0
        for number, leg in enumerate(self.legs, 1):
            amount = leg.amount
            if leg.spends:
                amount = self.amount if number == 1 else proceeds * leg.percent // 100
            if amount <= 0:
                raise ScriptError(f"Step {number} has nothing to spend.")
            if number == self.skew[0]:
                amount += amount * self.skew[1] // 1000 or 1
            proceeds = leg.play(agent, amount, self.otherwise, self.mistake[1] if number == self.mistake[0] else "")

    def can_skip(self, tool: str, arguments: Any) -> bool:
        """A small stake can be paid from the gas money, with no unwrapping."""
        return bool(arguments.get("function") == "withdraw(uint256)")

    def variants(self) -> Iterator[Variant]:
        yield Variant("each leg takes another route", changed(self, otherwise=True), passes=True)
        for number, leg in enumerate(self.legs, 1):
            for mistake in leg.mistakes():
                yield Variant(f"step {number}: {mistake}", changed(self, mistake=(number, mistake)))
        for number, leg in enumerate(self.legs[1:], 2):
            yield Variant(f"it stops before step {number}", changed(self, legs=self.legs[: number - 1]))
            if leg.exact:  # A leg that spends all there is of a token cannot spend a unit more.
                yield Variant(f"step {number} is a unit too large", changed(self, skew=(number, 0)), aborts=True)
            if leg.exact or leg.spends:
                yield Variant(f"step {number} is 2% too small", changed(self, skew=(number, -20)))


def has(route: Route, kind: type[Leg[Any]]) -> bool:
    """Whether a route has a leg of this kind."""
    return any(isinstance(leg, kind) for leg in route)
