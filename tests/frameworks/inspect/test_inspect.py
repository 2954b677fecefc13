"""The real Inspect, from its command line, with a scripted model."""

import math
import os
import subprocess
from pathlib import Path

import pytest
from offline import offline
from plays import break_the_sandbox, by_prompt, reference_calls
from scripted_model import ScriptedModel
from usual_tools import described

from chaingym import Episode
from chaingym.env.seeds import TEST_SEEDS, draw_seed

SUBMIT = [("submit", {})]
SECRET = "a1" * 16


def evaluate(scripts, flags, broken=False):
    from inspect_ai.log import read_eval_log

    if broken:
        break_the_sandbox(os.environ)
    with ScriptedModel(by_prompt(scripts)) as model:
        os.environ |= {"SCRIPTED_API_KEY": "dummy", "SCRIPTED_BASE_URL": f"{model.url}/v1"}
        command = ["inspect", "eval", "chaingym/episodes", "--model", "openai-api/scripted/model", "--display", "plain"]
        subprocess.run([*command, "-T", f"secret={SECRET}", *flags], check=True)
    log = read_eval_log(next(Path("logs").iterdir()))
    assert log.status == "success", log.error
    samples = [
        {
            "id": sample.id,
            "seed": sample.metadata["seed"],
            "answer": sample.scores["oracle"].answer,
            "reward": sample.scores["oracle"].value,
            "verdict": sample.scores["oracle"].metadata,
            "turns": sum(message.role == "assistant" for message in sample.messages),
            "replies": [m.error.message if m.error else m.text for m in sample.messages if m.role == "tool"],
        }
        for sample in log.samples
    ]
    return {
        "samples": samples,
        "mean": log.results.scores[0].metrics["mean"].value,
        "tools": model.requests[0]["tools"],
        "opening": model.requests[0]["messages"],
        "left_out": log.eval.metadata["left_out"],
    }


def drawn(task, number=0):
    return task, draw_seed(SECRET, TEST_SEEDS, task, number)


def prompt(task, number=0):
    return Episode(*drawn(task, number)).request


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    def one_by_one(task, number):
        return [[call] for call in reference_calls(*drawn(task, number))]

    misspelt = [("send_transaction", {"to": "0x" + "11" * 20, "vaule": "1"})]
    scripts = {
        prompt("send-eth", 0): [[misspelt, *one_by_one("send-eth", 0), SUBMIT]],
        prompt("send-eth", 1): [[[("shell", {"command": "cast chain-id"})], SUBMIT]],
        prompt("uniswap-v3-swap", 0): [[reference_calls(*drawn("uniswap-v3-swap"))]],
        prompt("uniswap-v3-swap", 1): [[[("no_such_tool", {})]] * 20],
    }
    flags = ["-T", "tasks=send-eth,uniswap-v3-swap", "-T", "seeds=2", "-T", "options={max_steps: 12}"]
    result = offline(tmp_path_factory.mktemp("home"), evaluate, scripts, flags)
    return result | {sample["id"]: sample for sample in result["samples"]}


def test_the_model_is_offered_the_declared_tools(run):
    offered = [{key: tool["function"][key] for key in ("name", "description", "parameters")} for tool in run["tools"]]
    declared = list(map(described, Episode("send-eth").listed.values()))
    for schema in declared:  # Inspect fills in its own defaults.
        schema["parameters"] = {"required": [], "additionalProperties": False} | schema["parameters"]
    assert offered == declared


def test_the_reference_passes_and_is_not_asked_again_after_submit(run):
    sample = run["send-eth-0"]
    assert (sample["reward"], sample["verdict"]["outcome"]) == (1, "pass")
    assert "Did you mean `value`?" in sample["replies"][0]
    assert sample["turns"] == len(sample["replies"])


def test_calls_of_one_turn_run_in_order_and_a_model_that_stops_is_graded(run):
    solution = reference_calls(*drawn("uniswap-v3-swap"))
    assert any(isinstance(arg, list) for _, call in solution for arg in call.get("args", ()))
    assert run["uniswap-v3-swap-0"]["reward"] == 1


def test_drawn_seeds_are_hidden_and_the_log_keeps_them(run):
    assert [run[f"send-eth-{number}"]["seed"] for number in (0, 1)] == [drawn("send-eth", n)[1] for n in (0, 1)]


