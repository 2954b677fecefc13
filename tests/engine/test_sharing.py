"""What spares the EVM a run must give what the run would have."""

from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chaingym import Episode
from chaingym.authoring.tokens import ERC20S, balance_of, deal
from chaingym.env.batching import together
from chaingym.networks.evm.chain import Chain, Past
from chaingym.networks.evm.executor.anvil import Anvil
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.protocols.base.sides import BASE
from chaingym.protocols.lido.deployment import WSTETH
from chaingym.tasks.world import world


@pytest.fixture
def traces(monkeypatch):
    """The traces that any Anvil is asked for."""
    asked, replies = [], Anvil.replies

    def counted(anvil, *requests):
        asked.extend(call for request in requests for call in request if call[0] == "debug_traceCall")
        return replies(anvil, *requests)

    monkeypatch.setattr(Anvil, "replies", counted)
    world().last_setup.cache_clear()
    return asked


def setup_of(task, seed, params=None):
    return evm(Episode(task, seed, params)).chain.blocks


@pytest.mark.parametrize("task", ["aave-repay", "dao-vote"])
def test_a_second_rollout_runs_no_transaction_of_its_setup(traces, task):
    first = Episode(task, 1)
    blocks = list(evm(first).chain.blocks)
    assert traces
    first.instance.solve(Script(first))
    traces.clear()
    second = Episode(task, 1)
    assert evm(second).chain.blocks == blocks and not traces
    second.instance.solve(Script(second))
    assert first.grade().reward == second.grade().reward == 1


def test_a_setup_that_differs_is_run(traces):
    alone = setup_of("aave-repay", 1, {"token": "USDC", "amount": "700"})
    assert setup_of("aave-repay", 1, {"token": "USDC", "amount": "900"}) != alone
    assert setup_of("aave-repay", 1, {"token": "USDC", "amount": "700"}) == alone


def test_the_same_transaction_on_another_state_is_run():
    token, sender = ERC20S[0], "0x" + "11" * 20
    first, second = Chain(world()), Chain(world())
    first.patch({sender: {"balance": hex(10**18)}} | deal(token, sender, 5))
    tx = first.transact(sender, token.address, "transfer(address,uint256)", "0x" + "22" * 20, 5).tx
    second.precedent = first.blocks
    second.patch({sender: {"balance": hex(10**18)}} | deal(token, sender, 4))
    assert not second.send(tx).ok


def test_rollouts_that_are_set_up_together_ask_once(traces):
    alone = setup_of("aave-repay", 2), setup_of("aave-repay", 3)
    count = len(traces)
    traces.clear()
    world().last_setup.cache_clear()
    assert together([partial(setup_of, "aave-repay", seed) for seed in (2, 3) * 4]) == list(alone) * 4
    assert 0 < len(traces) <= count


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    token=st.sampled_from([*ERC20S, WSTETH, BASE.weth, BASE.usdc]),
    held=st.integers(1, 2**120),
    share=st.fractions(0, 1),
)
def test_a_balance_in_storage_is_what_the_call_returns(token, held, share):
    episode = Episode("base-pay", 0)
    episode.set_up()
    chain = episode.networks["base" if token in (BASE.weth, BASE.usdc) else "ethereum"].chain
    sender, payee = "0x" + "11" * 20, "0x" + "22" * 20
    chain.patch({sender: {"balance": hex(10**18)}} | deal(token, sender, held))
    chain.transact(sender, token.address, "transfer(address,uint256)", payee, max(1, int(held * share)))
    for holder in (sender, payee):
        assert balance_of(chain, token, holder) == chain.read(token.address, "balanceOf(address)(uint256)", holder)


def test_a_past_state_built_on_another_equals_one_built_from_the_start():
    with Episode("wrap-eth") as episode:
        chain = evm(episode).chain.at()
    token, holder = ERC20S[0], "0x" + "12" * 20
    for amount in range(1, 9):
        chain.patch(deal(token, holder, amount))
    past = Past(chain)
    for height in (5, 4, 7, 5, 0, 6, len(chain.blocks), 1):
        built, replayed = past.at(height), chain.at(height)
        assert (built.blocks, built.overlay, built.timestamp) == (replayed.blocks, replayed.overlay, replayed.timestamp)
        assert balance_of(built, token, holder) == balance_of(replayed, token, holder)
        built.patch(deal(token, holder, 99))  # which must reach no other
