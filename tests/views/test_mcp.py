import json
import os
import signal
import threading
from contextlib import ExitStack

import anyio
import gymnasium
import psutil
import pytest
from usual_tools import usual_schemas

from chaingym import InfrastructureError
from chaingym.env.registry import load_task
from chaingym.networks.evm.network import evm
from chaingym.results.record import Record
from chaingym.results.replay import Refused, replay
from chaingym.tasks.onchain.family import Family
from chaingym.tasks.world import world
from chaingym.tool_server import session
from chaingym.tool_server.http import HttpServer
from views.support import AMOUNT, PARAMS, WRAP, Wire, http_client, records, rpc, stdio_client, until, wrap_attempt

ACTIONS = [
    ("get_task", {}),
    ("no_such_tool", {"a": 1}),
    ("send_transaction", {**WRAP, "valeu": "1"}),
    ("send_transaction", {**WRAP, "value": "1.5"}),
    ("send_transaction", {**WRAP, "value": float(AMOUNT + 1234)}),
    ("send_transaction", {**WRAP, "value": 2**256}),
    ("send_transaction", {"to": WRAP["to"], "function": "withdraw(uint256)", "args": [2**255 + 1]}),
    ("lookup", {"query": "WETH → [bold]"}),
    ("wait", {"seconds": 60}),
    ("send_transaction", WRAP),
    ("submit", None),
    ("get_task", {}),
]


@pytest.fixture(autouse=True)
def _installed():
    world()


def through_gymnasium(actions):
    with gymnasium.make("chaingym/wrap-eth-v0") as env:
        prompt, _ = env.reset(seed=3, options={"params": PARAMS})
        steps = [env.step({"name": name, "arguments": arguments}) for name, arguments in actions]
    return prompt, [(step[0], step[4]["ok"]) for step in steps], sum(step[1] for step in steps)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_mcp_and_gymnasium_agree(tmp_path, transport, mode):
    async def play(connection):
        async with connection as client:
            tools = (await client.list_tools()).tools
            return client.instructions, tools, [await client.call_tool(*action) for action in ACTIONS]

    prompt, expected, reward = through_gymnasium(ACTIONS)
    if transport == "stdio":
        instructions, tools, results = anyio.run(play, stdio_client(tmp_path, dict(os.environ), mode))
    else:
        with HttpServer(tmp_path) as server:
            _, url, token = server.add(wrap_attempt(tmp_path))
            instructions, tools, results = anyio.run(play, http_client(url, token, mode))

    assert prompt in instructions
    assert [{"name": t.name, "description": t.description, "parameters": t.input_schema} for t in tools] == (
        [schema for schema in usual_schemas() if schema["name"] not in ("sign_typed_data", "wait")]
    )
    read_only = {tool.name for tool in tools if tool.annotations.read_only_hint}
    assert read_only == {"get_task", "call_contract", "lookup", "read_file", "list_files"}
    assert [(result.content[0].text, not result.is_error) for result in results] == expected
    assert not any(result.structured_content for result in results)
    (record,) = records(tmp_path)
    assert record.verdict.reward == reward == 1.0
    assert record.moves[-1].value == AMOUNT


def test_arguments_that_are_no_object_reach_the_episode(tmp_path):
    actions = [("lookup", [1]), ("lookup", "{"), ("wait", 5), ("send_transaction", json.dumps(WRAP)), ("submit", "")]
    _, expected, reward = through_gymnasium(actions)
    with Wire(tmp_path) as wire:
        assert "error" in wire.call("lookup", {"query": "\ud800"})  # not JSON to the SDK, and the server lives on
        results = [wire.call(*action)["result"] for action in actions]
    assert [(result["content"][0]["text"], not result["isError"]) for result in results] == expected
    assert records(tmp_path)[0].verdict.reward == reward == 1.0


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGINT], ids=["disconnect", "SIGTERM", "SIGINT"])
def test_an_ending_during_a_call_is_graded(tmp_path, ending):
    with Wire(tmp_path) as wire:
        wire.call("send_transaction", WRAP)
        wire.send(rpc("tools/call", name="shell", arguments={"command": "sleep 999", "timeout": 300}))
        until(lambda: any(child.name() == "sleep" for child in psutil.Process(wire.process.pid).children(True)))
        if ending:
            wire.process.send_signal(ending)
        else:
            wire.process.stdin.close()
        assert wire.process.wait(120) == 0
    (record,) = records(tmp_path)
    assert record.verdict.outcome == "pass", record.verdict
    assert [(step.name, step.ok) for step in record.steps] == [("send_transaction", True), ("shell", False)]
    assert not list(tmp_path.glob("episodes/*.partial"))


