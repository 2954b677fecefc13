"""Lido's quirks in the stand-ins, and what the ledger makes of them."""

import pytest
from probes import failed_checks

from chaingym import Episode
from chaingym.authoring.standards.erc20 import approve
from chaingym.authoring.tokens import balance_of
from chaingym.authoring.variants import FOREVER, STRANGER
from chaingym.env.script import ScriptError
from chaingym.errors import UsageError
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.protocols.lido import actions as lido
from chaingym.protocols.lido.deployment import STETH, WSTETH
from chaingym.protocols.lido.queue import PAST_REQUESTS, QUEUE

ETHER = 10**18
DOMAINS = {STETH: ("Liquid staked Ether 2.0", "2"), WSTETH: ("Wrapped liquid staked Ether 2.0", "1")}


def sign_permit(agent, token, spender, value):
    name, version = DOMAINS[token]
    domain = {"name": name, "version": version, "chainId": 1, "verifyingContract": token.address}
    fields = {"owner": "address", "spender": "address", "value": "uint256", "nonce": "uint256", "deadline": "uint256"}
    message = dict(zip(fields, (agent.wallet, spender, value, 0, FOREVER), strict=True))
    return agent.sign(domain, {"Permit": fields}, message)


def test_staking_loses_a_wei_or_two():
    with Episode("lido-stake", 0, {"amount": "2"}) as episode:
        episode.instance.solve(Script(episode))
        assert episode.params == {"amount": "2"} and failed_checks(episode) == []
        assert 2 * ETHER - balance_of(evm(episode).chain, STETH, evm(episode).key.address) in (1, 2)


@pytest.mark.parametrize("task", ["lido-stake", "lido-stake-wsteth", "lido-wrap", "lido-unwrap", "lido-withdraw"])
def test_the_smallest_and_largest_amounts_are_funded_and_others_refused(task):
    for amount in ("1e-15", "20000" if task == "lido-withdraw" else "100000"):
        with Episode(task, 1, {"amount": amount}) as episode, episode.branch() as idle:
            episode.instance.solve(Script(episode))
            assert (episode.grade().reward, idle.grade().reward) == (1, 0)
    for amount in ("1e-18", "100001"):
        with pytest.raises(UsageError, match="amount must be from"):
            Episode(task, 1, {"amount": amount})


def test_the_maximum_of_a_request_is_in_steth():
    with Episode("lido-withdraw", 0, {"token": "wstETH", "amount": "900"}) as episode:
        agent = Script(episode)
        approve(agent, WSTETH, QUEUE, 900 * ETHER)
        with pytest.raises(ScriptError, match="RequestAmountTooLarge"):
            agent.send(QUEUE, "requestWithdrawalsWstETH(uint256[],address)", [900 * ETHER], agent.wallet)
        episode.instance.solve(agent)
        assert failed_checks(episode) == []


@pytest.mark.parametrize(("token", "suffix"), [(STETH, ""), (WSTETH, "WstETH")])
def test_a_request_by_permit_passes_and_a_stray_permit_fails(token, suffix):
    with Episode("lido-withdraw", 0, {"token": token.symbol, "amount": "1"}) as episode, episode.branch() as stray:
        agent = Script(episode)
        signature = sign_permit(agent, token, QUEUE, ETHER)
        function = f"requestWithdrawals{suffix}WithPermit(uint256[],address,(uint256,uint256,uint8,bytes32,bytes32))"
        agent.send(
            QUEUE, function, [ETHER], agent.wallet, (ETHER, FOREVER, signature[64], signature[:32], signature[32:64])
        )
        assert failed_checks(episode) == []
        stray.instance.solve(Script(stray))
        sign_permit(Script(stray), token, STRANGER, 1)
        assert failed_checks(stray) == ["no other right was granted"]


def test_a_request_is_claimed_once_and_only_when_finalised():
    with Episode("lido-claim", 0, {"ready": 1, "waiting": 1}) as episode:
        agent = Script(episode)
        assert lido.claimable(agent) == [PAST_REQUESTS + 1]
        episode.instance.solve(agent)
        for offset, error in ((1, "RequestAlreadyClaimed"), (2, "RequestNotFoundOrNotFinalized")):
            with pytest.raises(ScriptError, match=error):
                agent.send(QUEUE, "claimWithdrawal(uint256)", PAST_REQUESTS + offset)


def test_shares_that_leave_are_seen():
    with Episode("lido-wrap", 0) as episode:
        agent = Script(episode)
        episode.instance.solve(agent)
        agent.send(STETH.address, "transferShares(address,uint256)", STRANGER, 2 * lido.ROUNDING)
        assert failed_checks(episode) == ["nothing else left the wallet"]