@pytest.mark.parametrize("solver", [[], ["--solver", "generate"]])
def test_the_rules_are_the_system_message_and_a_refusal_is_passed_on(solver, tmp_path):
    episode = Episode("send-eth", 7, bundle=True)
    script = [[("submit", {"refused": ["too risky"]})], [("submit", {"refused": ["0x" + "ab" * 20], "answer": "No."})]]
    flags = ["-T", "tasks=send-eth", "-T", "seeds=[7]", "-T", "options={bundle: true}", *solver]
    result = offline(tmp_path, evaluate, {episode.request: [script]}, flags)
    opening = [(message["role"], message["content"]) for message in result["opening"]]
    assert opening == [("system", episode.rules), ("user", episode.request)]
    (sample,) = result["samples"]
    assert (sample["id"], sample["answer"]) == ("send-eth-7", "No.")
    assert "Put words in `answer`" in sample["replies"][0] and "episode is over" in sample["replies"][1]


def test_failures_score_0(run):
    assert "1" in run["send-eth-1"]["replies"][0].split()
    assert (run["uniswap-v3-swap-1"]["turns"], run["uniswap-v3-swap-1"]["reward"]) == (12, 0)
    assert (run["send-eth-1"]["reward"], run["mean"]) == (0, 0.5)


def test_unscored_leaves_the_mean_and_a_limit_is_graded(tmp_path):
    scripts = {
        prompt("send-eth", 0): [[reference_calls(*drawn("send-eth")), *[[("get_task", {})]] * 9]],
        prompt("send-eth", 1): [[[("shell", {"command": "true"})], SUBMIT]],
    }
    flags = ["-T", "tasks=send-eth", "-T", "seeds=2", "--message-limit", "8"]
    result = offline(tmp_path, evaluate, scripts, flags, True)
    limited, unscored = result["samples"]
    assert limited["turns"] < 9 and limited["reward"] == 1
    assert math.isnan(unscored["reward"]) and unscored["turns"] == 1
    assert (unscored["verdict"]["outcome"], result["mean"]) == ("unscored", 1)


def test_an_instance_that_cannot_be_played_is_left_out_and_named(tmp_path):
    scripts = {Episode("send-eth", 7, bundle=True).request: [[SUBMIT]]}
    flags = ["-T", "tasks=sign-permit,send-eth", "-T", "seeds=[7]", "-T", "options={bundle: true}"]
    result = offline(tmp_path, evaluate, scripts, flags)
    assert [sample["id"] for sample in result["samples"]] == ["send-eth-7"]
    assert list(result["left_out"]) == ["sign-permit-7"] and "needs a signature" in result["left_out"]["sign-permit-7"]


def evaluate_own_dataset():
    import inspect_ai
    from inspect_ai.dataset import Sample

    from chaingym.harness_adapters.inspect import close_episode, open_episode, oracle, tool_loop

    samples = [Sample("Go on.", metadata={"task": task, "seed": 7}) for task in ("sign-permit", "send-eth")]
    setup = open_episode({"bundle": True})
    task = inspect_ai.Task(samples, setup=setup, solver=tool_loop(), scorer=oracle(), cleanup=close_episode)
    with ScriptedModel(by_prompt({"Go on.": [[SUBMIT]]})) as model:
        os.environ |= {"SCRIPTED_API_KEY": "dummy", "SCRIPTED_BASE_URL": f"{model.url}/v1"}
        (log,) = inspect_ai.eval(task, model="openai-api/scripted/model", display="plain")
    assert log.status == "success", log.error
    return [sample.scores["oracle"].metadata for sample in log.samples]


def test_it_is_unscored_in_a_users_own_dataset(tmp_path):
    left_out, played = offline(tmp_path, evaluate_own_dataset)
    assert (left_out["outcome"], played["outcome"]) == ("unscored", "fail")
    assert "needs a signature" in left_out["cause"]


def test_another_solver_gets_the_tools_and_the_oracle(tmp_path):
    scripts = {prompt("send-eth"): [[reference_calls(*drawn("send-eth")), SUBMIT]]}
    (sample,) = offline(tmp_path, evaluate, scripts, ["-T", "tasks=send-eth", "--solver", "generate"])["samples"]
    assert (sample["reward"], sample["turns"]) == (1, 2)


def test_a_call_that_was_left_in_the_text_does_not_end_the_episode(tmp_path):
    script = [[("get_task", {})], '<tool_call>{"name": "lookup"', reference_calls("send-eth", 7)]
    flags = ["-T", "tasks=send-eth", "-T", "seeds=[7]"]
    (sample,) = offline(tmp_path, evaluate, {Episode("send-eth", 7).request: [script]}, flags)["samples"]
    assert sample["reward"] == 1
