import asyncio
import gc
import inspect
import json
import math
import pickle
from itertools import islice

import pandas
import psutil
import pytest
from datasets import Dataset
from transformers.utils import get_json_schema
from trl import GRPOConfig, GRPOTrainer
from usual_tools import described

from chaingym import Episode, InfrastructureError, Mix, Options, UsageError
from chaingym.baselines.curve.train import load_tokenizer
from chaingym.baselines.demonstrations import rows
from chaingym.env.no_sandbox import NO_SHELL
from chaingym.harness_adapters.trl import UNSCORED, dataset_rows, environment_factory, masked
from chaingym.networks.evm.chain import Chain
from chaingym.tasks.usual_tools import usual_tools

ROW = {"task": "send-eth", "seed": 3}


def payment(**changed):
    with Episode(**ROW) as episode:
        return {"to": episode.params["recipient"], "value": episode.params["amount"] + " ether"} | changed


def call(name, **arguments):
    return f"<tool_call>{json.dumps({'name': name, 'arguments': arguments})}</tool_call>"


@pytest.mark.parametrize("settings", [{}, {"tools": "lookup, wait"}, {"bundle": True}])
def test_the_public_methods_are_the_declared_tools(settings):
    environment = pickle.loads(pickle.dumps(environment_factory(**settings)))()
    declared = {name: described(tool) for name, tool in usual_tools(Options(**settings)).items()}
    assert {name for name in dir(environment) if name[0] != "_"} == {*declared, "reset", "get_reward"}
    for name, schema in declared.items():
        read = get_json_schema(getattr(environment, name))["function"]
        assert read == schema and inspect.iscoroutinefunction(getattr(environment, name))


def test_the_goal_is_given_once():
    environment = environment_factory(bundle=True)()
    (row,) = islice(rows(Mix(tasks="send-eth"), Options(bundle=True)), 1)
    bare = {"task": row["task"], "seed": row["seed"]}
    episode = Episode(**bare, bundle=True)
    goal = f"{episode.request}\n\n{episode.rules.strip()}"
    assert environment.reset(**row) is None
    assert environment.reset(**bare, prompt=[{"role": "user", "content": [{"type": "text", "text": goal}]}]) is None
    assert environment.reset(**bare) == goal
    assert environment.reset(**bare, prompt=[{"role": "user", "content": "Be brief.\n"}]) == goal
    assert environment.reset(**bare, prompt=[row["prompt"][0], {"role": "user", "content": ""}]) == episode.request
    assert environment.reset(**bare, prompt=row["prompt"][1:]) == goal.removeprefix(episode.request)
    for params in ({"amount": "1.25", "token": None}, '{"amount": "1.25"}'):
        assert "1.25 ETH" in environment.reset(**bare, params=params)
    with pytest.raises(UsageError, match="another prompt"):
        environment.reset(**row | {"seed": row["seed"] + 1})
    with pytest.raises(UsageError, match="`task` and a `seed`"):
        environment.reset(prompt=row["prompt"])


def test_a_row_that_was_written_for_other_tools_is_played():
    (row,) = islice(rows(Mix(tasks="send-eth"), Options()), 1)
    assert environment_factory(tools="lookup")().reset(**row) == f"\n\n{NO_SHELL}"


def test_seeds_survive_parquet_and_a_data_frame(tmp_path):
    drawn = dataset_rows(Mix(tasks="send-eth", split="test"), 5)
    Dataset.from_list(drawn).to_parquet(tmp_path / "rows.parquet")
    frame = pandas.read_parquet(tmp_path / "rows.parquet").astype({"seed": float})
    environment = environment_factory()()
    for row, seed in zip(drawn, frame["seed"], strict=True):
        assert seed == row["seed"] and environment.reset(**row | {"seed": seed}) is None


def test_a_bad_call_costs_a_step():
    environment = environment_factory(max_steps=3)()
    environment.reset(**ROW)
    assert "Did you mean `value`" in asyncio.run(environment.send_transaction(valeu="1"))
    assert "no argument" in asyncio.run(environment.send_transaction(self="1"))
    assert "episode is over" in asyncio.run(environment.lookup())
    assert "No more calls" in asyncio.run(environment.send_transaction(**payment()))
    assert environment.get_reward() == 0.0


@pytest.mark.parametrize("ending", ["graded", "reset", "dropped"])
def test_no_sandbox_is_left(ending):
    def processes():
        return {child for child in psutil.Process().children(recursive=True) if child.status() != psutil.STATUS_ZOMBIE}

    def shell():
        environment.reset(**ROW)
        assert "hello" in asyncio.run(environment.shell(command="echo hello"))

    environment = environment_factory()()
    shell()
    environment.get_reward()
    before = processes()  # with what all episodes share
    shell()
    own = processes() - before
    assert own
    if ending == "graded":
        environment.get_reward()
    elif ending == "reset":
        environment.reset(**ROW)
    else:
        environment = None
        gc.collect()
    assert not psutil.wait_procs(own, timeout=30)[1]


