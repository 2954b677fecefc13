"""The settlement families, at their smallest sizes."""

import pytest

from chaingym.authoring.tokens import USDC, deal
from chaingym.env.episode import Episode
from chaingym.env.registry import load_task
from chaingym.networks.evm.network import evm
from chaingym.tasks.check import check_task
from chaingym.tasks.optimize.settlement.desk import DESK, SETTLE

FAMILIES = ["batch-auction", "debt-netting", "liquidation-run", "basket-exit"]


@pytest.mark.parametrize("name", FAMILIES)
def test_the_oracle_tells_every_variant_apart(name):
    task = load_task(f"optimize-{name}")
    assert check_task(task, params={"size": task.problem.sizes[0]}).problems == []


def test_gifts_to_the_pools_and_the_desk_do_not_change_the_score():
    with Episode(load_task("optimize-basket-exit"), 0, {"size": 3}) as episode:
        chain, problem, wallet = evm(episode).chain, episode.instance, episode.wallet.lower()
        plan = [*problem.plain_plan(), 0, 0, 10**6]
        before = chain.read(DESK, f"{SETTLE}(uint256)", plan, sender=wallet)
        chain.patch(deal(USDC, DESK, 10**12))
        for _, pool in problem.pools:
            chain.patch(deal(pool.quote, pool.address, 2 * pool.reserves[1]))
            chain.transact(wallet, pool.address, "sync()")
        assert chain.read(DESK, f"{SETTLE}(uint256)", plan, sender=wallet) == before
