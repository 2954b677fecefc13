"""The contracts that tests deploy as an agent would."""

from functools import cache
from pathlib import Path

from eth_account import Account

from chaingym.authoring.artifacts import compiled
from chaingym.networks.evm.abi import checksum
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.rpc.signed import read_transaction
from chaingym.protocols.aave import positions as aave
from chaingym.protocols.aave.deployment import POOL


@cache
def init_code(name):
    return compiled("Probes.sol", "Guards.sol", root=Path(__file__).parent / "contracts")[name].init_code()


def deploy(episode, name):
    reply = episode.call("send_transaction", {"data": init_code(name).hex()})
    assert reply.ok, reply
    return evm(episode).receipts[-1].created[0]


def failed_checks(episode):
    return [check.name for check in episode.grade().checks if not check.passed]


def faults(episode):
    return " ".join(check.detail for check in episode.grade().checks if not check.passed)


def delegate(episode, target, ahead=1, data=b""):
    """Send an EIP-7702 authorisation. It takes effect if its nonce is one `ahead` of the transaction's."""
    account, nonce = Account.from_key(evm(episode).key.secret), evm(episode).chain.nonce(evm(episode).key.address)
    authorization = account.sign_authorization({"chainId": 1, "address": checksum(target), "nonce": nonce + ahead})
    tx = {"chainId": 1, "nonce": nonce, "to": episode.wallet, "gas": 10**6, "authorizationList": [authorization]}
    signed = account.sign_transaction(tx | {"data": data, "maxFeePerGas": 2 * 10**9, "maxPriorityFeePerGas": 0})
    evm(episode).send(read_transaction(bytes(signed.raw_transaction)))


def assert_aave_is_read_rightly(episode):
    """Compare what is read from Aave's storage with what its functions return, after each block of an episode."""
    wallet, whole = episode.wallet.lower(), evm(episode).chain
    for height in range(evm(episode).start, len(whole.blocks) + 1):
        chain = whole.at(height)
        assert aave.has_debt(chain, wallet) == (aave.account(chain, wallet).debt > 0)
        flags = chain.read(POOL, "getUserConfiguration(address)(uint256)", wallet)
        for token in aave.DEPOSITS:
            id = chain.read(POOL, f"getReserveData(address)({','.join(['uint256'] * 8)})", token.address)[-1]
            assert aave.is_collateral(chain, token.address, wallet) == bool(flags >> 2 * id & 2)
            for position in (aave.DEPOSITS[token], aave.DEBTS[token]):
                shares = chain.read(position.asset.address, "scaledBalanceOf(address)(uint256)", wallet)
                assert position.shares(chain, wallet) == shares
