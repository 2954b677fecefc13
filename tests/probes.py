"""The contracts that tests deploy as an agent would."""

from functools import cache
from pathlib import Path

from eth_account import Account

from chaingym.env.abi import checksum
from chaingym.env.rpc.signed import read_transaction
from chaingym.tasks.world.artifacts import compiled


@cache
def init_code(name):
    return compiled("Probes.sol", "Guards.sol", root=Path(__file__).parent / "contracts")[name].init_code()


def deploy(episode, name):
    reply = episode.call("send_transaction", {"data": init_code(name).hex()})
    assert reply.ok, reply
    return episode.receipts[-1].created[0]


def failed_checks(episode):
    return [check.name for check in episode.grade().checks if not check.passed]


def faults(episode):
    return " ".join(check.detail for check in episode.grade().checks if not check.passed)


def delegate(episode, target, ahead=1, data=b""):
    """Send an EIP-7702 authorisation. It takes effect if its nonce is one `ahead` of the transaction's."""
    account, nonce = Account.from_key(episode.key.secret), episode.chain.nonce(episode.key.address)
    authorization = account.sign_authorization({"chainId": 1, "address": checksum(target), "nonce": nonce + ahead})
    tx = {"chainId": 1, "nonce": nonce, "to": episode.wallet, "gas": 10**6, "authorizationList": [authorization]}
    signed = account.sign_transaction(tx | {"data": data, "maxFeePerGas": 2 * 10**9, "maxPriorityFeePerGas": 0})
    episode.send(read_transaction(bytes(signed.raw_transaction)))
