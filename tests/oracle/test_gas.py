"""Gas against the reference's, and against a budget."""

import pickle

import gymnasium as gym
import pytest

from chaingym import Episode, Options, UsageError
from chaingym.networks.evm.script import Script
from chaingym.protocols.tokens.families.send_eth import SendEth
from chaingym.results.record import Verdict
from chaingym.tasks.onchain.family import Family


def test_the_reference_is_played_only_when_its_gas_is_read():
    plays = []

    class Counted(SendEth):
        def solve(self, agent):
            plays.append(agent)
            super().solve(agent)

    verdict = Episode(Family("counted", Counted)).grade()
    assert not plays
    assert (verdict.gas_used, verdict.reference_gas, Verdict.of(verdict).reference_gas) == (0, 21_000, 21_000)
    assert len(plays) == 1
    assert pickle.loads(pickle.dumps(Episode("send-eth").grade())).reference_gas == 21_000


@pytest.mark.parametrize("asked", [False, True])
def test_gymnasium_reports_it_on_request(asked):
    with gym.make("chaingym/send-eth-v0", options=Options(report_gas=asked)) as env:
        env.reset(seed=0)
        info = env.step({"name": "submit"})[-1]
    assert (info["gas_used"], info.get("reference_gas")) == (0, 21_000 if asked else None)


@pytest.mark.parametrize(("budget", "outcome"), [(21_000, "pass"), (20_999, "fail")])
def test_a_budget_is_stated_and_exact(budget, outcome):
    with Episode(Family("tight", type("Tight", (SendEth,), {"gas_budget": budget}))) as episode:
        episode.instance.solve(Script(episode))
        assert f"at most {budget} gas" in episode.prompt and episode.grade().outcome == outcome


@pytest.mark.parametrize("setting", [{"gas_weight": 0.5}, {"gas_wieght": 0.1}, {"max_steps": 0}])
def test_a_setting_that_will_not_do_is_named(setting):
    with pytest.raises(UsageError, match=next(iter(setting))):
        gym.make("chaingym/send-eth-v0", **setting)
