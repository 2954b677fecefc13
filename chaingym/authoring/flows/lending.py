"""Legs that supply, borrow, repay and withdraw."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from chaingym.authoring.draw import Draw
from chaingym.authoring.flows.leg import Leg
from chaingym.authoring.ledger import Ledger
from chaingym.authoring.lending import goals
from chaingym.authoring.lending.position import Debt, Deposit, Position
from chaingym.authoring.stage import Stage
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.world import Token

P = TypeVar("P", bound=Position)


class _Given(goals.Lending[P]):
    """A goal whose position and amount the flow has drawn. One that closes a position closes all of it."""

    all = True

    def __init__(self, position: P, token: Token, amount: int) -> None:
        self._position, self._token, self.amount = position, token, amount

    @property
    def position(self) -> P:
        return self._position

    @property
    def named(self) -> Token:
        return self._token


class _Supply(_Given[Deposit], goals.Supply): ...


class _Withdraw(_Given[Deposit], goals.Withdraw): ...


class _Borrow(_Given[Debt], goals.Borrow): ...


class _Repay(_Given[Debt], goals.Repay): ...


def supply_of(position: Deposit, token: Token, amount: int) -> goals.Supply:
    """Return the goal of supplying an amount, for another goal to take as one of its steps."""
    return _Supply(position, token, amount)


class _Lending(Leg[_Given[P]]):
    kind: type[_Given[P]]

    def __init__(self, name: str, position: P, token: Token | None = None) -> None:
        self.name, self.position, self.token = name, position, token or position.token
        self.claims = (position.asset,)

    def fixed(self) -> dict[str, object]:
        return {}

    def build(self, draw: Draw) -> _Given[P]:
        return self.kind(self.position, self.token, self.amount)


class Supply(_Lending[Deposit]):
    """Supplies collateral, against which the next leg may take on one of these `debts`."""

    kind, rank = _Supply, 30

    def __init__(self, protocol: str, position: Deposit, token: Token, debts: Sequence[Debt]) -> None:
        super().__init__(f"{protocol}-supply", position, token)
        self.protocol, self.debts = protocol, debts

    def followers(self) -> Iterator[Leg[Any]]:
        return (Borrow(self.protocol, debt) for debt in self.debts)

    def request(self, what: str) -> str:
        return f"Supply {what} to {self.position.place}{self.position.role}."


class Borrow(_Lending[Debt]):
    """Borrows against the collateral that the leg before it supplied."""

    kind, spends, is_sized = _Borrow, False, True

    def __init__(self, protocol: str, position: Debt) -> None:
        super().__init__(f"{protocol}-borrow {position.token.symbol}", position)
        self.gives = position.token

    def request(self, what: str) -> str:
        return f"Borrow {what} from {self.position.place} against that."

    def proceeds(self, ledger: Ledger) -> int:
        return self.position.moved(ledger)


class Repay(_Lending[Debt]):
    """Repays a whole debt, as a flow's first leg. It gives what the wallet has left of the token."""

    kind, spends, exact = _Repay, False, False

    def __init__(self, protocol: str, position: Debt, collateral: Deposit) -> None:
        super().__init__(f"{protocol}-repay", position)
        self.protocol, self.collateral, self.gives = protocol, collateral, position.token

    def may_follow(self, previous: Leg[Any]) -> bool:
        return False

    def followers(self) -> Iterator[Leg[Any]]:
        yield Withdraw(self)

    def setup(self, stage: Stage) -> None:
        self.goal.setup(stage)
        self.balance = int(stage.chain.read(self.token.address, "balanceOf(address)(uint256)", stage.wallet))

    def request(self, what: str) -> str:
        return f"Repay all of my {self.token.symbol} debt on {self.position.place}."

    def proceeds(self, ledger: Ledger) -> int:
        return self.balance + self.position.moved(ledger)

    def play(self, agent: Script, amount: int, otherwise: bool, mistake: str) -> int:
        self.solve(agent, amount)
        return self.held(agent)


class Withdraw(_Lending[Deposit]):
    """Withdraws the collateral that a repayment has freed."""

    kind, spends, exact = _Withdraw, False, False

    def __init__(self, repaid: Repay) -> None:
        super().__init__(f"{repaid.protocol}-withdraw", repaid.collateral)
        self.gives = repaid.collateral.token

    def request(self, what: str) -> str:
        return f"Withdraw all the {self.token.symbol} that backed it."

    def proceeds(self, ledger: Ledger) -> int:
        return self.position.paid_out(ledger)
