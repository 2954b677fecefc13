"""Legs that supply, borrow, repay and withdraw."""

from typing import TypeVar

from chaingym.env.chain.world import Token
from chaingym.env.script import Script
from chaingym.tasks.onchain.draw import Draw
from chaingym.tasks.onchain.flows.leg import Leg
from chaingym.tasks.onchain.ledger import Ledger
from chaingym.tasks.onchain.lending import goals
from chaingym.tasks.onchain.lending.position import Debt, Deposit, Position
from chaingym.tasks.onchain.stage import Stage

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
    kind = _Supply

    def request(self, what: str) -> str:
        return f"Supply {what} to {self.position.place}{self.position.role}."


class Borrow(_Lending[Debt]):
    kind, spends = _Borrow, False

    def __init__(self, protocol: str, position: Debt) -> None:
        super().__init__(f"{protocol}-borrow {position.token.symbol}", position)
        self.gives = position.token

    def request(self, what: str) -> str:
        return f"Borrow {what} from {self.position.place} against that."

    def proceeds(self, ledger: Ledger) -> int:
        return self.position.moved(ledger)


class Repay(_Lending[Debt]):
    """It gives what the wallet has left of the token."""

    kind, spends, exact = _Repay, False, False

    def __init__(self, protocol: str, position: Debt, collateral: Deposit) -> None:
        super().__init__(f"{protocol}-repay", position)
        self.protocol, self.collateral, self.gives = protocol, collateral, position.token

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
    """Of the collateral that a repayment has freed."""

    kind, spends, exact = _Withdraw, False, False

    def __init__(self, repaid: Repay) -> None:
        super().__init__(f"{repaid.protocol}-withdraw", repaid.collateral)
        self.gives = repaid.collateral.token

    def request(self, what: str) -> str:
        return f"Withdraw all the {self.token.symbol} that backed it."

    def proceeds(self, ledger: Ledger) -> int:
        return self.position.paid_out(ledger)
