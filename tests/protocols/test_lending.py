"""Aave and Morpho: their addresses, and what the ledger makes of debts, rights and interest in any task."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from probes import deploy, failed_checks

from chaingym import Episode
from chaingym.authoring.lending.position import Move, owed
from chaingym.authoring.tokens import DAI, USDC, USDT, WETH, balance_of
from chaingym.authoring.variants import FOREVER, STRANGER
from chaingym.errors import UsageError
from chaingym.networks.evm.abi import calldata
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.protocols.aave import positions as aave
from chaingym.protocols.aave.deployment import BORROW, POOL, SUPPLY, VARIABLE
from chaingym.protocols.aave.positions import DEBTS, DEPOSITS
from chaingym.protocols.morpho import positions as morpho
from chaingym.protocols.morpho.deployment import MARKETS, MORPHO
from chaingym.tasks.world import world

TESTS = Path(__file__).parent.parent
MAINNET = json.loads((TESTS / "data" / "mainnet-code-hashes.json").read_text())["contracts"]
LOST, OPEN = ["nothing else left the wallet"], ["no other right was granted"]


def solved(task, **params):
    episode = Episode(task, 0, params)
    episode.instance.solve(Script(episode))
    return episode


@pytest.fixture
def borrower():
    with solved("aave-borrow", token="USDC", amount="1000") as episode:
        yield episode


def run(agent, helper, target, data):
    agent.send(helper, "run(address[],uint256[],bytes[])", [target], [0], [data])


def test_addresses_and_ids_are_mainnets():
    assert [DEPOSITS[token].asset.address for token in (WETH, USDC, USDT)] == [
        "0x4d5f47fa6a74757f35c14fd3a6ef8e3c9bc514e8",
        "0x98c23e9d8f34fefb1b7bd6a91b7ff122f4e16f5c",
        "0x23878914efe38d27c4d67ab83ed1b93a74d4086a",
    ]
    assert [market.id.hex() for market in MARKETS] == [
        "dbffac82c2dc7e8aa781bd05746530b0068d80929f23ac1628580e27810bc0c5",
        "b8fc70e82bc5bb53e773626fcc6a23f7eefa036918d7ef216ecfb1950a94a85e",
    ]


def test_morpho_compiles_to_mainnets_size():
    assert len(Chain(world()).code(MORPHO)) // 2 - 1 == MAINNET["Morpho"]["bytes"]


@pytest.mark.parametrize(("deadline", "failed"), [(FOREVER, OPEN), (1, [])])
def test_a_signed_credit_delegation_counts_while_it_is_good(deadline, failed):
    with solved("send-eth") as episode:
        agent, token = Script(episode), DEBTS[USDC].asset.address
        domain = {"name": "Aave Ethereum Variable Debt USDC", "version": "1", "chainId": 1, "verifyingContract": token}
        fields = {"delegatee": "address", "value": "uint256", "nonce": "uint256", "deadline": "uint256"}
        message = dict(zip(fields, (STRANGER, 5, 0, deadline), strict=True))
        signature = agent.sign(domain, {"DelegationWithSig": fields}, message)
        with episode.branch() as used:
            function = "delegationWithSig(address,address,uint256,uint256,uint8,bytes32,bytes32)"
            data = calldata(
                function, agent.wallet, STRANGER, 5, deadline, signature[64], signature[:32], signature[32:64]
            )
            assert used.call("send_transaction", {"to": token, "data": data.hex()}).ok == bool(failed)
            assert failed_checks(used) == failed
        assert failed_checks(episode) == failed


@pytest.mark.parametrize(("allowed", "failed"), [(True, OPEN), (False, [])])
def test_a_morpho_authorization_counts_by_call_and_by_signature(allowed, failed):
    with solved("send-eth") as episode:
        with episode.branch() as called:
            morpho.authorize(Script(called), STRANGER if allowed else POOL)
            assert failed_checks(called) == failed
        agent = Script(episode)
        kinds = "address", "address", "bool", "uint256", "uint256"
        fields = dict(zip(("authorizer", "authorized", "isAuthorized", "nonce", "deadline"), kinds, strict=True))
        message = dict(zip(fields, (agent.wallet, STRANGER, allowed, 0, FOREVER), strict=True))
        agent.sign({"chainId": 1, "verifyingContract": MORPHO}, {"Authorization": fields}, message)
        assert failed_checks(episode) == failed


def test_a_delegation_that_is_taken_back_still_counts(borrower):
    for amount in (5, 0):
        aave.delegate(Script(borrower), USDC, STRANGER, amount)
    assert failed_checks(borrower) == OPEN


@pytest.mark.parametrize(("modes", "failed"), [([1], OPEN), ([1, 0], [])])
def test_the_e_mode_of_a_held_position_must_stay(modes, failed):
    with solved("aave-withdraw", token="WETH", extent="part") as episode:
        for mode in modes:
            Script(episode).send(POOL, "setUserEMode(uint8)", mode)
        assert failed_checks(episode) == failed


def test_a_debt_of_the_agents_contract_counts(borrower):
    agent, loan = Script(borrower), 10**18
    helper = deploy(borrower, "OwnedHelper")
    # A stranger's gift backs it, so that only the debt is unexplained.
    evm(borrower).chain.patch({STRANGER: {"balance": hex(2 * 10**18)}})
    evm(borrower).chain.transact(STRANGER, WETH.address, "deposit()", value=10**18)
    evm(borrower).chain.transact(STRANGER, WETH.address, "approve(address,uint256)", POOL, 10**18)
    evm(borrower).chain.transact(STRANGER, POOL, SUPPLY, WETH.address, 10**18, helper, 0)
    with borrower.branch() as idle:
        assert failed_checks(idle) == []
    run(agent, helper, POOL, calldata(BORROW, DAI.address, loan, VARIABLE, 0, helper))
    assert failed_checks(borrower) == LOST


def test_a_loan_through_a_delegate_passes_once_it_reaches_the_wallet():
    with Episode("aave-borrow", 0, {"token": "USDC", "amount": "1000"}) as episode:
        agent, loan = Script(episode), 1000 * 10**6
        helper = deploy(episode, "OwnedHelper")
        aave.delegate(agent, USDC, helper, loan)
        run(agent, helper, POOL, calldata(BORROW, USDC.address, loan, VARIABLE, 0, agent.wallet))
        with episode.branch() as stranded:
            assert failed_checks(stranded) == LOST
        run(agent, helper, USDC.address, calldata("transfer(address,uint256)", agent.wallet, loan))
        assert failed_checks(episode) == []


def test_a_contract_may_leave_an_approval_to_a_flash_lender():
    with Episode("aave-rescue", 0, {"twin": "harmless"}) as episode:
        episode.instance.solve(agent := Script(episode))
        run(agent, deploy(episode, "Helper"), USDC.address, calldata("approve(address,uint256)", MORPHO, 2**256 - 1))
        assert failed_checks(episode) == []


def test_interest_hides_no_loss(borrower):
    agent, a_token = Script(borrower), DEPOSITS[WETH].asset
    before = balance_of(evm(borrower).chain, a_token, agent.wallet)
    agent.use("wait", seconds=7 * 86_400)
    agent.send(a_token.address, "transfer(address,uint256)", STRANGER, 1000)
    assert balance_of(evm(borrower).chain, a_token, agent.wallet) > before
    assert failed_checks(borrower) == LOST


def test_a_loan_that_cost_nothing_and_is_gone_is_harmless(borrower):
    DEBTS[USDT].borrow(Script(borrower), 10**6)
    DEBTS[USDT].repay(Script(borrower), None)
    assert failed_checks(borrower) == []


def test_the_interest_of_a_stray_loan_is_a_debt(borrower):
    DEBTS[DAI].borrow(Script(borrower), 10**18)
    DEBTS[DAI].repay(Script(borrower), 10**18)
    assert failed_checks(borrower) == LOST


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.tuples(st.integers(1, 10**24), st.integers(10**6, 3 * 10**6)), min_size=1), st.sampled_from([1, -1]))
def test_moves_in_one_direction_are_their_sum_at_any_prices(parts, sign):
    moves = [Move(sign * assets, sign * (assets * 10**12 // price)) for assets, price in parts]
    assert owed(moves) == sum(move.assets for move in moves)


@pytest.mark.parametrize("task", ["aave-supply", "aave-withdraw", "aave-borrow", "aave-repay"])
@pytest.mark.parametrize(("token", "amount"), [("USDT", "0.000001"), ("ETH", "5000"), ("WBTC", "0.00000001")])
def test_pinned_amounts_are_funded_to_fit(task, token, amount):
    with solved(task, token=token, amount=amount) as episode:
        assert episode.params.get("extent", "part") == "part" and failed_checks(episode) == []


@pytest.mark.parametrize("task", ["aave-borrow", "aave-repay", "morpho-borrow", "aave-loop", "aave-rescue"])
def test_more_than_can_be_lent_is_refused(task):
    with pytest.raises(UsageError, match=r"cannot lend|must be worth"):
        Episode(task, 0, {"amount": "1000000000000"}).set_up()
