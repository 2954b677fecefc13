"""Each view of an episode, as a function that plays given calls and gives the seconds that they took."""

import asyncio
import json
import os
import ssl
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial

import gymnasium as gym
import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from targets import CHAINGYM

from chaingym import Episode
from chaingym.toolchain.process import running, scratch

Play = Callable[..., tuple[float, str]]  # a seed, its calls and any pins -> seconds, and the last reply


@contextmanager
def episode(task: str) -> Iterator[Play]:
    def play(seed, calls, params=None):
        start = time.perf_counter()
        with Episode(task, seed, params) as episode:
            assert episode.prompt
            replies = [episode.call(**call) for call in calls]
        return time.perf_counter() - start, replies[-1]

    yield play


@contextmanager
def gymnasium(task: str) -> Iterator[Play]:
    def play(seed, calls, params=None):
        start = time.perf_counter()
        env.reset(seed=seed, options={"params": params})
        replies = [env.step(call)[0] for call in calls]
        env.close()
        return time.perf_counter() - start, replies[-1]

    with closing(gym.make(f"chaingym/{task}-v0")) as env:
        yield play


@contextmanager
def vector(task: str) -> Iterator[Play]:
    """One slot, so that nothing shares the round trips. The reset that is timed is the one that the last step makes."""

    def play(seed, calls, params=None):
        envs.reset(seed=seed, options={"params": params})
        start = time.perf_counter()
        infos = [envs.step([call])[4] for call in calls]
        return time.perf_counter() - start, infos[-1]["final_obs"][0]

    with closing(gym.make_vec(f"chaingym/{task}-v0", 1)) as envs:
        yield play


async def _over_mcp(transport, calls: list[dict]) -> tuple[float, str]:
    async with Client(transport) as client:
        await client.list_tools()
        start = time.perf_counter()
        results = [await client.call_tool(**call) for call in calls]
        return time.perf_counter() - start, results[-1].content[0].text


@contextmanager
def stdio(task: str) -> Iterator[Play]:
    """A new server for each episode, timed from its tool list. So the calls wait for its compilers to start."""

    def play(seed, calls):
        program, *arguments = [*CHAINGYM, "serve", task, "--seed", str(seed), "--out", str(scratch() / "stdio")]
        server = StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
        return asyncio.run(_over_mcp(stdio_client(server, subprocess.DEVNULL), calls))

    yield play


@contextmanager
def http_server() -> Iterator[Callable[[str], Iterator[Play]]]:
    """The view of one server for every task. An episode's creation and closing are timed, and its handshake is not."""

    context = ssl.create_default_context()  # which each client would otherwise make, at the cost of several episodes

    def bearing(token: str) -> dict:
        return {"headers": {"Authorization": f"Bearer {token}"}, "timeout": 600, "trust_env": False, "verify": context}

    async def connect(ticket, calls):
        async with httpx2.AsyncClient(**bearing(ticket["token"])) as client:
            return await _over_mcp(streamable_http_client(ticket["url"], http_client=client), calls)

    def play(task, seed, calls, params=None):
        created = control.post("/episodes", json={"task": task, "seed": seed, "params": params}).raise_for_status()
        seconds, reply = asyncio.run(connect(created.json(), calls))
        closed = control.delete(f"/episodes/{created.json()['id']}").raise_for_status()
        return seconds + (created.elapsed + closed.elapsed).total_seconds(), reply

    @contextmanager
    def http(task: str) -> Iterator[Play]:
        yield partial(play, task)

    command = [*CHAINGYM, "serve", "--http", "--port", "0", "--out", scratch() / "http"]
    with running(command, stdout=subprocess.PIPE) as server:
        address = json.loads(server.stdout.readline())
        with httpx2.Client(base_url=address["url"], **bearing(address["admin_token"])) as control:
            yield http