def test_a_call_sent_just_before_leaving_counts(tmp_path):
    with Wire(tmp_path) as wire:
        wire.call("get_task")
        wire.send(rpc("tools/call", name="send_transaction", arguments=WRAP))
        wire.process.stdout.close()
        wire.process.stdin.close()
        assert wire.process.wait(120) == 0
    assert records(tmp_path)[0].verdict.outcome == "pass"


def test_a_command_stopped_in_a_transaction_is_scored(tmp_path):
    attempt = wrap_attempt(tmp_path)
    attempt.episode.instance.react = lambda episode: until(lambda: episode.workspace._interrupted)
    command = f"cast send {WRAP['to']} --value {AMOUNT} --private-key $PRIVATE_KEY"
    threading.Thread(target=attempt.call, args=("shell", {"command": command})).start()
    until(lambda: evm(attempt.episode).moves)
    assert attempt.close().verdict.outcome == "pass"


def test_servers_on_one_folder_number_their_attempts(tmp_path):
    with ExitStack() as stack:
        unused, killed, first = (stack.enter_context(Wire(tmp_path)) for _ in range(3))
        unused.process.stdin.close()
        assert unused.process.wait(120) == 0
        assert not list(tmp_path.iterdir())
        killed.call("send_transaction", WRAP)
        first.call("get_task")
        killed.process.kill()
        first.process.stdin.close()
        first.process.wait(120)
    with Wire(tmp_path) as restarted:
        restarted.call("send_transaction", WRAP)
        restarted.call("submit")
    assert [(r.attempt, r.verdict.outcome) for r in records(tmp_path)] == [(2, "fail"), (3, "pass")]
    with pytest.raises(Refused, match=r"unscored\. Graded now, what it holds is a pass"):
        replay(Record.read(tmp_path / "episodes/wrap-eth.3.1.partial"))


class Installing(Family):
    """wrap-eth, with a world that is there once `installed` is set, unless there is a `fault`."""

    def __init__(self, fault=None):
        super().__init__("wrap-eth", load_task("wrap-eth").goal)
        self.installed, self.fault = threading.Event(), fault

    def install(self, options):
        assert self.installed.wait(120)
        if self.fault:
            raise self.fault
        super().install(options)


def test_a_slow_first_start_times_no_client_out(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "HANDSHAKE_SECONDS", 0.1)
    monkeypatch.setattr(session, "CALL_SECONDS", 0.1)
    attempt = wrap_attempt(tmp_path, task := Installing())

    async def play(ticket):
        async with http_client(ticket.url, ticket.token) as client:
            assert "Call `get_task` first" in client.instructions
            early = await client.call_tool("get_task")
            assert early.is_error and "still installing" in early.content[0].text
            monkeypatch.setattr(session, "CALL_SECONDS", 120)
            task.installed.set()
            assert PARAMS["amount"] in (await client.call_tool("get_task")).content[0].text

    with HttpServer(tmp_path) as server:
        anyio.run(play, server.add(attempt))
    assert len(attempt.record.steps) == 1


def test_our_own_failure_is_unscored(tmp_path):
    task = Installing(InfrastructureError("the download was cut off"))
    task.installed.set()

    async def play(ticket):
        async with http_client(ticket.url, ticket.token) as client:
            return [await client.call_tool(name) for name in ("get_task", "submit")]

    with HttpServer(tmp_path) as server:
        results = anyio.run(play, server.add(wrap_attempt(tmp_path, task)))
    assert all(result.is_error and "unscored" in result.content[0].text for result in results)
    verdict = records(tmp_path)[0].verdict
    assert (verdict.outcome, verdict.reward, verdict.cause) == ("unscored", None, "the download was cut off")
