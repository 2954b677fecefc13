"""One test over every EVM family. `chaingym check` does the same on more seeds."""

from contextlib import closing

import pytest

from chaingym import Episode
from chaingym.authoring.variants import changed
from chaingym.env.registry import select
from chaingym.env.task import Variant
from chaingym.env.verdict import Check
from chaingym.networks.evm.mining import MinedChain
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.world import ETH
from chaingym.protocols.tokens.families.send_eth import SendEth
from chaingym.tasks.check import check_task
from chaingym.tasks.onchain.family import Family

TASKS = [task for task in select(["execute"]) if task.network != "solana"]
each_family = pytest.mark.parametrize("task", TASKS, ids=lambda task: task.id)


@each_family
def test_the_oracle_discriminates(task):
    report = check_task(task, 2 if task.goal.chains else 4)  # A seed on two chains takes thrice as long.
    assert report.problems == [] and report.near_misses and report.harmless


@each_family
def test_the_reference_is_the_same_when_mined(task):
    episode = Episode(task, 100)
    episode.networks["ethereum"].engine = MinedChain
    with episode, closing(evm(episode).chain):
        episode.instance.solve(Script(episode))
        evm(episode).chain.audit()
        assert episode.grade().outcome == "pass"


@each_family
def test_pinning_an_instances_own_parameters_gives_it_again(task):
    prompts = set()
    for seed in range(6):
        with Episode(task, seed) as drawn, Episode(task, seed, drawn.params) as pinned:
            assert (pinned.prompt, pinned.params, evm(pinned).chain.overlay) == (
                drawn.prompt,
                drawn.params,
                evm(drawn).chain.overlay,
            )
            prompts.add(drawn.prompt.replace(drawn.wallet, ""))
    assert len(prompts) > 1


def test_the_check_finds_an_oracle_that_does_not_discriminate():
    class Lax(SendEth):
        def check(self, ledger):
            ledger.paid(self.recipient, ETH, self.amount)
            yield Check("anything goes", True)

    problems = check_task(Family("lax", Lax), 1).problems
    assert "seed 0: doing nothing earns 1.0" in problems and any("amount is" in problem for problem in problems)


def test_the_check_finds_a_near_miss_that_aborts_and_a_check_that_nothing_fails():
    class Unproven(SendEth):
        def check(self, ledger):
            yield from super().check(ledger)
            yield Check("the sky is up", True, kind="safety")

        def variants(self):
            yield Variant("far too much is sent", changed(self, amount=10**40))
            yield Variant("the chain refuses, as it should", changed(self, amount=10**40), aborts=True)

    first, second = check_task(Family("unproven", Unproven), 1).problems
    assert first.startswith("seed 0: far too much is sent could not be played: ")
    assert second == "seed 0: no near miss fails the check 'the sky is up'"


def test_the_check_shows_an_author_why_the_reference_failed():
    class Short(SendEth):
        def solve(self, agent):
            agent.send(self.recipient, value=1)

    class Broken(SendEth):
        def check(self, ledger):
            yield ledger.paid(self.payee, ETH, self.amount)

    (problem,) = check_task(Family("short", Short), 1).problems
    assert "It was 0.000000000000000001 ETH" in problem and "send_transaction {" in problem
    (problem,) = check_task(Family("broken", Broken), 1).problems
    assert "no attribute 'payee'" in problem and "yield ledger.paid(self.payee" in problem
