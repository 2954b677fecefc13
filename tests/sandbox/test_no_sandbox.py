"""A machine that has no sandbox: its back end is Docker, and no engine listens at its socket."""

import json
import tempfile

import gymnasium as gym
import httpx2
import pytest
from views.support import chaingym, records, rpc, web

from chaingym import Episode, InfrastructureError
from chaingym.env.no_sandbox import NO_SHELL
from chaingym.env.sandbox import start_sandbox
from chaingym.networks.evm.script import Script
from chaingym.results.attempt import Attempt
from chaingym.results.config import MCP_AGENT
from chaingym.results.replay import replay
from chaingym.tool_server.http import HttpServer

CAUSE = "No Docker engine answers"
NEED_ONE = ["build-stablecoin", "quiz-selectors", "delegated-batch"]


@pytest.fixture
def bare_machine(monkeypatch, tmp_path):
    monkeypatch.setenv("CHAINGYM_SANDBOX", "docker")
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")


def test_with_a_sandbox_nothing_is_said(caplog):
    with gym.make("chaingym/send-eth-v0") as env:
        assert NO_SHELL not in env.reset(seed=0)[0] and not caplog.text
        assert env.step({"name": "shell", "arguments": {"command": "true"}})[4]["ok"]


def test_an_onchain_task_is_played_without_the_shell_and_both_are_told(bare_machine, caplog):
    with gym.make("chaingym/send-eth-v0") as env:
        prompt, info = env.reset(seed=0)
        assert NO_SHELL in prompt and NO_SHELL in info["rules"] and CAUSE in caplog.text
        assert "no tool 'shell'" in env.step({"name": "shell", "arguments": {"command": "true"}})[0]
        episode = env.unwrapped.episode
        episode.instance.solve(Script(episode))
        assert episode.grade().outcome == "pass"


def test_a_shell_call_does_not_void_an_episode_that_no_view_started(bare_machine):
    with Episode("send-eth") as episode:
        assert NO_SHELL in episode.call("shell", {"command": "true"})
        assert episode.grade().outcome == "fail"


@pytest.mark.parametrize("task", NEED_ONE)
def test_a_task_that_needs_one_is_refused_at_the_start_and_can_still_be_read(bare_machine, task):
    with gym.make(f"chaingym/{task}-v0") as env, pytest.raises(InfrastructureError, match=f"needs a sandbox.*{CAUSE}"):
        env.reset(seed=0)
    with Episode(task) as episode:
        assert episode.prompt


def test_the_server_says_so_in_its_handshake_and_its_control_api(bare_machine, tmp_path):
    with HttpServer(tmp_path) as server:
        refused = httpx2.post(f"{server.url}/episodes", json={"task": NEED_ONE[0]}, **web(server.admin_token))
        assert refused.status_code == 503 and CAUSE in refused.text
        ticket = server.add(Attempt(Episode(NEED_ONE[1]), MCP_AGENT, tmp_path))
        assert CAUSE in httpx2.post(ticket.url, json=rpc("tools/call", name="get_task"), **web(ticket.token)).text
        hello = rpc("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "", "version": ""})
        assert CAUSE in httpx2.post(ticket.url, json=hello, **web(ticket.token)).text


def test_a_run_says_so_first_and_its_results_show_that_there_was_no_shell(bare_machine, tmp_path, monkeypatch):
    out = tmp_path / "run"
    assert CAUSE in " ".join(
        chaingym("run", "send-eth", NEED_ONE[0], "--agent", "reference", "--out", out).stderr.split()
    )
    code, payment = records(out)
    assert (code.verdict.outcome, code.steps, payment.verdict.outcome) == ("unscored", (), "pass")
    assert "shell" not in json.loads((out / "run.json").read_text())["options"]["tools"]
    terminal = chaingym("run", "send-eth", "--agent", "terminal", "--model", "m", "--endpoint", "http://127.0.0.1:9")
    assert terminal.returncode == 2 and "needs a sandbox" in terminal.stderr
    monkeypatch.undo()
    replay(payment)


def test_a_temporary_folder_that_cannot_be_written_is_named_as_the_cause(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    with pytest.raises(InfrastructureError, match=r"did not start.*gone"):
        start_sandbox(backend="bubblewrap")
