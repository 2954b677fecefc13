"""Real servers, clients and command lines for the tests of the views."""

import json
import subprocess
import sys
import time
from contextlib import asynccontextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from chaingym import Episode
from chaingym.authoring.tokens import WETH
from chaingym.results.attempt import Attempt
from chaingym.results.config import MCP_AGENT
from chaingym.results.record import Record
from chaingym.tasks.world import world

CHAINGYM = [sys.executable, "-m", "chaingym"]
AMOUNT = 10**18 + 1  # which a double cannot hold
PARAMS = {"amount": "1.000000000000000001"}
SERVE = ["serve", "wrap-eth", "--seed", "3", "--param", f"amount={PARAMS['amount']}"]
WRAP = {"to": WETH.address, "function": "deposit()", "value": AMOUNT}


def chaingym(*args, **options):
    command = [*CHAINGYM, *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=600, **options)


def wrap_attempt(folder, task="wrap-eth"):
    world()  # installed before any client's clock runs
    return Attempt(Episode(task, 3, PARAMS), MCP_AGENT, folder)


def records(folder):
    return [Record.read(path) for path in sorted(folder.glob("episodes/*.json"))]


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def stdio_client(folder, env, mode="auto"):
    args = [*CHAINGYM[1:], *SERVE, "--out", str(folder)]
    return Client(StdioServerParameters(command=sys.executable, args=args, env=env), mode=mode)


def web(token=None):
    return {"headers": {"Authorization": f"Bearer {token}"} if token else {}, "timeout": 120, "trust_env": False}


@asynccontextmanager
async def http_client(url, token, mode="auto"):
    async with (
        httpx2.AsyncClient(**web(token)) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        yield client


def rpc(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


class Wire:
    """A stdio server spoken to line by line, to send what the SDK's client would not."""

    def __init__(self, folder):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([*CHAINGYM, *SERVE, "--out", folder], stdin=pipe, stdout=pipe, text=True)
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "0"}}
        self.send(rpc("initialize", **hello))
        self.process.stdout.readline()
        self.send({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def send(self, message):
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def call(self, name, arguments=None):
        self.send(rpc("tools/call", name=name, arguments=arguments))
        return json.loads(self.process.stdout.readline())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.kill()
