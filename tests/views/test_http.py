import http.client
import json
import os
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx2
import pytest

from chaingym import task_ids
from chaingym.networks.evm.network import evm
from chaingym.tool_server.guard import host_name
from chaingym.tool_server.http import MAX_BODY_BYTES, HttpServer
from views.support import CHAINGYM, PARAMS, SERVE, WRAP, http_client, records, rpc, until, web, wrap_attempt

NEW = {"task": "wrap-eth", "seed": 3, "params": PARAMS}


@pytest.fixture
def server(tmp_path):
    with HttpServer(tmp_path, max_episodes=3) as server:
        yield server


@pytest.fixture
def admin(server):
    with httpx2.Client(base_url=server.url, **web(server.admin_token)) as client:
        yield client


def call(url, token, *action):
    async def play():
        async with http_client(url, token) as client:
            return await client.call_tool(*action)

    return anyio.run(play)


def test_episodes_are_created_graded_and_closed_apart(admin, tmp_path):
    right, wrong, unused = (admin.post("/episodes", json=NEW | {"agent": {"name": "x"}}).json() for _ in range(3))
    assert admin.post("/episodes", json=NEW).status_code == 429
    assert right["params"] == PARAMS and right["wallet"] in right["prompt"]
    call(right["url"], right["token"], "send_transaction", WRAP)
    call(wrong["url"], wrong["token"], "get_task")

    graded = admin.post(f"/episodes/{right['id']}/grade").json()
    assert (graded["outcome"], graded["reward"]) == ("pass", 1.0)
    assert "over" in call(right["url"], right["token"], "send_transaction", WRAP).content[0].text
    assert admin.delete(f"/episodes/{right['id']}").json() == graded
    assert admin.delete(f"/episodes/{wrong['id']}").json()["reward"] == 0.0
    assert admin.delete(f"/episodes/{unused['id']}").json()["record"] is None
    assert admin.delete("/episodes/none").status_code == 404
    assert httpx2.post(right["url"], json=rpc("tools/list"), **web(right["token"])).status_code == 401
    assert [(record.attempt, record.agent.name) for record in records(tmp_path)] == [(1, "x"), (2, "x")]


def test_health_and_tasks_need_no_token(server):
    assert httpx2.get(f"{server.url}/health", **web()).json()["status"] == "ok"
    rows = {row["id"]: row for row in httpx2.get(f"{server.url}/tasks", **web()).json()}
    assert rows.keys() == set(task_ids()) and rows["send-eth"]["track"] == "execute"


