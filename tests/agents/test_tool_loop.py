"""`openai` and `terminal`, against a scripted model."""

import json
import shlex

import pytest
from scripted_model import INPUT_TOKENS, call, calls, error, offered, say

from chaingym import Episode
from chaingym.baselines.tool_loop import DROPPED
from chaingym.env.tools.terminal import MAX_CALLS
from chaingym.networks.evm.network import evm

KEY = "dummy-key-of-the-user"
FULL = error(400, "This model's maximum context length is 4096 tokens.")


def play(rig, script, agent="openai", setup=None, **scene):
    setup = {"name": agent, "model": "m", "endpoint": "MODEL_URL/v1", **(setup or {})}
    return rig.play(**{"task": "send-eth", **scene}, setup=setup, script=script)


def results(request):
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


@pytest.mark.parametrize("agent", ["openai", "terminal"])
def test_the_settings_reach_the_endpoint_and_the_key_reaches_nothing_else(rig, agent):
    setup = {
        "effort": "low",
        "sampling": {"top_k": 5},
        "system_prompt": "Be brief.",
        "skill": "s",
        "api_key_env": "MINE",
    }
    home = {"s/SKILL.md": "Pay in one go.", "s/notes.md": "A note."}
    script = [call("shell", command="cat .skills/s/notes.md; env"), error(401, f"{KEY} has expired.")]
    got = play(rig, script, agent, setup, home=home, env={"MINE": KEY})
    first, system = got["requests"][0], got["requests"][0]["messages"][0]["content"]
    assert (first["model"], first["reasoning_effort"], first["top_k"]) == ("m", "low", 5)
    assert system.startswith("Be brief.") and system.endswith("Pay in one go.")
    assert "A note." in got["steps"][0]["observation"]
    assert got["headers"][0]["authorization"] == f"Bearer {KEY}"
    assert "has expired" in got["verdict"]["cause"] and len(got["requests"]) == 2
    assert KEY not in got["stored"] + json.dumps(got["requests"])


@pytest.mark.parametrize("endpoint", ["MODEL_URL", "MODEL_URL/v1/", "MODEL_URL/v1/chat/completions"])
def test_a_right_script_passes_and_openais_key_goes_to_no_other_host(rig, payment, endpoint):
    got = play(rig, [payment, say("Paid.")], setup={"endpoint": endpoint}, env={"OPENAI_API_KEY": KEY})
    assert (got["verdict"]["reward"], got["answer"]) == (1, "Paid.")
    assert (got["usage"]["tokens"]["input"], got["usage"]["cost_usd"]) == (2 * INPUT_TOKENS, None)
    assert KEY not in json.dumps(got["headers"])


def test_each_of_several_calls_is_answered_and_malformed_ones_cost_a_step(rig, payment):
    turn = calls(("lookup", '{"query": '), ("nothing", {}), ("lookup", "[1]"), ("lookup", '{"query": "\\ud800"}'))
    got = play(rig, [turn, calls(*payment["calls"], ("submit", ""), ("get_task", {}))])
    assert got["verdict"]["reward"] == 1
    assert [step["ok"] for step in got["steps"]][:3] == [False] * 3 and len(got["steps"]) == 6
    sent = got["requests"][1]["messages"]
    assert [each["id"] for each in sent[2]["tool_calls"]] == [message["tool_call_id"] for message in sent[3:]]
    assert [json.loads(each["function"]["arguments"]) for each in sent[2]["tool_calls"]][:3] == [{}] * 3


def test_a_full_context_drops_old_results_and_is_never_unscored(rig, payment):
    got = play(rig, [call("get_task"), call("get_task"), FULL, payment])
    assert got["verdict"]["reward"] == 1
    assert [text == DROPPED for text in results(got["requests"][3])] == [True, False]
    assert play(rig, [call("get_task"), FULL])["verdict"]["reward"] == 0
    assert play(rig, [payment, FULL])["verdict"]["reward"] == 1


