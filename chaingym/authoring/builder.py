"""What a protocol's `deploy` works with."""

from chaingym.authoring.tokens import Erc20, deal
from chaingym.networks.evm.abi import mapping_slot
from chaingym.networks.evm.abi.scalars import MAX_UINT256
from chaingym.networks.evm.builder import StateBuilder
from chaingym.networks.evm.transfers import WRAPPED_ETHER
from chaingym.networks.evm.world import Token


class Builder(StateBuilder):
    """Deploys, calls and funds contracts in the world's base block, where gas is free."""

    def fund(self, token: Token, holder: str, raw: int, *, approve: str | None = None) -> None:
        """Add to a balance of ETH or an `Erc20`, and to its supply. `approve` may then spend all of the holder's."""
        if not isinstance(token, Erc20):
            self.add_ether(holder, raw)
            return
        self.patch(deal(token, holder, self.storage(token.address, mapping_slot(token.balance_slot, holder)) + raw))
        if token.address in WRAPPED_ETHER:
            self.add_ether(token.address, raw)
        elif token.supply_slot is not None:
            self.set_storage(token.address, token.supply_slot, self.storage(token.address, token.supply_slot) + raw)
        if approve:
            for allowance in (0, MAX_UINT256) if token.revocable else (MAX_UINT256,):  # through zero, for USDT
                self.send(token.address, "approve(address,uint256)", approve, allowance, sender=holder)
