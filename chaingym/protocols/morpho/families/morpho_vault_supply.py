"""Deposit USDC in a Morpho vault."""

from collections.abc import Iterator

from chaingym.authoring import STRANGER, Script, Variant, in_turn
from chaingym.authoring.judgement.props import pay
from chaingym.authoring.lending.goals import Supply
from chaingym.protocols.morpho.goals import OnMorphoVault
from chaingym.protocols.morpho.positions import STEAKHOUSE
from chaingym.protocols.morpho.vault import VAULT


class MorphoVaultSupply(OnMorphoVault, Supply):
    """The wallet's deposit in the vault must rise by the amount."""

    near_copy_of = "aave-supply"

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("a unit of the shares goes to a stranger", in_turn(self.solve, self._give_away))
        yield Variant("the shares are minted", self._by_minting, passes=True)

    def _give_away(self, agent: Script) -> None:
        pay(agent, VAULT, STRANGER, 1)

    def _by_minting(self, agent: Script) -> None:
        shares = agent.read(VAULT.address, "previewDeposit(uint256)(uint256)", self.amount)
        STEAKHOUSE.pay_in(agent, self.amount)
        agent.send(VAULT.address, "mint(uint256,address)", shares, agent.wallet)
