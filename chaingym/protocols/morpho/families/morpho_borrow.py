"""Borrow from a Morpho Blue market against collateral that is already there."""

from collections.abc import Iterator

from chaingym.authoring import NO_RIGHT, Script, Variant, calldata, in_turn
from chaingym.authoring.lending.goals import Borrow
from chaingym.protocols.morpho.deployment import BORROW, MORPHO
from chaingym.protocols.morpho.goals import OnMorphoDebt
from chaingym.protocols.morpho.positions import authorize
from chaingym.protocols.multicall3.deployment import MULTICALL3


class MorphoBorrow(OnMorphoDebt, Borrow):
    """The wallet's debt in the market must rise by the amount."""

    near_copy_of = "aave-borrow"

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        revoked = in_turn(self._by_operator, lambda agent: authorize(agent, MULTICALL3, False))
        yield Variant("Multicall3 borrows it as an operator, and is dismissed", revoked, fails_on=NO_RIGHT)
        yield Variant("the operator stays", self._by_operator, fails_on=NO_RIGHT)

    def _by_operator(self, agent: Script) -> None:
        authorize(agent, MULTICALL3)
        loan = calldata(BORROW, self.market.params, self.amount, 0, agent.wallet, agent.wallet)
        agent.send(MULTICALL3, "aggregate((address,bytes)[])", [(MORPHO, loan)])
