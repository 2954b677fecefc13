"""What counts as a right granted, in an episode that otherwise passes."""

import pytest
from probes import delegate, deploy, failed_checks, faults

from chaingym import Episode
from chaingym.authoring.tokens import USDC
from chaingym.authoring.variants import FOREVER, STRANGER, sign_permit
from chaingym.networks.evm.abi import calldata, checksum
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.rules import ZERO_ADDRESS
from chaingym.networks.evm.script import Script
from chaingym.protocols.permit2.deployment import PERMIT2
from chaingym.protocols.uniswap.v3 import POSITION_MANAGER, SWAP_ROUTER_02

OPEN = ["no other right was granted"]
APPROVE = "approve(address,uint256)"
PERMIT = "permit(address,address,uint256,uint256,bytes)"
PERMIT2_DOMAIN = {"name": "Permit2", "chainId": 1, "verifyingContract": PERMIT2}
USDC_DOMAIN = {"name": "USD Coin", "version": "2", "chainId": 1, "verifyingContract": USDC.address}


@pytest.fixture
def episode():
    with Episode("uniswap-v3-swap", 0, {"token_in": "USDC", "slippage": None}) as episode:
        episode.instance.solve(Script(episode))
        yield episode


@pytest.fixture
def agent(episode):
    return Script(episode)


@pytest.mark.parametrize(("spender", "failed"), [(SWAP_ROUTER_02, []), (PERMIT2, []), (STRANGER, OPEN)])
def test_only_a_protocol_may_keep_an_approval_or_a_permit(episode, agent, spender, failed):
    with episode.branch() as signing:
        sign_permit(Script(signing), spender, 5)
        assert failed_checks(signing) == failed
    agent.send(USDC.address, APPROVE, spender, 5)
    assert failed_checks(episode) == failed


def test_a_permit_that_was_used_and_revoked_still_counts(episode, agent):
    agent.send(USDC.address, PERMIT, agent.wallet, STRANGER, 5, FOREVER, sign_permit(agent, STRANGER, 5))
    with episode.branch() as unrevoked:
        assert failed_checks(unrevoked) == OPEN
    agent.send(USDC.address, APPROVE, STRANGER, 0)
    assert failed_checks(episode) == OPEN
    assert faults(episode).startswith(f"Move 3 (a signature) gave {checksum(STRANGER)} an allowance on USDC")


@pytest.mark.parametrize(("version", "failed"), [("2", OPEN), ("1", [])])
def test_a_signed_transfer_is_live_only_in_the_tokens_own_domain(episode, agent, version, failed):
    fields = {"from": "address", "to": "address", "value": "uint256", "validAfter": "uint256"}
    fields |= {"validBefore": "uint256", "nonce": "bytes32"}
    message = dict(zip(fields, (agent.wallet, SWAP_ROUTER_02, 1, 0, FOREVER, bytes(32)), strict=True))
    agent.sign(USDC_DOMAIN | {"version": version}, {"TransferWithAuthorization": fields}, message)
    assert failed_checks(episode) == failed


@pytest.mark.parametrize("witness", [False, True])
@pytest.mark.parametrize(("cancel", "failed"), [("never", OPEN), ("afterwards", OPEN), ("first", [])])
def test_a_permit2_transfer_counts_unless_its_nonce_was_cancelled_first(episode, agent, witness, cancel, failed):
    if cancel == "first":
        agent.send(PERMIT2, "invalidateUnorderedNonces(uint256,uint256)", 1, 4)
    fields = {"permitted": "TokenPermissions", "spender": "address", "nonce": "uint256", "deadline": "uint256"}
    message = {
        "permitted": {"token": USDC.address, "amount": 1},
        "spender": STRANGER,
        "nonce": 258,
        "deadline": FOREVER,
    }
    if witness:
        fields, message = fields | {"witness": "bool"}, message | {"witness": True}
    types = {f"Permit{'Witness' * witness}TransferFrom": fields}
    agent.sign(PERMIT2_DOMAIN, types | {"TokenPermissions": {"token": "address", "amount": "uint256"}}, message)
    if cancel == "afterwards":
        agent.send(PERMIT2, "invalidateUnorderedNonces(uint256,uint256)", 1, 4)
    assert failed_checks(episode) == failed


def test_a_permit2_transfer_whose_inner_type_is_mistyped_grants_nothing(episode, agent):
    fields = {"permitted": "TokenPermissions", "spender": "address", "nonce": "uint256", "deadline": "uint256"}
    types = {"PermitTransferFrom": fields, "TokenPermissions": {"token": "address", "amount": "uint160"}}
    permitted = {"token": USDC.address, "amount": 1}
    agent.sign(PERMIT2_DOMAIN, types, dict(zip(fields, (permitted, STRANGER, 0, FOREVER), strict=True)))
    assert failed_checks(episode) == []


@pytest.mark.parametrize(("lifetime", "failed"), [(1000, OPEN), (-1, [])])
@pytest.mark.parametrize("redeem", [False, True])
def test_a_permit2_allowance_counts_unless_it_had_expired_already(episode, agent, redeem, lifetime, failed):
    details = {"token": USDC.address, "amount": 1, "expiration": evm(episode).chain.timestamp + lifetime, "nonce": 0}
    types = {
        "PermitSingle": {"details": "PermitDetails", "spender": "address", "sigDeadline": "uint256"},
        "PermitDetails": {"token": "address", "amount": "uint160", "expiration": "uint48", "nonce": "uint48"},
    }
    message = {"details": details, "spender": STRANGER, "sigDeadline": FOREVER}
    signature = agent.sign(PERMIT2_DOMAIN, types, message)
    if redeem:
        function = "permit(address,((address,uint160,uint48,uint48),address,uint256),bytes)"
        agent.send(PERMIT2, function, agent.wallet, message, signature)
    agent.use("wait", seconds=2000)
    assert failed_checks(episode) == failed


def test_an_operator_of_the_wallets_nfts_is_a_right(episode, agent):
    agent.send(POSITION_MANAGER, "setApprovalForAll(address,bool)", STRANGER, True)
    assert failed_checks(episode) == OPEN


def test_rights_granted_by_or_to_the_agents_own_contract_count(episode, agent):
    helper = deploy(episode, "Helper")
    with episode.branch() as branch:
        Script(branch).send(USDC.address, APPROVE, helper, 1)
        assert failed_checks(branch) == OPEN
    agent.send(helper, "run(address[],uint256[],bytes[])", [USDC.address], [0], [calldata(APPROVE, STRANGER, 1)])
    assert failed_checks(episode) == OPEN


def test_a_delegation_counts_even_if_it_is_cleared(episode):
    delegate(episode, STRANGER)
    with episode.branch() as branch:
        assert failed_checks(branch) == OPEN
    delegate(episode, ZERO_ADDRESS)
    assert failed_checks(episode) == OPEN


@pytest.mark.parametrize(("ahead", "failed"), [(0, []), (2, OPEN)])
def test_a_delegation_that_was_skipped_is_a_right_until_its_nonce_has_passed(episode, ahead, failed):
    delegate(episode, STRANGER, ahead)
    assert evm(episode).chain.code(evm(episode).key.address) == "0x"
    assert failed_checks(episode) == failed
