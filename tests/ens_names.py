"""Registers a name that clients can then resolve."""

from chaingym.networks.evm.abi import calldata
from chaingym.networks.evm.script import Script
from chaingym.protocols.ens.deployment import CONTROLLER, RESOLVER, namehash

_ORDER = "(string,address,uint256,bytes32,address,bytes[],bool,uint16)"


def register(episode):
    """outsider.eth then points at the wallet, and is its primary name."""
    agent = Script(episode)
    records = [calldata("setAddr(bytes32,address)", namehash("outsider.eth"), agent.wallet)]
    order = "outsider", agent.wallet, 365 * 86_400, b"\1" * 32, RESOLVER, records, True, 0
    agent.send(CONTROLLER, "commit(bytes32)", agent.read(CONTROLLER, f"makeCommitment{_ORDER}(bytes32)", *order))
    agent.use("wait", seconds=60)
    agent.send(CONTROLLER, f"register{_ORDER}", *order, value=10**16)
