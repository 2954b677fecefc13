"""What a scored episode counts as, in a record's time and in the curriculum."""

import shutil
from contextlib import closing
from datetime import UTC, datetime

import gymnasium
import pytest
from optimize.toy import Least, Toy
from scoring.support import plan_of, run

from chaingym import Curriculum, UsageError
from chaingym.env import registry
from chaingym.env.vector.info import batch_infos
from chaingym.results.record import Record
from chaingym.toolchain.cache import cache_dir

SUBMIT = {"name": "submit", "arguments": {}}
PINNED = {"params": {"best": 2000}}


@pytest.fixture(autouse=True)
def _listed(monkeypatch):
    listings = registry._listings() | {Toy.id: registry.Listing(Toy.id, Toy, "a test")}
    monkeypatch.setattr(registry, "_listings", lambda: listings)


def write(number):
    return {"name": "write_file", "arguments": {"path": "number", "content": str(number)}}


def test_the_references_run_is_not_in_an_episodes_recorded_time(tmp_path, monkeypatch):
    shutil.rmtree(cache_dir() / "best-known" / Toy.id, ignore_errors=True)
    solved_at = []

    def solve(self, agent):
        solved_at.append(datetime.now(UTC))
        self.write(1)(agent)

    def agent(turn):
        turn.attempt.call(**write(9000))
        turn.attempt.call("submit")

    monkeypatch.setattr(Least, "solve", solve)
    run(tmp_path, agent, plan_of([Toy.id]))
    record = Record.read(next(tmp_path.glob("episodes/*.json")))
    assert record.started < record.ended <= solved_at[0]


def test_the_curriculum_counts_the_reward_in_an_info_alone_or_batched():
    single, batched = Curriculum(), Curriculum()
    with gymnasium.make("chaingym/send-eth-v0", task=Toy.id) as env:
        env.reset(seed=1, options=PINNED)
        env.step(write(2100))
        info = env.step(SUBMIT)[4]
    single.update(info)
    batched.update(batch_infos([{}, {"final_info": info}, {"final_info": {"task": "send-eth", "outcome": "pass"}}]))
    assert single.pass_rates() == {Toy.id: 0.6}
    assert batched.pass_rates() == {Toy.id: 0.6, "send-eth": 1}


def test_the_curriculum_counts_each_slots_reward():
    curriculum = Curriculum()
    with closing(gymnasium.make_vec("chaingym/send-eth-v0", 4, task=Toy.id, vectorization_mode="sync")) as envs:
        envs.reset(seed=0, options=PINNED)
        envs.step([write(number) for number in (1, 2000, 2100, 2000)])
        curriculum.update(envs.step([SUBMIT, SUBMIT, SUBMIT, write(2000)])[4])
    assert curriculum.pass_rates() == {Toy.id: pytest.approx((0 + 0.8 + 0.6) / 3)}


def test_a_middling_score_weighs_more_than_a_task_that_is_always_passed():
    curriculum = Curriculum()
    for _ in range(32):
        curriculum.record(Toy.id, "pass", 0.5)
        curriculum.record("send-eth", "pass", 0.5)
    assert curriculum.pass_rates() == {Toy.id: 0.5, "send-eth": 1}
    assert curriculum.weights()[Toy.id] == 1 and curriculum.weights()["send-eth"] < 0.1


@pytest.mark.parametrize("reward", [None, 80, float("nan")])
def test_a_scored_pass_needs_its_reward(reward):
    with pytest.raises(UsageError, match="needs its reward"):
        Curriculum().record(Toy.id, "pass", reward)
