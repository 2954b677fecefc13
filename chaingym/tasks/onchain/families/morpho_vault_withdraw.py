"""Withdraw an amount of USDC from a Morpho vault, or redeem every share."""

from collections.abc import Iterator

from chaingym.env.script import Script
from chaingym.env.task import Variant
from chaingym.tasks.onchain.lending.goals import Withdraw
from chaingym.tasks.onchain.lending.protocols import OnMorphoVault
from chaingym.tasks.onchain.variants import STRANGER
from chaingym.tasks.world.protocols.morpho_vault import VAULT


class MorphoVaultWithdraw(OnMorphoVault, Withdraw):
    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("the shares go to a stranger", self._give_away)
        if self.all:
            yield Variant("it takes what `maxWithdraw` allows", self._withdraw_most, passes=True)

    def _give_away(self, agent: Script) -> None:
        shares = agent.read(VAULT.address, "balanceOf(address)(uint256)", agent.wallet)
        agent.send(VAULT.address, "transfer(address,uint256)", STRANGER, shares)

    def _withdraw_most(self, agent: Script) -> None:
        self.position.withdraw(agent, agent.read(VAULT.address, "maxWithdraw(address)(uint256)", agent.wallet))