def test_each_token_opens_only_its_own_door(server, admin):
    episode = admin.post("/episodes", json=NEW).json()
    for token in (None, "wrong", episode["token"]):
        for method, path in [("POST", ""), ("POST", f"/{episode['id']}/grade"), ("DELETE", f"/{episode['id']}")]:
            assert httpx2.request(method, f"{server.url}/episodes{path}", json=NEW, **web(token)).status_code == 401
    for token in (None, "wrong", server.admin_token, episode["id"]):
        assert httpx2.post(episode["url"], json=rpc("tools/list"), **web(token)).status_code == 401


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "Invalid JSON"),
        ("[" * 5000, "Invalid JSON"),
        ('{"task": "wrap-et"}', "Did you mean wrap-eth"),
        ('{"task": "wrap-eth", "sed": 1}', "sed"),
        ('{"task": "wrap-eth", "gas_weight": 2}', "gas_weight"),
        ('{"task": "wrap-eth", "params": {"amount": "lots"}}', "amount"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_request_is_told_its_cause(admin, body, cause):
    response = admin.post("/episodes", content=body)
    assert response.status_code == 400 and cause in response.json()["error"]


def test_a_body_may_come_from_a_file_saved_on_windows(admin):
    opened = admin.post("/episodes", content=(json.dumps(NEW) + "\r\n").encode("utf-8-sig")).json()
    assert admin.delete(f"/episodes/{opened['id']}").status_code == 200


def test_bodies_are_bounded(admin):
    episode, body = admin.post("/episodes", json=NEW).json(), {"task": "x" * MAX_BODY_BYTES}
    assert admin.post("/episodes", json=body).status_code == 413
    assert httpx2.post(episode["url"], json=body, **web(episode["token"])).status_code == 413


@pytest.mark.parametrize("bind", ["127.0.0.1", "0.0.0.0"])
def test_host_and_origin_are_guarded_at_any_bind_address(tmp_path, bind):
    with HttpServer(tmp_path, host=bind, allowed_hosts=["Gym.test"]) as server:
        ticket = server.add(wrap_attempt(tmp_path))
        for headers, status in [
            ({}, 200),
            ({"Host": "localhost:1"}, 200),
            ({"Host": "gym.test:8765"}, 200),
            ({"Origin": server.url}, 200),
            ({"Host": "other.test"}, 421),
            ({"Host": "127.0.0.1.other.test"}, 421),
            ({"Origin": "http://other.test"}, 403),
            ({"Origin": "null"}, 403),
        ]:
            with httpx2.Client(**web(ticket.token)) as client:
                assert client.post(ticket.url, json=rpc("tools/list"), headers=headers).status_code == status
                control = client.post(f"{server.url}/episodes", headers=headers)
                assert control.status_code == (401 if status == 200 else status)


def test_host_names():
    assert {host_name(host) for host in ("::1", "[::1]", "[::1]:80")} == {"::1"}


def test_an_idle_episode_expires_and_keeps_its_result(tmp_path):
    with HttpServer(tmp_path, idle_seconds=0.2) as brief:
        attempt = wrap_attempt(tmp_path)
        attempt.call("send_transaction", WRAP)
        ticket = brief.add(attempt)
        brief.add(wrap_attempt(tmp_path))
        until(lambda: not brief.sessions.open)
        result = httpx2.post(f"{brief.url}/episodes/{ticket.id}/grade", **web(brief.admin_token)).json()
    assert result["reward"] == 1.0
    assert len(records(tmp_path)) == 1


def test_stuck_calls_block_no_other_episode(tmp_path):
    stuck, release = wrap_attempt(tmp_path), threading.Event()
    evm(stuck.episode).react = lambda *_: release.wait(120)
    with HttpServer(tmp_path) as server, ThreadPoolExecutor(45) as pool:
        slow, quick = server.add(stuck), server.add(wrap_attempt(tmp_path))
        with httpx2.Client(**web(slow.token)) as client:
            wait = rpc("tools/call", name="wait", arguments={"seconds": 1})
            queued = [pool.submit(client.post, slow.url, json=wait) for _ in range(45)]  # over anyio's 40 threads
            try:
                until(lambda: evm(stuck.episode).moves)
                assert not call(quick.url, quick.token, "send_transaction", WRAP).is_error
                assert server.sessions.open[slow.id].idle_seconds == 0
                assert not any(request.done() for request in queued)
            finally:
                release.set()
            assert {request.result().status_code for request in queued} == {200}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_long_call_reports_progress_to_a_client_that_asks(server, tmp_path, monkeypatch, mode):
    monkeypatch.setattr("chaingym.tool_server.server.PROGRESS_SECONDS", 0.02)
    attempt, release, beats = wrap_attempt(tmp_path), threading.Event(), []
    evm(attempt.episode).react = lambda *_: release.wait(60)
    ticket = server.add(attempt)

    async def heard(progress, total, message):
        beats.append(progress)
        if len(beats) == 3:
            release.set()

    async def wait():
        async with http_client(ticket.url, ticket.token, mode) as client:
            return await client.call_tool("wait", {"seconds": 1}, progress_callback=heard)

    assert not anyio.run(wait).is_error and beats[:3] == [1, 2, 3]
    plain = httpx2.post(ticket.url, json=rpc("tools/call", name="get_task"), **web(ticket.token))
    assert plain.headers["content-type"] == "application/json"


def test_a_call_whose_client_has_gone_does_not_run_later(tmp_path):
    server, attempt = HttpServer(tmp_path), wrap_attempt(tmp_path)
    ticket = server.add(attempt)
    gone = http.client.HTTPConnection(server.url.removeprefix("http://"))
    headers = web(ticket.token)["headers"] | {"Content-Type": "application/json", "Accept": "*/*"}
    gone.request("POST", "/mcp", json.dumps(rpc("tools/call", name="send_transaction", arguments=WRAP)), headers)
    gone.close()
    with server:
        call(ticket.url, ticket.token, "get_task")
    assert [step.name for step in attempt.episode.steps] == ["get_task"]


def test_the_command_grades_on_sigterm(tmp_path):
    wrap_attempt(tmp_path)
    command = [*CHAINGYM, *SERVE, "--http", "--port", "0", "--out", tmp_path]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=os.environ | {"CHAINGYM_ADMIN_TOKEN": "mine"}
    ) as process:
        try:
            line = json.loads(process.stdout.readline())
            assert line["url"].startswith("http://127.0.0.1:") and "admin_token" not in line
            assert httpx2.post(f"{line['url']}/episodes", json=NEW, **web("mine")).status_code == 201
            call(line["episode"]["url"], line["episode"]["token"], "send_transaction", WRAP)
        finally:
            process.terminate()
        assert process.wait(120) == 0
    assert [record.verdict.outcome for record in records(tmp_path)] == ["pass"]
