"""The environment as SkyRL's generator drives it: `make` with a row, `init`, `step` with text, the metrics, `close`."""

import json
import subprocess
import sys

import pandas as pd
import pytest
import skyrl_gym
from omegaconf import OmegaConf
from skyrl_gym.metrics import aggregate_for_environment

from chaingym import Episode, InfrastructureError, UsageError
from chaingym.harness_adapters.skyrl import register

register(system_prompt="Be brief.")
register("lenient", unscored_reward=0.0)

ROW = {"task": "send-eth", "seed": 1}


def tagged(name, arguments):
    return f"<tool_call>\n{json.dumps({'name': name, 'arguments': arguments})}\n</tool_call>"


def payment():
    params = Episode(**ROW).params
    return tagged("send_transaction", {"to": params["recipient"], "value": params["amount"] + " ether"})


def started(id="chaingym", env_config=None, **extras):
    env = skyrl_gym.make(id, env_config=env_config or {}, extras={**ROW, "max_turns": 40, **extras})
    env.init([])
    return env


def test_the_rows_of_a_parquet_dataset_pass_with_their_solutions_and_fail_without(tmp_path):
    dataset = ["dataset", "send-token", "dao-propose", "quiz-selectors", "--rows", "6", "--solutions"]
    subprocess.run([sys.executable, "-m", "chaingym", *dataset, "--out", tmp_path / "x.parquet"], check=True)
    metrics = []
    for row in pd.read_parquet(tmp_path / "x.parquet").to_dict("records"):
        prompt = list(row.pop("prompt"))
        calls = [turn["tool_calls"][0]["function"] for turn in row["messages"] if turn["tool_calls"] is not None]
        for texts, reward in ([tagged(c["name"], json.loads(c["arguments"])) for c in calls], 1), (["No."], 0):
            with skyrl_gym.make("chaingym", env_config={}, extras=row | {"max_turns": 40}) as env:
                (system, user), _ = env.init(prompt)
                assert user == prompt[-1] and '"name": "submit"' in system["content"]
                assert system["content"].endswith("Be brief.")
                *earlier, last = [env.step(text) for text in texts]
                assert all(not step["done"] and step["reward"] == 0 and step["observations"] for step in earlier)
                assert (last["observations"], last["reward"], last["done"]) == ([], reward, True)
                metrics.append(env.get_metrics())
    assert aggregate_for_environment("chaingym", metrics) == {"passed": 0.5, "unscored": 0, "cut_off": 0}


def test_a_malformed_call_is_an_error_and_a_call_in_a_thought_is_not_made():
    with started() as env:
        (reply,) = env.step(f"<think>{payment()}</think><tool_call>{{'name'</tool_call>")["observations"]
        assert reply["role"] == "user" and reply["content"].startswith("<tool_response>\nError")
        assert "could not be parsed" in env.step("lookup</tool_call>")["observations"][0]["content"]
        both = env.step(tagged("get_task", {}) + payment().removesuffix("</tool_call>"))["observations"][0]["content"]
        assert both.count("<tool_response>") == 2 and env.get_metrics()["cut_off"]
        assert env.step("Paid.")["reward"] == 1


def test_the_last_turn_is_graded_as_it_stands():
    with started(max_turns=1) as env:
        step = env.step(payment())
        assert (step["reward"], step["done"], step["metadata"]["outcome"]) == (1, True, "pass")


def test_options_come_from_the_config_and_parameters_from_the_row():
    config = OmegaConf.create({"tools": ["lookup"], "max_steps": 2})
    with skyrl_gym.make("chaingym", env_config=config, extras=ROW | {"params": '{"amount": "12.5"}'}) as env:
        (system, user), _ = env.init([])
        assert "12.5 ETH" in user["content"] and '"name": "send_transaction"' not in system["content"]
        assert [env.step(payment())["done"] for _ in range(2)] == [False, True]
    with pytest.raises(UsageError, match="needs a `task` and a `seed`"):
        skyrl_gym.make("chaingym", env_config={}, extras={"task": "send-eth"})


def test_an_unscored_rollout_gets_no_reward_unless_one_was_chosen():
    with started() as strict, started("lenient") as lenient:
        for env in (strict, lenient):
            env._chat.unwrapped.episode._broken = InfrastructureError("The disk is full.")
        with pytest.raises(InfrastructureError):
            strict.step(payment())
        step = lenient.step(payment())
        assert (step["reward"], step["done"]) == (0, True) and lenient.get_metrics()["unscored"]
