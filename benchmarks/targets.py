"""Each interface against its target, beside its peer from the same run. `--cold` adds a first run, which downloads."""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import families
import psutil
from mcp import Client, StdioServerParameters
from peers import tuned_anvil
from standard_episode import ROUNDS, gym_episode, rate

from chaingym import Episode
from chaingym.authoring.tokens import USDC
from chaingym.networks.evm.script import call_arguments

CHAINGYM = [sys.executable, "-m", "chaingym"]
CALLS = 25  # within a task's step budget


def row(what: str, target: str, ours: str, peer: str = "") -> None:
    print(f"| {what} | {target} | {ours} | {peer} |", flush=True)


def standard_episode() -> None:
    with tuned_anvil() as (tuned, _):
        ours = gym_episode()
        ours(), tuned()
        rounds = [(rate(ours), rate(tuned)) for _ in range(ROUNDS)]
    a, b = map(median, zip(*rounds, strict=True))
    row("the standard episode", "5x", f"{a:.0f}/s, {median(x / y for x, y in rounds):.1f}x", f"{b:.0f}/s")


def every_family() -> None:
    ratios = [profile.ratio for profile in families.profiles().values()]
    slow = sum(ratio < 2 for ratio in ratios)
    row("every family", "median 4x, none under 2x", f"median {median(ratios):.1f}x; {slow} of {len(ratios)} under 2x")


async def _session(command: list[str]) -> tuple[float, float]:
    start = time.perf_counter()
    async with Client(StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ))) as client:
        await client.list_tools()
        ready, calls = time.perf_counter() - start, []
        for _ in range(CALLS):
            start = time.perf_counter()
            await client.call_tool("lookup", {"query": "block"})
            calls.append(time.perf_counter() - start)
    return ready, median(calls)


def mcp(folder: str) -> None:
    commands = (
        [*CHAINGYM, "serve", "send-eth", "--out", folder],
        [sys.executable, str(Path(__file__).with_name("empty_server.py"))],
    )
    rounds = [[asyncio.run(_session(command)) for command in commands] for _ in range(ROUNDS)]
    (ready, call), (peer_ready, peer_call) = ([median(r[side][n] for r in rounds) for n in (0, 1)] for side in (0, 1))
    row("an MCP call", "+1 ms", f"{call * 1000:.2f} ms", f"{peer_call * 1000:.2f} ms")
    row("`serve` to its tool list", "+0.3 s", f"{ready:.2f} s", f"{peer_ready:.2f} s")


def seconds(*arguments: str, **options) -> float:
    start = time.perf_counter()
    subprocess.run([*CHAINGYM, *arguments], check=True, capture_output=True, **options)
    return time.perf_counter() - start


def long_episode() -> None:
    """Each transfer is to a new account, so the overlay grows by a slot each time."""
    tenth, last = [], []
    for seed in range(ROUNDS):
        with Episode("send-token", seed, {"token": "USDC"}, max_steps=600) as episode, families.metered() as meter:
            times = []
            for number in range(500):
                transfer = call_arguments(USDC.address, "transfer(address,uint256)", [f"0x{4096 + number:040x}", 1])
                start, meter["seconds"] = time.perf_counter(), 0
                assert episode.call("send_transaction", transfer).ok
                times.append((time.perf_counter() - start, meter["seconds"]))
        tenth.append(times[9]), last.append(times[-1])
    (a, a_waits), (b, b_waits) = ([1000 * median(part) for part in zip(*t, strict=True)] for t in (last, tenth))
    ours = f"{a:.2f} ms ({a_waits:.2f} in Anvil), {a / b:.1f}x"
    row("the 500th transaction", "3x the tenth", ours, f"{b:.2f} ms ({b_waits:.2f} in Anvil)")


def first_run(folder: str) -> None:
    before = psutil.net_io_counters().bytes_recv
    taken = seconds("run", "--agent", "reference", cwd=folder, env=os.environ | {"CHAINGYM_CACHE": f"{folder}/cache"})
    row("the first run", "90 s", f"{taken:.0f} s, {(psutil.net_io_counters().bytes_recv - before) / 1e6:.0f} MB")


if __name__ == "__main__":
    print("| what | target | chaingym | peer |\n|---|---|---|---|")
    standard_episode()
    every_family()
    with tempfile.TemporaryDirectory() as scratch:
        mcp(scratch)
        for command in ("list", "--help"):
            row(f"`chaingym {command}`", "0.4 s", f"{median(seconds(command) for _ in range(ROUNDS)):.2f} s")
        long_episode()
        if "--cold" in sys.argv:
            first_run(scratch)
