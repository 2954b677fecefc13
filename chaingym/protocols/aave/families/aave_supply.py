"""Supply a token, or ETH, to Aave V3."""

from collections.abc import Iterator

from chaingym.authoring import ETH, NO_RIGHT, USDC, Script, Variant, wrapped
from chaingym.authoring.judgement.props import pay
from chaingym.authoring.lending.goals import Supply
from chaingym.authoring.lending.position import Deposit
from chaingym.authoring.variants import FOREVER, STRANGER, in_turn, sign_permit
from chaingym.protocols.aave.deployment import POOL
from chaingym.protocols.aave.goals import OnAave
from chaingym.protocols.aave.positions import DEPOSITS, through_gateway


def _enter_e_mode(agent: Script) -> None:
    agent.send(POOL, "setUserEMode(uint8)", 1)


class AaveSupply(OnAave[Deposit], Supply):
    """The wallet's deposit must rise by the amount."""

    rare_tools = ("sign_typed_data",)

    @property
    def position(self) -> Deposit:
        return DEPOSITS[wrapped(self.token)]

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("a unit of the deposit goes to a stranger", in_turn(self.solve, self._give_away))
        switch_off = DEPOSITS[wrapped(self.token)].switch_off
        for name, change in (("it is not left as collateral", switch_off), ("the e-mode is changed", _enter_e_mode)):
            yield Variant(name, in_turn(self.solve, change), fails_on=NO_RIGHT)
        if self.token == ETH:
            yield Variant("it goes through the gateway", self._by_gateway, passes=True)
        if self.token == USDC:
            yield Variant("it goes with a permit", self._by_permit, passes=True)

    def _give_away(self, agent: Script) -> None:
        pay(agent, self.position.asset, STRANGER, 1)

    def _by_gateway(self, agent: Script) -> None:
        through_gateway(agent, "depositETH(address,address,uint16)", agent.wallet, 0, value=self.amount)

    def _by_permit(self, agent: Script) -> None:
        signature = sign_permit(agent, POOL, self.amount)
        function = "supplyWithPermit(address,uint256,address,uint16,uint256,uint8,bytes32,bytes32)"
        permit = FOREVER, signature[64], signature[:32], signature[32:64]
        agent.send(POOL, function, USDC.address, self.amount, agent.wallet, 0, *permit)
