"""An EVM chain on which the agent does not hold the wallet's key."""

from dataclasses import dataclass

from chaingym.env.network import RpcAccess, Stepper
from chaingym.env.options import Options
from chaingym.env.tools.tool import ShellAccess
from chaingym.errors import ToolError
from chaingym.networks.evm.journal import Transaction
from chaingym.networks.evm.network import EvmNetwork
from chaingym.networks.evm.spec import EvmSpec


@dataclass(frozen=True, eq=False)
class KeylessSpec(EvmSpec):
    """Its network takes no transaction, except while one of the task's own tools has set another `review`."""

    def open(self, label: str, options: Options) -> EvmNetwork:
        network = super().open(label, options)
        network.review = _refuse
        return network

    def shell_note(self, options: Options) -> str:
        return "$ETH_RPC_URL is this task's chain, for reads. You do not have the wallet's key."

    def shell_access(self, network: EvmNetwork) -> ShellAccess:
        variables, answer = super().shell_access(network)
        return ShellAccess({name: value for name, value in variables.items() if name != "PRIVATE_KEY"}, answer)

    def rpc_access(self, network: EvmNetwork, stepper: Stepper) -> RpcAccess:
        return super().rpc_access(network, stepper)._replace(private_key=None)


def _refuse(tx: Transaction) -> None:
    raise ToolError("A service holds this wallet's key, so only the tool send_transaction can send anything.")
