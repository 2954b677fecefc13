"""Repay part of a debt on Aave V3, or all of it with its interest."""

from collections.abc import Iterator

from chaingym.authoring import Script, Variant, wrapped
from chaingym.authoring.lending.goals import Repay
from chaingym.authoring.lending.position import Debt
from chaingym.protocols.aave.deployment import POOL, VARIABLE
from chaingym.protocols.aave.goals import OnAave
from chaingym.protocols.aave.positions import DEBTS, DEPOSITS


class AaveRepay(OnAave[Debt], Repay):
    """The wallet's debt must fall by the amount, or be gone."""

    @property
    def position(self) -> Debt:
        return DEBTS[wrapped(self.token)]

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        if not self.all:
            yield Variant("it is repaid with aTokens", self._with_a_tokens, passes=True)

    def _with_a_tokens(self, agent: Script) -> None:
        token = self.position.token
        DEPOSITS[token].supply(agent, self.amount)
        agent.use("wait", seconds=86_400)  # so that interest makes up for what a newer Aave rounds off the deposit
        agent.send(POOL, "repayWithATokens(address,uint256,uint256)", token.address, self.amount, VARIABLE)