@pytest.mark.parametrize("ending", [say("No.", "refusal"), say("I wi", "length"), say(""), say("Late.") | {"delay": 5}])
def test_a_model_that_stops_is_scored_and_not_asked_again(rig, ending):
    got = play(rig, [ending], seconds=1 if "delay" in ending else 120)
    assert got["verdict"]["reward"] == 0 and len(got["requests"]) <= 1


@pytest.mark.parametrize("agent", ["openai", "terminal"])
def test_the_rules_are_in_the_system_message_and_the_request_is_the_users(rig, agent):
    system, user = play(rig, [], agent, options={"bundle": True})["requests"][0]["messages"]
    with Episode("send-eth", bundle=True) as episode:
        assert system["role"] == "system" and episode.rules and episode.rules in system["content"]
        assert user == {"role": "user", "content": episode.request}


def test_the_terminal_has_only_the_shell_and_a_command_is_one_step(rig, payment):
    command = f"tool send_transaction {shlex.quote(json.dumps(payment['calls'][0][1]))} && tool submit answer='a b'"
    got = play(rig, [payment, call("shell", command=command)], "terminal")
    assert offered(got["requests"][0]) == [(None, "shell")]
    assert (got["verdict"]["reward"], got["answer"], len(got["moves"])) == (1, "a b", 1)
    assert [step["ok"] for step in got["steps"]] == [False, True]
    assert got["steps"][1]["observation"].endswith("Result: pass.")


def test_the_tool_command():
    with Episode("send-eth", max_steps=50) as episode:
        assert "not found" in episode.call("shell", {"command": "tool lookup query=USDC"})
        episode.terminal = True

        def run(command):
            return episode.call("shell", {"command": command})

        assert "6 decimals" in run("echo USDC | xargs tool lookup --query")
        usdc = "to=0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48"
        assert run(
            f"""tool call_contract {usdc} 'function=balanceOf(address)(uint256)' 'args=["{episode.wallet}"]'"""
        ).ok
        assert "sign_typed_data" in run("tool --help")
        for bad in (
            "shell command=id",
            "lookup USDC",
            "lookup '{'",
            "wait seconds=1 seconds=2",
            "lookup query=$'\\xff' x=1",
        ):
            assert run(f"tool {bad}").startswith("Exit code 1.\nError: ")
        assert "may make" in run(f"for i in $(seq {MAX_CALLS + 1}); do tool wait seconds=1; done | tail -1")
        assert len(evm(episode).moves) == MAX_CALLS and not episode.done
        assert "You have submitted" in run("tool submit; tool wait seconds=1; echo late > file")
        assert episode.done and episode.workspace.read("file") == b"late\n"


@pytest.mark.parametrize(
    "words", ["refused=A,B", 'refused=["A","B"]', """--refused '["A", "B"]'""", """'{"refused": ["A", "B"]}'"""]
)
def test_the_tool_command_can_refuse(words):
    cited = ("0x" + "11" * 20, "0x" + "22" * 32)
    with Episode("send-eth") as episode:
        episode.terminal = True
        episode.call("shell", {"command": "tool submit " + words.replace("A", cited[0]).replace("B", cited[1])})
        assert episode.done and episode.refused == cited


def test_the_tool_command_keeps_to_the_episodes_tools():
    with Episode("send-eth", tools="shell,lookup") as episode:
        episode.terminal = True
        assert "There is no tool" in episode.call("shell", {"command": "tool wait seconds=1"})


def test_a_call_that_the_server_left_in_the_text_is_an_error_that_the_model_sees(rig, payment):
    got = play(rig, [say('<tool_call>{"name": "lookup"'), payment, say("Paid.")])
    said, told = got["requests"][1]["messages"][-2:]
    assert said["content"].startswith("<tool_call>") and told["role"] == "user" and "not be parsed" in told["content"]
    assert [step["ok"] for step in got["steps"]] == [False, True, True] and got["verdict"]["reward"] == 1
