"""Prints every target with its figure, beside its peer from the same run."""

import argparse
import asyncio
import importlib.util
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

import endpoint
import families
import psutil
import revisions
import vector
from mcp import Client, StdioServerParameters
from peers import tuned_anvil
from standard_episode import ROUNDS, gym_episode, kilobytes_per_live_episode, rate

from chaingym import Episode
from chaingym.authoring.tokens import USDC
from chaingym.networks.evm.script import call_arguments

CHAINGYM = [sys.executable, "-m", "chaingym"]
STARTS = 3  # of each command
CALLS = 25  # within a task's step budget


def row(what: str, target: str, ours: str, peer: str = "") -> None:
    print(f"| {what} | {target} | {ours} | {peer} |", flush=True)


def token_counts() -> None:
    """Of the first release's families. The tokenizer is no dependency of chaingym, so it may be missing."""
    if not importlib.util.find_spec("tokenizers"):
        row("tokens", "900 and 3,000", "not counted: add `--with tokenizers==1.0.1` to `uv run`")
        return
    import tokens

    tokenizer = tokens.Tokenizer.from_pretrained(tokens.MODEL).compile()
    played = (it for seed in tokens.SEEDS for it in tokens.played(seed))
    released = (it for it in played if not it["task"].startswith(tokens.AFTER_THE_FIRST_RELEASE))
    counts = [tokens.count(trajectory, tokenizer) for trajectory in released]
    row("tokens of the tool schemas", "900", f"{median(it['schemas'] for it in counts):,.0f}")
    row("tokens of the median reference trajectory", "3,000", f"{median(it.total() for it in counts):,.0f}")


def standard_episode() -> None:
    with tuned_anvil() as (tuned, _):
        ours = gym_episode()
        ours(), tuned()
        rounds = [(rate(ours), rate(tuned)) for _ in range(ROUNDS)]
    a, b = map(median, zip(*rounds, strict=True))
    row("the standard episode", "5x", f"{a:.0f}/s, {median(x / y for x, y in rounds):.1f}x", f"{b:.0f}/s")


def every_family() -> None:
    ratios = [profile.ratio for profile in families.profiles().values()]
    ours = f"median {median(ratios):.1f}x; {sum(ratio < 1.5 for ratio in ratios)} of {len(ratios)} under 1.5x"
    row("families that send a transaction", "median 4x, none under 1.5x", ours, "mining their transactions")


def live_episode() -> None:
    """In a new process, since this one has freed memory that the episodes would take first."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        row("a live episode", "15 KB", f"{pool.submit(kilobytes_per_live_episode).result():.1f} KB")


def vector_env() -> None:
    ours, theirs, ratio = vector.rates()
    row("the vector env", "6x", f"{ours:.0f}/s, {ratio:.1f}x", f"{theirs:.0f}/s")


def beside(revision: str) -> None:
    """Each job runs once untimed on each task, since a machine compiles a task's own code only once."""
    with (
        revisions.checkout(revision) as earlier,
        revisions.worker(revisions.ROOT) as today,
        revisions.worker(earlier) as then,
    ):

        def compare(what: str, target: str, job: str, tasks: Sequence[str]) -> None:
            for task in dict.fromkeys(tasks):
                today(job, task), then(job, task)
            pairs = [(today(job, task), then(job, task)) for task in tasks]
            ours, theirs = (median(cost.seconds for cost in side) for side in zip(*pairs, strict=True))
            ratio, cpu = median(a.seconds / b.seconds for a, b in pairs), median(a.cpu / b.cpu for a, b in pairs)
            row(what, target, f"{ours:.2f} s, {ratio:.2f}x ({cpu:.2f}x in CPU time)", f"{theirs:.2f} s at {revision}")

        compare("grading a `test` or `audit` task", "0.4x", "grade", revisions.SUITE_TASKS)
        compare("`forge test` after an edit", "0.36x", "edit", [revisions.EDITED_TASK] * STARTS)
        compare("an episode's first `forge test`, on its chain", "", "fork", ["wrap-eth"] * STARTS)


def eth_calls() -> None:
    ((what, ours, plain),) = endpoint.rows(endpoint.CALLS, "")
    row(what, "1x", f"{ours:.2f} s, {ours / plain:.1f}x", f"{plain:.2f} s on a plain Anvil")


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
    rounds = [[asyncio.run(_session(command)) for command in commands] for _ in range(STARTS)]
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


def commands() -> None:
    for command in ("list", "--help"):
        row(f"`chaingym {command}`", "0.4 s", f"{median(seconds(command) for _ in range(STARTS)):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="the parts of the table to print (default: all)")
    parser.add_argument(
        "--beside", default=revisions.FIRST_RELEASE, metavar="REVISION", help="default: the first release"
    )
    parser.add_argument("--cold", action="store_true", help="add a first run, which downloads")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts = {
            "tokens": token_counts,
            "episode": standard_episode,
            "vector": vector_env,
            "families": every_family,
            "memory": live_episode,
            "forge": lambda: beside(given.beside),
            "endpoint": eth_calls,
            "mcp": lambda: mcp(scratch),
            "commands": commands,
            "long": long_episode,
        }
        if unknown := set(given.parts) - parts.keys():
            parser.error(f"there is no part {min(unknown)}. Choose from {', '.join(parts)}.")
        print("| what | target | chaingym | peer |\n|---|---|---|---|")
        for name in given.parts or parts:
            parts[name]()
        if given.cold:
            first_run(scratch)


if __name__ == "__main__":
    main()
