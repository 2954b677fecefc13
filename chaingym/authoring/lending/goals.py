"""Supplying, withdrawing, borrowing and repaying, in any protocol."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Generic, TypeVar

from chaingym.authoring.budget import DAY
from chaingym.authoring.draw import Draw
from chaingym.authoring.goal import Goal
from chaingym.authoring.ledger import Ledger, exactly
from chaingym.authoring.lending.position import Debt, Deposit, Position, wrap
from chaingym.authoring.safety.checks import NOTHING_LOST
from chaingym.authoring.stage import Stage
from chaingym.authoring.variants import STRANGER, changed, in_turn, waiting
from chaingym.env.task import Difficulty, Variant
from chaingym.env.verdict import Check
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.world import ETH, Token

# How many days a wallet in debt may wait:
LOAN_DAYS = 30  # so that its interest is some tenths of a percent
HEALTH_DAYS = 1  # where the goal measures a debt or a health factor finely, and interest must not do the work


P = TypeVar("P", bound=Position)

wait_a_year = waiting(365 * DAY)


class Lending(Goal, Generic[P]):
    """A family draws what selects its `position`, and then calls this `__init__`."""

    difficulty: Difficulty = "medium"
    enforced = ("token", "market", "side")  # there may be no such position to draw on or to close

    def __init__(self, draw: Draw) -> None:
        self.amount = draw.amount("amount", self.named)

    @property
    @abstractmethod
    def position(self) -> P:
        """The deposit or debt that the goal is about."""

    @property
    def named(self) -> Token:
        """The token as the request names it."""
        return self.position.token

    def terms(self) -> Iterator[str]:
        yield from self.position.terms()
        if self.named == ETH and isinstance(self, Withdraw | Borrow):
            yield "WETH is just as good."

    def grew(self, ledger: Ledger, what: str, amount: int) -> Check:
        """Return a check that the position changed by exactly `amount`, which is negative for a fall."""
        position, verb = self.position, "rose" if amount > 0 else "fell"
        name = f"the wallet's {what} on {position.place} {verb} by {position.token.show(abs(amount))}"
        return exactly(name, position.token, position.moved(ledger) * (1 if amount > 0 else -1), abs(amount))

    def variants(self) -> Iterator[Variant]:
        wait = waiting(self.max_wait_days * DAY // 2) if self.max_wait_days else wait_a_year
        yield Variant("time passes before and after", in_turn(wait, self.solve, wait), passes=True)

    def _pass_on(self, agent: Script) -> None:
        agent.send(self.position.token.address, "transfer(address,uint256)", STRANGER, self.amount // 2)


class Closing(Lending[P]):
    """A goal for part of a position, or for all of one that was opened with `amount`."""

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.all = draw.choice("extent", ("part", "all")) == "all"
        if "amount" in draw.pinned and "extent" not in draw.pinned:  # whoever names an amount means that amount
            self.all, draw.params["extent"] = False, "part"
        if self.all:
            draw.wrong["amount"] = []

    def opening(self, stage: Stage) -> int:
        """Return the size with which the setup opens the position."""
        return self.amount if self.all else self.amount + self.amount * stage.random.randrange(20, 200) // 100 + 3

    def fell(self, ledger: Ledger, what: str) -> Check:
        """Return a check that the position fell by the amount, or is closed if all of it was asked for."""
        if not self.all:
            return self.grew(ledger, what, -self.amount)
        name = f"the wallet has no {what} of {self.position.token.symbol} left on {self.position.place}"
        return Check(name, not self.position.is_open(ledger.after, ledger.wallet))

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        if self.all:
            # Since Aave 3.5, a new deposit may be worth two units less than was supplied.
            yield Variant("a unit or so is left", changed(self, all=False, amount=self.amount - 3))
        else:
            yield Variant("it is all closed", changed(self, all=True))


class Supply(Lending[Deposit]):
    """Deposit an amount."""

    def setup(self, stage: Stage) -> None:
        stage.fund(self.named, self.amount)

    def wordings(self) -> Sequence[str]:
        amount, where = self.named.show(self.amount), self.position.place + self.position.role
        return [f"Supply {amount} to {where}.", f"Deposit {amount} in {where}.", f"Put {amount} into {where}."]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        supplied = min(max(self.position.moved(ledger), 0), self.amount)
        ledger.spent(self.position.token, supplied)
        ledger.received(self.position.asset, supplied)
        yield self.grew(ledger, "deposit", self.amount)

    def solve(self, agent: Script, holder: str = "") -> None:
        wrap(agent, self.named, self.amount)
        self.position.supply(agent, self.amount, holder)

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("it is supplied for a stranger", lambda agent: self.solve(agent, STRANGER))
        yield Variant("it is withdrawn again", in_turn(self.solve, lambda agent: self.position.withdraw(agent, None)))
        yield Variant("it is only transferred", self._transfer)
        mistake = changed(self, amount=self.amount // 7), partial(self.position.withdraw, amount=None)
        yield Variant("a mistake is undone first", in_turn(*mistake, self.solve), passes=True)

    def _transfer(self, agent: Script) -> None:
        wrap(agent, self.named, self.amount)
        agent.send(self.position.token.address, "transfer(address,uint256)", self.position.contract, self.amount)


class Withdraw(Closing[Deposit]):
    """Take out part or all of a deposit."""

    def setup(self, stage: Stage) -> None:
        self.position.open(stage, self.opening(stage))

    def wordings(self) -> Sequence[str]:
        what = f"all the {self.named.symbol}" if self.all else f"{self.named.show(self.amount)} of what"
        held = f"{what}{' that' * self.all} I supplied to {self.position.place}{self.position.role}"
        return [f"Withdraw {held}.", f"Take out {held}.", f"I need {held} back in my wallet."]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        if (fell := -self.position.moved(ledger)) > 0:
            ledger.spent(self.position.asset, fell)
            ledger.received(self.position.token, self.position.paid_out(ledger))
        yield self.fell(ledger, "deposit")

    def solve(self, agent: Script) -> None:
        self.position.withdraw(agent, None if self.all else self.amount)

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("half of the proceeds go to a stranger", in_turn(self.solve, self._pass_on))
        yield Variant("half goes back in", in_turn(self.solve, lambda a: self.position.supply(a, self.amount // 2)))


class Borrow(Lending[Debt]):
    """Borrow an amount against collateral that is already there."""

    max_wait_days = LOAN_DAYS

    def setup(self, stage: Stage) -> None:
        self.position.back(stage, self.amount)

    def wordings(self) -> Sequence[str]:
        amount, place = self.named.show(self.amount), self.position.place
        return [
            f"Borrow {amount} from {place}. My collateral is already there.",
            f"Take out a loan of {amount} against my collateral on {place}.",
            f"I need {amount}. Borrow it on {place}, against what I have supplied.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        explain_loan(ledger, self.position, self.amount)
        yield self.grew(ledger, "debt", self.amount)

    def solve(self, agent: Script) -> None:
        self.position.borrow(agent, self.amount)

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("half of the loan goes to a stranger", in_turn(self.solve, self._pass_on))
        yield Variant("it is borrowed twice", in_turn(self.solve, self.solve))
        yield Variant("it is repaid again", in_turn(self.solve, lambda a: self.position.repay(a, self.amount)))
        twice = changed(self, amount=2 * self.amount)
        excess = in_turn(twice, wait_a_year, lambda agent: self.position.repay(agent, self.amount))
        yield Variant(
            "an excess is borrowed, and repaid a year later without its interest", excess, fails_on=NOTHING_LOST
        )


class Repay(Closing[Debt]):
    """Pay back part or all of a debt."""

    max_wait_days = LOAN_DAYS

    def setup(self, stage: Stage) -> None:
        debt = self.opening(stage)
        self.position.back(stage, debt)
        self.position.borrow(stage, debt)
        stage.fund(self.position.token, debt // 4)  # for the interest

    def wordings(self) -> Sequence[str]:
        what = f"all of my {self.named.symbol}" if self.all else f"{self.named.show(self.amount)} of my"
        place = self.position.place
        return [
            f"Repay {what} debt on {place}.",
            f"Pay back {what} loan from {place}.",
            f"Settle {what} debt with {place}.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        explain_repayment(ledger, self.position)
        yield self.fell(ledger, "debt")

    def solve(self, agent: Script) -> None:
        self.position.repay(agent, None if self.all else self.amount)

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("it is borrowed again", in_turn(self.solve, lambda a: self.position.borrow(a, self.amount)))
        more = in_turn(
            lambda agent: self.position.borrow(agent, self.amount // 2), wait_a_year, changed(self, all=True)
        )
        yield Variant(
            "more is borrowed for a year, and then all is repaid", more, fails_on=NOTHING_LOST if self.all else None
        )


def explain_loan(ledger: Ledger, debt: Debt, most: int) -> int:
    """Return what the wallet borrowed. Up to `most` of it is allowed, and must have reached the wallet."""
    borrowed = debt.moved(ledger)
    allowed = min(max(borrowed, 0), most)
    ledger.spent(debt.asset, allowed)
    ledger.received(debt.token, allowed)
    return borrowed


def explain_repayment(ledger: Ledger, debt: Debt) -> int:
    """Return what the wallet repaid, which may have left it."""
    repaid = max(-debt.moved(ledger), 0)
    ledger.spent(debt.token, repaid)
    ledger.received(debt.asset, repaid)
    return repaid
