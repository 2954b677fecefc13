"""The oracle on a fork whose Aave is the makers' release 3.6, where a supply of 100 may raise the balance by 99."""

from contextlib import closing

import newer_aave
import pytest
from flaky_node import FlakyNode, forget_forks
from hypothesis import given, settings
from hypothesis import strategies as st
from probes import assert_aave_is_read_rightly, failed_checks

from chaingym import Episode, Options
from chaingym.authoring.tokens import USDC, balance_of
from chaingym.authoring.variants import STRANGER
from chaingym.env.registry import load_task
from chaingym.networks.evm.executor.anvil import setters
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.protocols.aave.deployment import POOL
from chaingym.protocols.aave.positions import DEBTS, DEPOSITS
from chaingym.tasks.check import check_task

PLAIN = ["aave-supply", "aave-withdraw", "aave-borrow", "aave-repay"]
COMPOSED = ["aave-borrow-share", "aave-loop", "aave-close-leverage", "aave-rescue", "aave-swap-collateral", "move-loan"]
FLOWS = ["flow-borrow", "flow-exit", "flow-short"]


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    folder = tmp_path_factory.mktemp("node")
    with closing(FlakyNode(folder)) as node:
        node.anvil.batch(setters(newer_aave.upgrade(folder / "state.json")))
        yield Options(fork_url=node.url)
        forget_forks(node.url)


def test_a_supply_that_raises_the_balance_by_less_passes(options):
    with Episode("aave-supply", 0, {"token": "USDC", "amount": "1000"}, options=options) as episode:
        assert evm(episode).chain.read(POOL, "POOL_REVISION()(uint256)") == 10
        episode.instance.solve(agent := Script(episode))
        assert balance_of(evm(episode).chain, DEPOSITS[USDC].asset, agent.wallet) < 1000 * 10**6
        with episode.branch() as leaky:
            Script(leaky).send(DEPOSITS[USDC].asset.address, "transfer(address,uint256)", STRANGER, 1)
            assert failed_checks(leaky)
        assert failed_checks(episode) == []


@pytest.mark.parametrize("task", PLAIN + COMPOSED + FLOWS)
def test_the_reference_and_each_variant_get_their_verdicts(options, task):
    assert check_task(load_task(task), 2 if task in PLAIN else 1, options).problems == []


@pytest.mark.parametrize(
    ("task", "act"),
    [
        ("aave-supply", DEPOSITS[USDC].supply),
        ("aave-withdraw", DEPOSITS[USDC].withdraw),
        ("aave-borrow", DEBTS[USDC].borrow),
        ("aave-repay", DEBTS[USDC].repay),
    ],
    ids=PLAIN,
)
@settings(derandomize=True, deadline=None, max_examples=8)
@given(parts=st.lists(st.integers(10, 10**10), min_size=1, max_size=3))
def test_any_split_of_the_amount_passes_and_a_unit_more_or_less_fails(options, task, act, parts):
    with Episode(task, 0, {"token": "USDC", "amount": USDC.whole(sum(parts))}, options=options) as start:
        start.set_up()
        for error in (0, -1, 1):
            with start.branch() as episode:
                for part in (parts[0] + error, *parts[1:]):
                    act(Script(episode), part)
                assert episode.grade().outcome == ("fail" if error else "pass")


@pytest.mark.parametrize("task", ["aave-repay", "aave-swap-collateral"])
def test_its_storage_is_read_as_the_older_releases_is(options, task):
    with Episode(task, 0, options=options) as episode:
        episode.instance.solve(Script(episode))
        assert_aave_is_read_rightly(episode)
