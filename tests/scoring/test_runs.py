import json
import pickle
import signal
import subprocess
import threading
from dataclasses import replace

import pytest
from views.support import CHAINGYM, chaingym, records, until

from chaingym import InfrastructureError, UsageError
from chaingym.cli.agent_options import read_setup
from chaingym.cli.run_options import read_prices
from chaingym.harness_adapters.agent import Setup
from chaingym.harness_adapters.job import Job, play
from chaingym.harness_adapters.run import UNSCORED_IN_A_ROW, Runner
from chaingym.harness_adapters.setup import config_of, configure
from chaingym.harness_adapters.workers import JobProcess
from chaingym.results.card import Card
from chaingym.results.config import AgentConfig
from chaingym.results.run_folder import default_folder, open_run
from chaingym.results.usage import Message, Prices, Tokens, Usage
from scoring.support import idle, plan_of, run, solving

MILLION = Tokens(input=10**6, cache_read=500_000, output=100_000)


def walled(turn):
    turn.usage = Usage(cost_usd=1)
    raise InfrastructureError("The quota is used up.")


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_the_same_command_resumes_and_repeats_nothing(tmp_path, number, status):
    command = ["run", "uniswap-v2-swap", "--agent", "reference", "--seeds", "8", "--attempts", "2", "-j", "2"]
    # A shell's background job ignores SIGINT, and so would its children.
    heeding = ["env", "--default-signal=INT", *CHAINGYM]
    with subprocess.Popen([*heeding, *command], cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        until(lambda: any(tmp_path.glob("runs/*/episodes/*.json")))
        process.send_signal(number)
    (folder,) = (tmp_path / "runs").iterdir()
    before = records(folder)
    assert process.returncode == status and len(before) < 16
    result = chaingym(*command, cwd=tmp_path)
    assert result.returncode == 0 and "Resuming" in result.stderr, result.stderr
    after = records(folder)
    assert len(after) == len(list(folder.glob("episodes/[!.]*.json"))) == 16 and all(it in after for it in before)
    assert Card.read(folder / "card.json").total.score == 100


def test_only_what_is_unscored_is_retried_and_only_so_often(tmp_path):
    plan, tries = plan_of(seeds=2), []

    def agent(turn):
        tries.append(seed := turn.attempt.episode.seed)
        return walled(turn) if seed else idle(turn)

    for _ in range(4):
        runner, card = run(tmp_path, agent, plan, retries=2)
    assert tries == [0, 1, 1, 1] and runner.spent == 3
    assert (card.total.score, card.total.floor, card.pass_at_k, card.rows[1].reward) == (None, 0, {}, None)
    _, card = run(tmp_path, solving(), plan, retries=3)
    assert [(row.outcome, row.retries) for row in card.rows] == [("fail", 0), ("pass", 3)]
    assert [each.cause for each in records(tmp_path)[1].earlier] == ["The quota is used up."] * 3


def test_an_interrupted_episode_is_a_recorded_try(tmp_path):
    run(tmp_path, walled)
    path = tmp_path / "episodes/wrap-eth.0.1.json"
    path.rename(path.with_suffix(".partial"))
    _, card = run(tmp_path, solving())
    assert card.rows[0].retries == 1 and list(path.parent.iterdir()) == [path]


def test_a_verdict_stands_whatever_the_harness_does_after(tmp_path):
    _, card = run(tmp_path, lambda turn: idle(turn) or walled(turn))
    assert (card.rows[0].outcome, card.rows[0].failure, card.cost_usd) == ("fail", "did-nothing", 1)


def test_a_wall_stops_the_run(tmp_path):
    runner, card = run(tmp_path, walled, plan_of(seeds=30))
    assert len(records(tmp_path)) == UNSCORED_IN_A_ROW and "in a row" in runner.stopped and card.total.unscored == 30


def test_out_of_time_is_graded_as_it_stands(tmp_path):
    def late(turn):
        until(lambda: turn.attempt.record)
        solving()(turn)
        walled(turn)

    _, card = run(tmp_path, late, plan_of(time_limit=0.1))
    assert (card.rows[0].outcome, card.failures, card.rows[0].steps, card.cost_usd) == ("fail", {"time-limit": 1}, 0, 1)


def test_workers_play_at_once(tmp_path):
    together = threading.Barrier(3, timeout=60)
    _, card = run(tmp_path, lambda turn: (together.wait(), solving()(turn))[1], plan_of(seeds=3), workers=3)
    assert card.total.score == 100


def test_the_cost_cap_holds_across_starts_and_leaves_no_score(tmp_path):
    agent, plan, prices = solving(Usage(tokens=MILLION)), plan_of(seeds=5), Prices(input=2, output=10, cache_read=1)
    for _ in range(2):
        runner, card = run(tmp_path, agent, plan, prices=prices, max_cost=4)
    assert "--max-cost" in runner.stopped and (card.cost_usd, card.cost_source) == (5, "priced")
    assert (card.total.passed, card.total.total, card.total.score, card.total.floor) == (2, 5, None, 40)
    runner, card = run(tmp_path / "unknown", agent, plan, max_cost=4)
    assert "--price" in runner.stopped and (card.total.passed, card.cost_usd, card.tokens) == (1, None, MILLION)


def test_configurations_never_mix(tmp_path):
    plan = plan_of()
    run(tmp_path, idle, plan)
    fields = dict.fromkeys(AgentConfig.model_fields, "other") | {"sampling": {"temperature": 1}}
    others = {name: plan_of(agent=plan.agent.model_copy(update={name: it})) for name, it in fields.items()}
    others |= {"seeds": plan_of(seeds=2), "tasks": plan_of(["send-eth"]), "time_limit": plan_of(time_limit=5)}
    for name, other in others.items():
        assert default_folder(other) != default_folder(plan)
        with pytest.raises(UsageError, match=f"differs in {name}"):
            run(tmp_path, idle, other)
    with open_run(plan, tmp_path), pytest.raises(UsageError, match="at work"):
        run(tmp_path, idle, plan)


def test_no_key_is_stored(tmp_path, monkeypatch):
    monkeypatch.setenv("PROVIDER_API_KEY", key := "abcdefghij0123456789abcdefghij")
    cmd = f"OTHER_KEY=inline-one agent --api-key inline-two -H 'Authorization: Bearer inline-three' {key} $KEPT_KEY"
    setup = Setup("stand-in", cmd=cmd, endpoint="https://user:inline-four@models.example/v1/?key=inline-five")

    def leaky(turn):
        turn.attempt.call("lookup", {"query": f"{key} inline-one"})
        turn.usage = Usage(transcript=[Message(source="agent", text=cmd)])
        raise InfrastructureError(f"401 for {key} at {setup.endpoint}")

    plan = plan_of(agent=config_of(setup, "test", None))
    with open_run(plan, tmp_path):
        (runner := Runner(setup, plan, tmp_path)).run([lambda job: play(job, leaky)])
        runner.write_card()
    stored = "".join(path.read_text() for path in tmp_path.rglob("*.json"))
    assert "401 for" in stored and "$KEPT_KEY" in stored and key not in stored and "inline-" not in stored
    assert plan.agent.endpoint == "https://models.example/v1"


def test_a_job_travels_and_a_dead_worker_is_replaced(tmp_path):
    setup = Setup("reference")
    job = pickle.loads(pickle.dumps(Job(setup, configure(setup), "wrap-eth", 0, tmp_path)))
    worker = JobProcess()
    try:
        assert worker(job).verdict.reward == 1
        worker._remote.child.process.kill()
        with pytest.raises(InfrastructureError, match="died"):
            worker(job)
        assert worker(job).verdict.reward == 1
    finally:
        worker.close()


def test_a_record_from_another_machine_is_kept(tmp_path):
    with open_run(plan := plan_of(), tmp_path / "here") as folder:
        runner = Runner(Setup("stand-in"), plan, folder)
        runner.run([lambda job: play(replace(job, folder=tmp_path / "there"), solving())])
        assert runner.write_card().total.score == 100


def test_flags_as_people_type_them(tmp_path):
    (tmp_path / "audit").mkdir()
    (skill := tmp_path / "audit/SKILL.md").write_text("Look twice.")
    (tmp_path / "prompt.txt").write_text("Be brief.", encoding="utf-8-sig")
    one = read_setup(" Claude_Code", "m", "High", skill, f"@{tmp_path}/prompt.txt", ["temperature=1.0, top-p=.9"])
    assert one == read_setup("claude-code", "m", "high", skill.parent, "Be brief.", ["top_p=0.9", "temperature=1"])
    assert json.dumps(one.sampling) == '{"temperature": 1, "top_p": 0.9}'
    assert config_of(one, "test", None).label() == "m+audit@high"
    skill.write_text("Look once.")
    assert read_setup("noop", skill=skill).skill.digest != one.skill.digest
    assert read_prices(["input=$3, output=15", "cache-read=0.3"]) == Prices(input=3, output=15, cache_read=0.3)
    with pytest.raises(UsageError, match="no use for --model"):
        configure(read_setup("noop", "m"))
