"""The track's reward, and how it reaches each kind of result."""

import shutil

import gymnasium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from optimize.toy import Least, Toy
from scoring.support import idle, plan_of, run

from chaingym import Episode, Quantity, UsageError
from chaingym.env import registry
from chaingym.env.script import ToolScript
from chaingym.env.task import Variant
from chaingym.results.card import Card
from chaingym.results.compare import compare
from chaingym.results.config import AgentConfig
from chaingym.results.gather import gather
from chaingym.results.move import Refused
from chaingym.results.record import Record
from chaingym.results.replay import replay
from chaingym.results.report.page import render
from chaingym.results.usage import Tokens, Usage
from chaingym.results.verify import faults
from chaingym.tasks.check import check_task
from chaingym.toolchain.cache import cache_dir


@pytest.fixture(autouse=True)
def _listed(monkeypatch):
    listings = registry._listings() | {Toy.id: registry.Listing(Toy.id, Toy, "a test")}
    monkeypatch.setattr(registry, "_listings", lambda: listings)


def verdict_at(share, **settings):
    with Episode(Toy.id, 0, **settings) as episode:
        episode.instance.write(share)(ToolScript(episode))
        return episode.grade()


def writing(share, usage=None):
    def agent(turn):
        turn.attempt.call(
            "write_file", {"path": "number", "content": str(round(turn.attempt.episode.instance.best * share))}
        )
        return usage

    return agent


@pytest.mark.parametrize(("lower_is_better", "short"), [(True, 105), (False, 95)])
def test_the_curve_has_its_fixed_points(lower_is_better, short):
    assert Quantity("q", 100, 100, lower_is_better).reward == 0.8
    assert Quantity("q", short, 100, lower_is_better).reward == 0.6


@settings(derandomize=True)
@given(st.floats(-1e30, 1e30), st.floats(-1e30, 1e30), st.floats(1e-6, 1e12), st.sampled_from([1, -1]))
def test_a_better_result_never_earns_less_and_none_earns_0_or_1(one, other, best, sign):
    low, high = (Quantity("profit", value, best * sign, False).reward for value in sorted([one, other]))
    assert 0 < low <= high < 1


def test_a_valid_result_passes_and_an_invalid_one_earns_nothing():
    assert (verdict_at(1.05).outcome, verdict_at(1.05).reward) == ("pass", 0.6)
    assert 0 < verdict_at(50).reward < 0.8 < verdict_at(0.9).reward < 1
    invalid = verdict_at(0.1, partial_credit=True)
    assert (invalid.outcome, invalid.reward, invalid.quantity) == ("fail", 0, None)
    assert verdict_at(1, gas_weight=0.4).reward == 0.8


def test_the_reference_runs_once_for_an_instance_and_only_for_a_valid_result():
    shutil.rmtree(cache_dir() / "best-known" / Toy.id, ignore_errors=True)
    before = Least.solved
    verdict_at(0.1)
    assert Least.solved == before
    assert [verdict_at(share).reward for share in (1, 1.05)] == [0.8, 0.6]
    assert Least.solved == before + 1


def test_gymnasium_gives_the_reward_and_the_quantity():
    env = gymnasium.make("chaingym/send-eth-v0", task=Toy.id)
    env.reset(seed=1, options={"params": {"best": 2000}})
    env.step({"name": "write_file", "arguments": {"path": "number", "content": "2100"}})
    reply, reward, _, _, info = env.step({"name": "submit", "arguments": {}})
    assert (reply.endswith("Its number is 2100."), reward, info["outcome"]) == (True, 0.6, "pass")
    assert info["quantity"] == {"name": "number", "value": 2100, "best_known": 2000, "lower_is_better": True}


@pytest.mark.parametrize("size", [0, 10, "large", 2.5])
def test_a_size_out_of_range_is_refused(size):
    with pytest.raises(UsageError, match="from 1 to 9"):
        Episode(Toy.id, 0, {"size": size})


def test_check_finds_a_reference_that_is_beaten_or_varies():
    class Beaten(Least):
        def variants(self, reference):
            yield from super().variants(reference)
            yield Variant("clever", self.write(0.9), passes=True)

    class Varying(Least):
        def solve(self, agent):
            self.write(1 if agent.player.is_rehearsal else 2)(agent)

    assert check_task(Toy()).problems == []
    assert "better than the reference's" in check_task(Toy(Beaten)).problems[0]
    assert "not deterministic" in check_task(Toy(Varying)).problems[0]


def test_results_rank_two_agents_that_both_always_pass(tmp_path):
    cards = {}
    for name, agent in {
        "good": writing(1, Usage(tokens=Tokens(input=900))),
        "weak": writing(1.05),
        "idle": idle,
    }.items():
        cards[name] = run(tmp_path / name, agent, plan_of([Toy.id], seeds=3, agent=AgentConfig(name=name)))[1]
    assert [card.total.score for card in cards.values()] == [80, 60, 0]
    assert cards["weak"].pass_at_k[1].score == 100
    assert Card.read(tmp_path / "weak/card.json") == cards["weak"]
    assert list(faults(cards["weak"], tmp_path / "weak")) == []

    weak = cards["weak"].optimized[Toy.id]
    assert (weak.valid, weak.reward.mean, weak.shortfall.mean) == (3, 0.6, 0.05)
    assert weak.value.low < weak.value.mean == pytest.approx(1.05 * weak.best_known)
    assert cards["idle"].optimized[Toy.id].cells()[:3] == ("0/3", "0.000 (0.000 to 0.000)", "")

    comparison = compare(cards["good"], cards["weak"])
    assert (comparison.ranks, comparison.wins, comparison.difference.score) == ((1, 2), 3, 20)
    assert comparison.optimized[1] == cards["weak"].optimized

    gathered = gather([tmp_path], [])
    assert [(entry.rank, entry.config) for entry in gathered.index.configs] == [(1, "good"), (2, "weak"), (3, "idle")]
    html = render(gathered).html
    assert "Score against tokens" in html and "Score against time" in html and "good: 80.0%, tokens 900" in html


def test_replay_refuses_a_claimed_quantity(tmp_path):
    run(tmp_path, writing(1.05), plan_of([Toy.id]))
    record = Record.read(next(tmp_path.glob("episodes/*.json")))
    assert replay(record).reward == 0.6
    quantity = record.verdict.quantity.model_copy(update={"value": 1.0})
    with pytest.raises(Refused, match="quantity"):
        replay(record.model_copy(update={"verdict": record.verdict.model_copy(update={"quantity": quantity})}))
