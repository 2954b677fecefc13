"""Withdraw an amount of USDC from a Morpho vault, or redeem every share."""

from collections.abc import Iterator

from chaingym.authoring import STRANGER, Script, Variant
from chaingym.authoring.judgement.props import pay
from chaingym.authoring.lending.goals import Withdraw
from chaingym.protocols.morpho.goals import OnMorphoVault
from chaingym.protocols.morpho.vault import VAULT


class MorphoVaultWithdraw(OnMorphoVault, Withdraw):
    """The wallet's deposit in the vault must fall by the amount, or be gone."""

    near_copy_of = "aave-withdraw"

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("the shares go to a stranger", self._give_away)
        if self.all:
            yield Variant("it takes what `maxWithdraw` allows", self._withdraw_most, passes=True)

    def _give_away(self, agent: Script) -> None:
        shares = agent.read(VAULT.address, "balanceOf(address)(uint256)", agent.wallet)
        pay(agent, VAULT, STRANGER, shares)

    def _withdraw_most(self, agent: Script) -> None:
        self.position.withdraw(agent, agent.read(VAULT.address, "maxWithdraw(address)(uint256)", agent.wallet))