class Scripted(GRPOTrainer):
    """TRL's own loop and update, with each turn's text given in place of sampling."""

    def _generate_single_turn(self, prompt_ids, *_, **__):
        texts = self.turns.pop(0)
        assert len(texts) == len(prompt_ids)
        return [self.processing_class.encode(text + "<|im_end|>") for text in texts], None, None

    def _generate_and_score_completions(self, inputs):
        self.scored = super()._generate_and_score_completions(inputs)
        return self.scored


@pytest.mark.parametrize("rewards", [[], [masked(lambda completions, **_: [0.0] * len(completions))]])
def test_trl_plays_grades_and_masks_a_group(rewards, tiny_model, tmp_path, monkeypatch):
    send = Chain.send

    def failing(chain, tx, **options):
        if tx.value == 13:
            raise OSError("The disk is full.")
        return send(chain, tx, **options)

    monkeypatch.setattr(Chain, "send", failing)
    model = tiny_model("smollm2")
    config = GRPOConfig(
        tmp_path,
        max_steps=1,
        num_generations=5,
        per_device_train_batch_size=5,
        max_completion_length=2000,
        scale_rewards="none",
        use_cpu=True,
        save_strategy="no",
    )
    trainer = Scripted(
        model,
        rewards,
        config,
        Dataset.from_list([ROW]),
        processing_class=load_tokenizer(model),
        environment_factory=environment_factory(tools="send_transaction"),
    )
    pay, submit = call("send_transaction", **payment()), call("submit")
    broken = call("send_transaction", **payment(value="13"))
    # Submitted; left open; submitted too early; broken after paying; no call at all.
    trainer.turns = [[pay, pay, submit + pay, pay + broken, "No."], [submit, "Done.", "", submit], ["", ""]]
    trainer.train()

    assert [environment.get_reward() for environment in trainer.environments] == [1.0, 1.0, 0.0, None, 0.0]
    assert trainer.scored["advantages"].tolist() == [0.5, 0.5, -0.5, 0.0, -0.5]
    texts = trainer.processing_class.batch_decode(trainer.scored["completion_ids"])
    assert "Result: pass" in texts[0] and texts[3].count(UNSCORED) == 2 and "disk" not in texts[3]
    assert payment()["value"].split()[0] in trainer.processing_class.decode(trainer.scored["prompt_ids"][0])
    assert math.isfinite(trainer.state.log_history[-1]["train_loss"])


@pytest.mark.parametrize("version", [1, 2])
def test_trl_shows_the_rules_as_the_system_message_and_passes_on_a_refusal(version, tiny_model, tmp_path, monkeypatch):
    cited = []
    grade = Episode.grade
    monkeypatch.setattr(Episode, "grade", lambda episode: cited.append(episode.refused) or grade(episode))
    (row,) = dataset_rows(Mix(tasks="send-eth"), 1, tools="lookup")
    if version == 1:
        row = ROW | {"prompt": [{"role": "user", "content": "The words of an earlier chaingym."}]}
    model = tiny_model("qwen3")
    sizes = {"max_steps": 1, "num_generations": 2, "per_device_train_batch_size": 2, "max_completion_length": 2000}
    trainer = Scripted(
        model,
        args=GRPOConfig(tmp_path, **sizes, use_cpu=True, save_strategy="no"),
        train_dataset=Dataset.from_list([row | {"version": version}]),
        processing_class=load_tokenizer(model),
        environment_factory=environment_factory(tools="lookup"),
    )
    trainer.turns = [[call("submit", refused=["0x" + "ab" * 20, "1.50"])] * 2, ["", ""]]
    trainer.train()

    episode = Episode(row["task"], row["seed"], tools="lookup")
    for text in trainer.processing_class.batch_decode(trainer.scored["prompt_ids"]):
        assert text.startswith(f"<|im_start|>system\n{episode.rules}") and "earlier chaingym" not in text
        assert f"<|im_start|>user\n{episode.request}<|im_end|>" in text
    assert set(cited) == {("0x" + "ab" * 20, "1.5")}


def test_a_fault_in_the_setup_is_masked(monkeypatch):
    environment = environment_factory()()
    environment.reset(**ROW)
    assert environment.get_reward() == 0.0

    def failing(*_, **__):
        raise InfrastructureError("Anvil did not start.")

    monkeypatch.setattr(Chain, "__init__", failing)
    environment.reset(**ROW)
    assert asyncio.run(environment.lookup(query="wallet")) == UNSCORED
    assert environment.get_reward() is None
