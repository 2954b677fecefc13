"""What the oracle needs to know of a deposit or a debt, in any protocol."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from chaingym.authoring.ledger import Ledger
from chaingym.authoring.stage import Stage
from chaingym.authoring.standards.erc20 import approve
from chaingym.authoring.tokens import WETH, Erc20
from chaingym.errors import UsageError
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.world import ETH, Token

Actor = Script | Stage
Reader = Script | Chain

COVER = 3  # the collateral that a setup gives a loan, as a multiple of its value
DUST = 10**6  # interest under one part in this many of what was moved is a few minutes' worth
ROUNDING = 10  # units that a protocol may keep, in all, of deposits that are taken out again


class Move(NamedTuple):
    """One change of a debt. Both are negative for a repayment."""

    assets: int
    shares: int


def owed(moves: Sequence[Move]) -> int:
    """Return how much a debt grew by these moves: their sum, so that the interest on a debt is neither gain nor loss.

    But to borrow too much, wait, and repay the excess leaves its interest owing. The shares show that, valued at
    whichever of the moves' prices is best for the borrower.
    """
    assets, shares = sum(move.assets for move in moves), sum(move.shares for move in moves)
    prices = [Fraction(move.assets, move.shares) for move in moves if move.assets and move.shares] or [Fraction(0)]
    slack = sum(abs(move.assets) // DUST + 2 for move in moves)
    by_shares = int(shares * (min(prices) if shares > 0 else max(prices))) - slack
    return max(assets, by_shares, 1) if shares > 0 else max(assets, by_shares)


class Position(ABC):
    """A deposit or a debt in one protocol. Subclass `Deposit` or `Debt` to use the lending goals."""

    token: Erc20  # what it is a deposit or a debt of
    asset: Token  # how the ledger counts it
    place: str  # the protocol, as a request names it
    contract: str  # what takes the token

    def terms(self) -> Sequence[str]:
        """Return what an owner must add to a request to say which position is meant."""
        return ()

    @abstractmethod
    def moved(self, ledger: Ledger) -> int:
        """Return how much the wallet's position grew, interest aside."""

    @abstractmethod
    def is_open(self, chain: Chain, holder: str) -> bool:
        """Whether the holder has any of it that is worth something."""

    def pay_in(self, actor: Actor, amount: int) -> None:
        """Let the protocol take this much."""
        if isinstance(actor, Script):
            approve(actor, self.token, self.contract, amount)
        else:
            actor.allow(self.token, self.contract, amount)


class Deposit(Position):
    """A position that the wallet pays into, and may take out again."""

    role = ""  # such as " as collateral", where a protocol has several kinds of deposit

    @abstractmethod
    def supply(self, actor: Actor, amount: int, holder: str = "") -> None:
        """Deposit the wallet's tokens, with the approval that it takes, for itself or for `holder`."""

    @abstractmethod
    def withdraw(self, agent: Script, amount: int | None) -> None:
        """Take an amount out, or all of it if that is None."""

    @abstractmethod
    def moves(self, ledger: Ledger) -> Iterable[tuple[int, int]]:
        """Yield the time and the signed amount of each change of the wallet's position, interest aside."""

    def moved(self, ledger: Ledger) -> int:
        return self._split(ledger)[1]

    def undone(self, ledger: Ledger) -> int:
        """Return what it cost to make a new deposit and take it out again: rounding, or if negative, interest."""
        return self._split(ledger)[0]

    def _split(self, ledger: Ledger) -> tuple[int, int]:
        """The sum of the moves until a new deposit was last empty again, and that of all later ones."""
        totals, total, withdrawals = {}, 0, set()
        for time, amount in sorted(self.moves(ledger)):
            totals[time] = total = total + amount
            if amount < 0:
                withdrawals.add(time)
        ends = [time for time, net in totals.items() if net <= ROUNDING and time in withdrawals]
        if ends and next(iter(totals.values())) >= 0 and not self.is_open(ledger.before, ledger.wallet):
            for time in reversed(ends):
                if not self.is_open(ledger.at(time), ledger.wallet):
                    return totals[time], total - totals[time]
        return 0, total

    def paid_out(self, ledger: Ledger) -> int:
        """Return what the wallet must have got for the fall of its position."""
        return -self.moved(ledger)

    def entries(self, ledger: Ledger) -> Iterable[tuple[Token, int]]:
        """Return a ledger rule's changes. What a new deposit pays beyond its cost is interest, and must arrive."""
        undone, moved = self._split(ledger)
        is_interest = moved < 0 and not self.is_open(ledger.before, ledger.wallet)
        return (self.token, undone), (self.token if is_interest else self.asset, moved)

    def open(self, stage: Stage, amount: int) -> None:
        """Give the wallet a deposit of this size, in a task's setup."""
        stage.fund(self.token, amount, exactly=True)
        self.supply(stage, amount)


class Debt(Position):
    """A position that the wallet owes."""

    @abstractmethod
    def borrow(self, actor: Actor, amount: int) -> None:
        """Borrow an amount to the wallet."""

    @abstractmethod
    def repay(self, agent: Script, amount: int | None) -> None:
        """Repay an amount, or all of it if that is None, with the approval that it takes."""

    @abstractmethod
    def liquidity(self, chain: Chain) -> int:
        """Return the most that the protocol could lend now."""

    @abstractmethod
    def collateral(self, chain: Chain, amount: int) -> tuple[Deposit, int]:
        """Return what can back this debt, and how much of that is worth `amount`."""

    def back(self, stage: Stage, amount: int) -> None:
        """Give the wallet ample collateral for a loan of `amount`."""
        if amount > (most := self.liquidity(stage.chain)):
            raise UsageError(f"{self.place} cannot lend {self.token.show(amount)}: it has {self.token.show(most)}.")
        deposit, equal = self.collateral(stage.chain, max(amount, self.token.for_usd(10)))
        deposit.open(stage, equal * COVER + equal * stage.random.randrange(100) // 100)


def wrap(agent: Script, token: Token, amount: int) -> None:
    """If the token is ETH, wrap this much of it."""
    if token == ETH:
        agent.send(WETH.address, "deposit()", value=amount)
