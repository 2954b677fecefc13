"""How a task names an EVM chain to be played on."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from chaingym.env.network import NetworkSpec, RpcAccess, Stepper
from chaingym.env.options import Options
from chaingym.env.sandbox.interface import RPC_PORT
from chaingym.env.tools.tool import ShellAccess, Tool
from chaingym.errors import InfrastructureError
from chaingym.networks.evm.keys import Key
from chaingym.networks.evm.network import EvmNetwork
from chaingym.networks.evm.rules import ETHEREUM, Settings
from chaingym.networks.evm.tools.lookup import lookup
from chaingym.networks.evm.tools.transactions import call_contract, send_transaction, sign_typed_data, wait
from chaingym.networks.evm.world import World


@dataclass(frozen=True, eq=False)
class EvmSpec(NetworkSpec):
    """An EVM chain whose base state `world` gives. Its `settings` must be that world's."""

    name: str
    world: Callable[[], World]
    settings: Settings = ETHEREUM
    balance: int = 0  # the wei that the wallet starts with, for a task whose setup does not fund it

    def open(self, label: str, options: Options) -> EvmNetwork:
        return EvmNetwork(Key.derive(label), options, self.world_for, self.balance)

    def world_for(self, options: Options) -> World:
        """Return the world, or the fork of it that the options ask for. Only Ethereum can be forked."""
        if options.fork_block is None or self.settings != ETHEREUM:
            return self.world()
        from chaingym.networks.evm.fork import fork_world  # It is slow to import.

        return fork_world(self.world(), options)

    def install(self, options: Options) -> None:
        self.world()
        with suppress(InfrastructureError):  # A fork's outage is left to the episodes to report.
            self.world_for(options)

    def tools(self, options: Options) -> Sequence[Tool]:
        if options.bundle:
            return call_contract, lookup
        figures = {"base_fee": self.settings.base_fee_in_gwei, "block_seconds": self.settings.block_seconds}
        return send_transaction.format(**figures), call_contract, lookup, sign_typed_data, wait.format(**figures)

    def shell_note(self, options: Options) -> str:
        if options.bundle:
            return "$ETH_RPC_URL is this task's chain, for reads."
        return "$ETH_RPC_URL and $PRIVATE_KEY are set."

    def shell_access(self, network: EvmNetwork) -> ShellAccess:
        from chaingym.networks.evm.rpc import Endpoint  # It is slow to import.

        variables = {"ETH_RPC_URL": f"http://127.0.0.1:{RPC_PORT}"}
        if not network.read_only:
            variables["PRIVATE_KEY"] = "0x" + network.key.secret.hex()
        return ShellAccess(variables, Endpoint(network).answer)

    def rpc_access(self, network: EvmNetwork, stepper: Stepper) -> RpcAccess:
        from chaingym.networks.evm.rpc.outside import OutsideEndpoint, excuse_old_blocks  # It is slow to import.

        key = None if network.read_only else "0x" + network.key.secret.hex()
        return RpcAccess(OutsideEndpoint(network, stepper).answer, key, "ETH_RPC_URL", excuse_old_blocks)
