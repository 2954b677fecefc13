"""Each track and language through each interface, in Markdown: `python benchmarks/interfaces.py [PART...]`.

The parts are `tracks`, `large`, `rpc` and `commands`. A task's id in place of a part gives its row of `tracks`.
"""

import itertools
import secrets
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import PurePath

import endpoint
import targets
import views

from chaingym import Episode
from chaingym.authoring.tokens import USDC
from chaingym.env.registry import load_task, select
from chaingym.networks.evm.abi import calldata
from chaingym.networks.evm.script import Script, call_arguments
from chaingym.protocols.multicall3.deployment import MULTICALL3
from chaingym.toolchain.process import scratch

TASKS = (
    "aave-borrow",
    "quiz-calldata",
    "build-batch-auction",
    "translate-treasury-whole-solidity",
    "test-name-registry",
    "secure-escrow",
    "audit-payment-channel",
    *(f"build-bridge-whole-{language}" for language in ("vyper", "near-rust", "sui-move", "aptos-move", "cairo")),
)
LARGE_TASK = "aave-close-leverage"  # for its budget of steps
CELL_SECONDS = 1.0  # a figure is the median of the episodes that start within this time, after one to warm up
MOST_ROUNDS = 15
SLOW_SECONDS = 5.0  # what takes longer through `Episode` goes through no other view
COMMENT = {".sol": "//", ".rs": "//", ".move": "//", ".cairo": "//", ".vy": "#"}

Calls = Callable[[int], list[dict]]  # of the episode with this seed
_seeds = itertools.count(2 * 10**6)


def call(name: str, **arguments: object) -> dict:
    return {"name": name, "arguments": arguments}


def reference(task: str, seed: int, params: dict | None = None) -> list[dict]:
    """The reference's calls. Each source gains a random comment, so that no compiler has seen it."""
    with Episode(task, seed, params) as episode:
        episode.instance.solve(Script(episode))
    calls = [call(step.name, **step.arguments) for step in episode.steps]
    for arguments in (each["arguments"] for each in calls if each["name"] in ("write_file", "edit_file")):
        if comment := COMMENT.get(PurePath(arguments["path"]).suffix):
            arguments["content" if "content" in arguments else "new"] += f"\n{comment} {secrets.token_hex()}\n"
    return calls if episode.done else [*calls, call("submit")]


def large_inputs() -> Iterator[tuple[str, list[dict]]]:
    """Each is an episode of `LARGE_TASK`, which the calls leave unsolved."""
    text = "".join(f"line {number} of the café's ledger\n" for number in range(60_000))
    write, edit = (
        call("write_file", path="big.txt", content=text),
        call("edit_file", path="big.txt", old="e 777 ", new=""),
    )
    yield "a 2 MB file: write, edit, read 20 times", [write, edit, *[call("read_file", path="big.txt")] * 20]
    many = call("shell", command="mkdir many; cd many; seq 5000 | split -l 1 -a 4")
    looks = [call("shell", command="ls many | wc -l"), call("write_file", path="a", content=""), call("list_files")]
    yield "5,000 files, then 21 calls", [many, *looks * 7]
    reads = [(USDC.address, calldata("balanceOf(address)", f"0x{n:040x}")) for n in range(500)]
    batch = call_arguments(MULTICALL3, "aggregate((address,bytes)[])(uint256,bytes[])", [reads])
    yield "an array of 500 calls: read, then send", [call("call_contract", **batch), call("send_transaction", **batch)]
    yield "3 MB of shell output, 5 times", [call("shell", command="seq 450000")] * 5
    transfers = (call("send_transaction", to=f"0x{4096 + n:040x}", value="1") for n in range(49))
    pages = [call("read_file", path="lib/forge-std/src/Vm.sol")] * 49
    yield "98 steps: transfers, and replies of 10 KB", [*itertools.chain(*zip(transfers, pages, strict=True))]


def shown(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f} ms"


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    header = list(header)
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def median_seconds(play: views.Play, calls: Calls, outcome: str, warm_up: bool) -> float:
    def once() -> float:
        seed = next(_seeds)
        seconds, reply = play(seed, calls(seed))
        assert reply.rstrip(".").endswith(outcome), reply
        return seconds

    if warm_up:
        once()
    end = time.monotonic() + CELL_SECONDS
    return statistics.median(once() for n in range(MOST_ROUNDS) if not n or time.monotonic() < end)


def by_view(what: str, cases: Iterable[tuple[str, str, Calls]], outcome: str) -> None:
    def row(label: str, task: str, calls: Calls) -> Iterator[str]:
        yield label
        times = []
        for view in every.values():
            if times and times[0] > SLOW_SECONDS:
                yield ""
                continue
            with view(task) as play:
                times.append(median_seconds(play, calls, outcome, warm_up=view is not views.stdio))
            yield shown(times[-1])

    with views.http_server() as http:
        every = {"`Episode`": views.episode, "Gymnasium": views.gymnasium, "vector env": views.vector}
        every |= {"MCP, HTTP": http, "MCP, stdio": views.stdio}
        table([what, *every], itertools.starmap(row, cases))


def tracks(tasks: Iterable[str] = TASKS) -> None:
    """The calls are found in another process, which leaves nothing in this one's caches."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:

        def calls(task: str, seed: int) -> list[dict]:
            return pool.submit(reference, task, seed).result()

        allowed = (task for task in tasks if not load_task(task).refusal())
        by_view("the reference episode of", ((f"`{task}`", task, partial(calls, task)) for task in allowed), "pass")


def large() -> None:
    for label, calls in large_inputs():
        with Episode(LARGE_TASK) as episode:
            assert all(episode.call(**each).ok for each in calls), label
    cases = ((label, LARGE_TASK, lambda _, calls=calls: [*calls, call("submit")]) for label, calls in large_inputs())
    by_view("an episode with", cases, "fail")


def rpc() -> None:
    rows = ((label, shown(ours), shown(plain) if plain else "") for label, ours, plain in endpoint.rows())
    table(["in the sandbox", "chaingym", "a plain Anvil"], rows)


def commands() -> None:
    """Each runs once. The peer of `run` is the same episodes through `Episode`, in this process and with no records."""

    def peer(names: list[str], seeds: int) -> str:
        start = time.perf_counter()
        for task, seed in itertools.product(select(names), range(seeds)):
            with Episode(task, seed) as episode:
                assert episode.prompt
                episode.instance.solve(Script(episode))
                assert episode.grade().reward == 1
        return shown(time.perf_counter() - start)

    def row(command: str, note: str = "") -> list[str]:
        return [f"`{command}`{note}", shown(targets.seconds(*command.split(), cwd=scratch()))]

    def rows() -> Iterator[list[str]]:
        everything = f", {5 * len(select(['execute']))} episodes"
        yield [*row("run send-eth --agent reference --out small"), peer(["send-eth"], 1)]
        yield [*row("run execute --agent reference --seeds 5 --out large", everything), peer(["execute"], 5)]
        yield [*row("run execute --agent reference --seeds 5 --out large", ", resumed when finished"), ""]
        for command in ("report small", "report large", "check send-eth", "check aave-borrow", "check secure-escrow"):
            yield [*row(command), ""]

    table(["command", "chaingym", "its episodes through `Episode`, on one core"], rows())


PARTS = {part.__name__: part for part in (tracks, large, rpc, commands)}

if __name__ == "__main__":
    names = sys.argv[1:] or PARTS
    if named := [name for name in names if name not in PARTS]:
        tracks(named)
    for name in filter(PARTS.__contains__, names):
        PARTS[name]()
