"""Many MCP clients at once on one loopback server: isolation, tokens, calls in order, and replies that are lost.

uv run python soak/clients.py [--clients N]
"""

import argparse
import json
import re
import ssl
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from chaingym.results.record import Record
from chaingym.tool_server.http import HttpServer

BURST = 3  # calls that each client has in flight together
TLS = ssl.create_default_context()  # never used, but each client would load its own


def web(server, token):
    headers = {"Authorization": f"Bearer {token}"}
    return httpx2.AsyncClient(base_url=server.url, headers=headers, timeout=300, trust_env=False, verify=TLS)


async def hang_up_on(server, token, arguments, seconds):
    """Send a transaction, and leave without reading the reply."""
    call = {"name": "send_transaction", "arguments": arguments}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    head = f"POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\nContent-Length: {len(body)}\r\n"
    head += "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n\r\n"
    async with await anyio.connect_tcp("127.0.0.1", httpx2.URL(server.url).port) as stream:
        await stream.send((head + body).encode())
        await anyio.sleep(seconds)


async def play(server, number, episodes, everyone, totals):
    """All have the same task, seed and wallet, so anything that leaked between them would show."""
    episode, other = episodes[number], episodes[number - 1]
    async with (
        web(server, episode["token"]) as http,
        Client(streamable_http_client(episode["url"], http_client=http)) as client,
    ):

        async def call(name, **arguments):
            result = await client.call_tool(name, arguments)
            assert not result.is_error, result
            return result.content[0].text

        await call("write_file", path="mine", content=str(number))
        totals["connected"] += 1
        if totals["connected"] == len(episodes):
            everyone.set()
        await everyone.wait()
        assert (await http.delete(f"/episodes/{other['id']}")).status_code == 401
        async with anyio.create_task_group() as group:
            for _ in range(BURST):
                group.start_soon(partial(call, "send_transaction", to=episode["wallet"], value=number))
        if pays := number % 2:
            payment = {"to": episode["params"]["recipient"], "value": f"{episode['params']['amount']} ether"}
            await hang_up_on(server, episode["token"], payment, number % 3)
            landed = f"(nonce {BURST})" in await call("lookup", query="history")
            totals["landed unanswered" if landed else "sent again"] += 1
            if not landed:
                await call("send_transaction", **payment)
        assert await call("read_file", path="mine") == str(number)
        nonces = re.findall(r"\(nonce (\d+)\)", await call("lookup", query="history"))
        assert list(map(int, reversed(nonces))) == list(range(BURST + pays)), nonces  # History is newest first.
        assert f"Result: {'pass' if pays else 'fail'}" in await call("submit")


async def crowd(server, count):
    totals, everyone = Counter(), anyio.Event()
    with anyio.fail_after(600):
        async with web(server, server.admin_token) as admin:
            episodes = [(await admin.post("/episodes", json={"task": "send-eth"})).json() for _ in range(count)]
            async with anyio.create_task_group() as group:
                for number in range(count):
                    group.start_soon(play, server, number, episodes, everyone, totals)
            for number, episode in enumerate(episodes):
                record = Record.read(Path((await admin.delete(f"/episodes/{episode['id']}")).json()["record"]))
                assert [move.value for move in record.moves[:BURST]] == [number] * BURST
                totals[record.verdict.outcome] += 1
    return totals


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=200)
    count = parser.parse_args().clients
    with tempfile.TemporaryDirectory() as folder, HttpServer(Path(folder)) as server:
        print(dict(anyio.run(crowd, server, count)))


if __name__ == "__main__":
    main()
