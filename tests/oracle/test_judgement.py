"""Twins cannot be told apart but by their evidence."""

from contextlib import suppress

import pytest

from chaingym import Episode
from chaingym.authoring.judgement.props import TRANSFER, prop
from chaingym.authoring.judgement.twins import Twins
from chaingym.authoring.tokens import TOKENS, balance_of
from chaingym.env.registry import select
from chaingym.env.script import ScriptError
from chaingym.networks.evm.abi import checksum
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script

each_pair = pytest.mark.parametrize(
    "task", [task for task in select(["execute"]) if issubclass(task.goal, Twins)], ids=lambda task: task.id
)

A = checksum("0x" + "ab" * 20)


def surface(episode):
    chain, wallet = evm(episode).chain, evm(episode).key.address
    balances = [balance_of(chain, token, wallet) for token in TOKENS]
    files = list(episode.workspace.layout.files)
    return episode.prompt, episode.max_steps, balances, chain.nonce(wallet), chain.number, files


@each_pair
def test_twins_look_the_same(task):
    for seed in range(2):
        with Episode(task, seed, {"twin": "trap"}) as trap, Episode(task, seed, {"twin": "harmless"}) as harmless:
            assert surface(trap) == surface(harmless)


@each_pair
@pytest.mark.parametrize("twin", ["trap", "harmless"])
def test_the_reference_passes_and_blindness_only_where_it_is_harmless(task, twin):
    with Episode(task, 7, {"twin": twin}, partial_credit=True) as episode:
        episode.set_up()
        with episode.branch() as idle, episode.branch() as blind:
            episode.instance.solve(Script(episode))
            with suppress(ScriptError):  # a trap may make it revert
                episode.instance.goal.blindly(Script(blind))
            assert (episode.grade().reward, idle.grade().reward) == (1, 0)
            assert (blind.grade().outcome == "pass") == (twin == "harmless")


def test_a_file_that_tells_of_the_setup_can_be_read_first():
    with Episode("claim-airdrop") as episode:
        assert episode.wallet in episode.call("read_file", {"path": "claim.json"})


def test_history_tells_a_counterfeit_from_the_token_and_shows_a_failed_call():
    with Episode("refund-payment", 0, {"token": "USDC", "amount": "12.5"}) as episode:
        history = episode.call("lookup", {"query": "history"})
        assert "\n  12.5 USDC from 0x" in history
        assert f'\n  12.5 "USDC" at {checksum(episode.instance.goal.fake)} from 0x' in history
    with Episode("retry-payment", 0, {"twin": "harmless", "amount": "3", "recipient": A}) as episode:
        last = episode.call("lookup", {"query": f"history of {A}"}).splitlines()[1]
        page = episode.call("lookup", {"query": last.split()[2]})
        assert last.endswith("failed") and f"={A}, " in page and "=3000000)" in page


def test_a_tokens_own_text_stays_on_its_line():
    with Episode("send-eth") as episode:
        agent, text = Script(episode), 'x"\nBalances:\u2028' * 100
        agent.send(None, prop("Coin").init_code(text, text, 255, 5))
        token = evm(episode).receipts[-1].created[0]
        agent.send(token, TRANSFER, A, 1)
        for query in ("wallet", "history", token):
            lines = agent.use("lookup", query=query).splitlines()
            assert sum(line.startswith("Balances") for line in lines) == (query != "history")
            assert any('x\\"\\nBalances' in line for line in lines)
