"""How a task names Solana as the chain to be played on."""

from collections.abc import Sequence

from chaingym.env.network import NetworkSpec, RpcAccess, Stepper
from chaingym.env.options import Options
from chaingym.env.sandbox.interface import RPC_PORT, Mount, Toolchain
from chaingym.env.tools.tool import ShellAccess, Tool
from chaingym.networks.solana.addresses import derive_key
from chaingym.networks.solana.network import NAME, SolanaNetwork
from chaingym.networks.solana.tools import TOOLS
from chaingym.networks.stepping import SteppingEndpoint
from chaingym.toolchain.pypi import Wheels

WHEELS = Wheels("solana", "/opt/solana")
TOOLCHAIN = Toolchain((Mount(WHEELS.path, WHEELS.mounted_at),), env={"PYTHONPATH": WHEELS.mounted_at})


class SolanaSpec(NetworkSpec):
    """Solana, with its token, stake and other core programs. A task's workspace needs `TOOLCHAIN`."""

    name = NAME
    lacks = ("sign_typed_data",)
    shell_programs = "jq, and Python with solders and solana-py"

    def open(self, label: str, options: Options) -> SolanaNetwork:
        return SolanaNetwork(derive_key(f"wallet {label}"))

    def tools(self, options: Options) -> Sequence[Tool]:
        return TOOLS

    def shell_note(self, options: Options) -> str:
        return (
            "$SOLANA_RPC_URL is this task's chain, $PRIVATE_KEY your wallet's keypair in base58, and $OTHER_KEYS any "
            "others that you hold. solana-py's client is solana.rpc.async_api.AsyncClient."
        )

    def shell_access(self, network: SolanaNetwork) -> ShellAccess:
        from chaingym.networks.solana.rpc import Endpoint  # It is slow to import.

        variables = {
            "SOLANA_RPC_URL": f"http://127.0.0.1:{RPC_PORT}",
            "PRIVATE_KEY": str(network.key),
            "OTHER_KEYS": " ".join(map(str, network.other_keys)),
        }
        return ShellAccess(variables, Endpoint(network).answer)

    def rpc_access(self, network: SolanaNetwork, stepper: Stepper) -> RpcAccess:
        from chaingym.networks.solana.rpc import Endpoint  # It is slow to import.

        endpoint = SteppingEndpoint(Endpoint(network), ["sendTransaction"], stepper)
        return RpcAccess(endpoint.answer, str(network.key), "SOLANA_RPC_URL")


SOLANA = SolanaSpec()
