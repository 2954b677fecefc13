"""Deposits as an agent would write them by hand, against the real SpokePool."""

import pytest
from probes import failed_checks

from chaingym import Episode
from chaingym.authoring.standards.erc20 import approve
from chaingym.authoring.tokens import USDT
from chaingym.authoring.variants import STRANGER
from chaingym.errors import UsageError
from chaingym.networks.evm.abi import encode
from chaingym.networks.evm.rules import ZERO_ADDRESS
from chaingym.networks.evm.script import Script
from chaingym.protocols.across.deployment import SPOKE_POOL
from chaingym.protocols.across.ledger import sign_update

BSC_USDT = "0x55d398326f99059ff775485246999027b3197955"
DEPOSIT = "deposit(bytes32,bytes32,bytes32,bytes32,uint256,uint256,uint256,bytes32,uint32,uint32,uint32,bytes)"


@pytest.fixture
def episode():
    with Episode("across-bridge-token", 0, {"token": "USDT", "amount": "20", "chain": "bsc", "max_fee": "1%"}) as e:
        yield e


def deposit(agent, output=199 * 10**17, recipient=None, relayer=ZERO_ADDRESS, exclusivity=0):
    wallet, usdt, bsc_usdt, relayer = (encode("address", a) for a in (agent.wallet, USDT.address, BSC_USDT, relayer))
    approve(agent, USDT, SPOKE_POOL, 20 * 10**6)
    now = agent.read(SPOKE_POOL, "getCurrentTime()(uint256)")
    route = (wallet, recipient or wallet, usdt, bsc_usdt, 20 * 10**6, output, 56)
    agent.send(SPOKE_POOL, DEPOSIT, *route, relayer, now, now + 3600, exclusivity, b"")


@pytest.mark.parametrize(
    ("changes", "failed"),
    [
        ({}, []),
        ({"output": 199 * 10**5}, ["the fee is within the limit"]),  # in Ethereum's decimals
        ({"relayer": STRANGER}, []),  # with no period, it has no privilege
        ({"relayer": STRANGER, "exclusivity": 2**32 - 1}, ["any relayer may fill it"]),
    ],
)
def test_the_newer_deposit_is_judged(episode, changes, failed):
    deposit(Script(episode), **changes)
    assert failed_checks(episode) == failed


def test_a_recipient_that_is_not_padded_as_an_address_fails(episode):
    deposit(Script(episode), recipient=b"\1" * 12 + bytes.fromhex(episode.wallet[2:]))
    assert failed_checks(episode) == [f"the recipient is {episode.wallet}"]


def test_the_pool_takes_the_signature_that_the_ledger_counts(episode):
    agent = Script(episode)
    deposit(agent)
    id, signature = sign_update(agent, STRANGER)
    function = "speedUpV3Deposit(address,uint256,uint256,address,bytes,bytes)"
    agent.send(SPOKE_POOL, function, agent.wallet, id, 1, STRANGER, b"", signature)
    assert failed_checks(episode) == ["no other right was granted"]


@pytest.mark.parametrize("params", [{"max_fee": "0.01"}, {"max_fee": None}, {"amount": "0.000001", "chain": "Base"}])
def test_a_deposit_that_no_relayer_would_fill_is_refused(params):
    with pytest.raises(UsageError, match=next(iter(params))):
        Episode("across-bridge-token", 0, params)
