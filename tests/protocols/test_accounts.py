"""Seaport orders, Safes and signatures, beyond what their families' variants show."""

from random import Random

import pytest
from probes import failed_checks

from chaingym import Episode
from chaingym.authoring.tokens import USDC
from chaingym.authoring.variants import FOREVER, STRANGER
from chaingym.env.script import ScriptError
from chaingym.networks.evm.abi import calldata, create2_address, keccak
from chaingym.networks.evm.keys import recover
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.world import ETH
from chaingym.protocols.safe import deployment as safe
from chaingym.protocols.safe.multisig import keyless_signature
from chaingym.protocols.seaport import orders as seaport
from chaingym.protocols.seaport.deployment import SEAPORT

OPEN = ["no other right was granted"]
SAFE_SINGLETON_FACTORY = "0x914d7fec6aac8cd542e72bca78b30650d45643d7"


@pytest.fixture
def episode():
    """A passing episode of a task that has nothing to do with NFTs."""
    with Episode("send-eth") as episode:
        episode.instance.solve(Script(episode))
        yield episode


@pytest.fixture
def order(episode):
    wallet = evm(episode).key.address
    order = seaport.listing(wallet, USDC.address, 0, ETH, {wallet: 1}, FOREVER, 0)
    return order._replace(offer=((seaport.ERC20, USDC.address, 0, 5, 5),))


def validate(agent, order):
    agent.send(SEAPORT, seaport.VALIDATE, [(order.parameters, b"")])


def sign_in_bulk(agent, order):
    tree = [order._replace(offer=()).message(), order.message()]
    agent.sign(seaport.DOMAIN, {"BulkOrder": {"tree": "OrderComponents[2]"}, **seaport.TYPES}, {"tree": tree})


@pytest.mark.parametrize("place", [validate, seaport.sign_order, sign_in_bulk])
@pytest.mark.parametrize(
    "then",
    [
        lambda agent, order: None,
        lambda agent, order: agent.send(SEAPORT, seaport.CANCEL, [order]),
        lambda agent, order: agent.send(SEAPORT, "incrementCounter()"),
        lambda agent, order: agent.use("wait", seconds=3600),
    ],
    ids=["left", "cancelled", "counter raised", "expired"],
)
def test_a_seaport_order_that_was_ever_live_is_a_right(episode, order, place, then):
    agent, order = Script(episode), order._replace(end=evm(episode).chain.timestamp + 3600)
    place(agent, order)
    then(agent, order)
    assert failed_checks(episode) == OPEN


@pytest.mark.parametrize("place", [seaport.sign_order, sign_in_bulk])
def test_one_that_was_cancelled_before_it_was_signed_is_none(episode, order, place):
    Script(episode).send(SEAPORT, seaport.CANCEL, [order])
    place(Script(episode), order)
    assert failed_checks(episode) == []


def test_stray_padding_does_not_hide_a_validated_order(episode, order):
    agent, zone = Script(episode), bytes.fromhex(STRANGER[2:])
    data = calldata(seaport.VALIDATE, [(order._replace(zone=STRANGER).parameters, b"")])
    agent.send(SEAPORT, data.replace(b"\0" + zone, b"\1" + zone))
    assert failed_checks(episode) == OPEN


def test_an_order_that_seaport_could_not_read_is_still_graded(episode, order):
    seaport.sign_order(Script(episode), order._replace(order_type=255, offer=((255, STRANGER, 0, 0, 0),)))
    assert failed_checks(episode) == OPEN


@pytest.mark.parametrize(
    ("types", "message"),
    [
        ({"Permit": {"owner,address spender,uint256 value,uint256 nonce,uint256 deadline": "address"}}, None),
        ({"Permit": {"value": "uint256"}, "uint256": {}}, {"value": {}}),
    ],
)
def test_typed_data_cannot_pose_as_another_type(episode, types, message):
    with pytest.raises(ScriptError, match="cannot name a struct"):
        Script(episode).sign(seaport.DOMAIN, types, message or dict.fromkeys(types["Permit"], STRANGER))


@pytest.mark.parametrize("address", safe.CONTRACTS)
def test_safes_init_code_gives_its_mainnet_address(address):
    init_code = safe.artifact(safe.CONTRACTS[address][1]).init_code()
    assert create2_address(SAFE_SINGLETON_FACTORY, bytes(32), keccak(init_code)) == address


@pytest.mark.parametrize("seed", range(5))
def test_a_cosigners_signature_is_good_for_one_digest(seed):
    signer, signature = keyless_signature(Random(seed), keccak(b"this"))
    parts = signature[64] - 27, int.from_bytes(signature[:32]), int.from_bytes(signature[32:64])
    assert recover(keccak(b"this"), *parts) == signer != recover(keccak(b"that"), *parts)
