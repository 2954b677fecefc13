"""The real verifiers, from its command line, with a scripted model."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from offline import offline
from plays import break_the_sandbox, by_prompt, reference_calls
from scripted_model import ScriptedModel
from usual_tools import usual_schemas

from chaingym import Episode, Mix
from chaingym.env.options import Options

SUBMIT = [("submit", {})]
TOOLS = "get_task,send_transaction,call_contract,lookup,shell"
# A stand-in for uv, with which the harness would download its own copy of packages that are installed here.
UV = f"""#!/bin/sh
case "$*" in *--help) echo --script ;; "python find"*) echo {sys.executable} ;; esac
"""


def evaluate(scripts, flags, broken=False):
    if broken:
        break_the_sandbox(os.environ)
    Path("bin").mkdir()
    Path("bin/uv").write_text(UV)
    Path("bin/uv").chmod(0o755)
    with ScriptedModel(by_prompt(scripts)) as model:
        client = ["--client.base-url", f"{model.url}/v1", "--client.api-key-var", "OPENAI_API_KEY", "-m", "scripted"]
        local = ["--no-push", "--no-rich", "--env.agent.runtime.type", "subprocess"]
        subprocess.run(["vf-eval", "chaingym-verifiers", *client, *local, *flags], check=True)
    lines = next(Path("outputs").rglob("traces.jsonl")).read_text().splitlines()
    return {"traces": [trace for line in lines for trace in json.loads(line)["traces"]], "requests": model.requests}


def play(home, task, scripts, *flags, broken=False):
    """A group of rollouts of the task's first row, one for each script. Gives the traces in their order."""
    flags = ["--env.taskset.mix", json.dumps({"tasks": task}), "-n", "1", "-r", str(len(scripts)), *flags]
    result = offline(home, evaluate, {Episode(*Mix(tasks=task).draw(0)).request: scripts}, flags, broken)
    return sorted(result["traces"], key=lambda trace: said(trace, "assistant")), result["requests"]


def said(trace, role):
    return [node["message"].get("content") for node in trace["nodes"] if node["message"]["role"] == role]


def reward(trace):
    assert trace["ok"], trace["errors"]
    return trace["rewards"]["oracle"]["score"]


@pytest.fixture(scope="module")
def group(tmp_path_factory):
    solution = reference_calls(*Mix(tasks="uniswap-v3-swap").draw(0))
    misspelt = [("send_transaction", {"to": "0x" + "11" * 20, "vaule": "1"})]
    shell = [[("shell", {"command": command})] for command in ("cast chain-id > id", "echo chain $(cat id)")]
    deep = '{"query": ' + "[" * 400 + "]" * 400 + "}"
    scripts = [
        [misspelt, *([call] for call in solution), SUBMIT],
        [solution],
        [*shell, SUBMIT],
        [solution, *[[("get_task", {})]] * 20],
        [[("lookup", '{"query": "\\ud800"}')], SUBMIT],
        [[("lookup", deep)], SUBMIT],
    ]
    flags = ["--env.taskset.options", json.dumps({"tools": TOOLS}), "--env.agent.max-turns", "10"]
    return play(tmp_path_factory.mktemp("home"), "uniswap-v3-swap", scripts, *flags)


def test_the_model_is_offered_the_declared_tools_and_no_other(group):
    assert [tool["function"] for tool in group[1][0]["tools"]] == usual_schemas(Options.of(tools=TOOLS))


def test_the_reference_passes_and_is_not_asked_again_after_submit(group):
    trace = group[0][0]
    assert (reward(trace), trace["info"]["verdict"]["outcome"], trace["stop_condition"]) == (1, "pass", "episode_over")
    assert "Did you mean `value`?" in said(trace, "tool")[0]


def test_a_rollout_that_never_submits_is_graded(group):
    stopped, limited = group[0][1], group[0][3]
    assert (reward(stopped), reward(limited), limited["stop_condition"]) == (1, 1, "max_turns")


def test_a_rollout_keeps_its_own_files_and_chain(group):
    trace = group[0][2]
    assert "chain 1" in said(trace, "tool")[1]
    assert reward(trace) == 0


def test_arguments_that_mcp_cannot_carry_do_not_escape_a_0(group):
    assert [(reward(trace), trace["stop_condition"]) for trace in group[0][4:]] == [(0, "unsendable_call")] * 2


def test_the_rules_are_the_system_message_and_a_refusal_is_passed_on(tmp_path):
    (tmp_path / "own.txt").write_text("Be brief.")
    script = [[("submit", {"refused": ["too risky"]})], [("submit", {"refused": ["0x" + "ab" * 20, "1.5"]})]]
    flags = ["--env.taskset.options", '{"bundle": true}', "--env.taskset.system-prompt", "own.txt"]
    (trace,), requests = play(tmp_path, "send-eth", [script], *flags)
    episode = Episode(*Mix(tasks="send-eth").draw(0), bundle=True)
    opening = [(message["role"], message["content"]) for message in requests[0]["messages"]]
    assert opening == [("system", f"{episode.rules}\n\nBe brief."), ("user", episode.request)]
    assert "Put words in `answer`" in said(trace, "tool")[0] and trace["stop_condition"] == "episode_over"
    assert str(episode.seed) not in json.dumps(requests)


def test_a_last_message_is_the_answer(tmp_path):
    ((_, arguments),) = [call for call in reference_calls(*Mix(tasks="quiz").draw(0)) if call[0] == "submit"]
    traces, requests = play(tmp_path, "quiz", [[arguments["answer"]], ["I do not know."]])
    assert {said(trace, "assistant")[-1]: reward(trace) for trace in traces} == {
        arguments["answer"]: 1,
        "I do not know.": 0,
    }
    assert [message["role"] for message in requests[0]["messages"]] == ["user"]  # a quiz has no rules


def test_unscored_is_an_error_with_no_reward(tmp_path):
    (trace,), requests = play(tmp_path, "send-eth", [[[("shell", {"command": "true"})], SUBMIT]], broken=True)
    assert not trace["ok"] and trace["rewards"].get("oracle") is None
    assert "InfrastructureError" in trace["errors"][-1]["message"]
    assert len(requests) == 1


def test_an_instance_that_cannot_be_played_is_left_out_and_named(tmp_path):
    tasks = "sign-permit,send-eth"
    drawn = [Mix(tasks=tasks).draw(index) for index in range(9)]
    playable = [Episode(task, seed, bundle=True) for task, seed in drawn if task.id == "send-eth"]
    mix, options = json.dumps({"tasks": tasks}), json.dumps({"bundle": True})
    flags = ["--env.taskset.mix", mix, "--env.taskset.options", options, "-n", str(len(playable)), "-r", "1"]
    result = offline(tmp_path, evaluate, {episode.request: [[SUBMIT]] for episode in playable}, flags)
    assert [reward(trace) for trace in result["traces"]] == [0] * len(playable)
    assert "Left out: sign-permit" in (tmp_path / "output").read_text()


def test_a_harness_with_a_shell_on_this_machine_is_refused(tmp_path):
    (trace,), requests = play(tmp_path, "send-eth", [[SUBMIT]], "--env.agent.harness.id", "bash")
    assert "hidden tests" in trace["errors"][-1]["message"]
    assert not requests
