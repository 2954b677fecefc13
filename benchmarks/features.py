"""The CPU time of one episode of each feature through each interface: `python benchmarks/features.py [WORD...]`.

A figure counts this process and all that it starts, so that of MCP has the client's side and a handshake too. Commands
run in this process, but for the last column. `replay` confirms the last record of the MCP server.
Words choose the rows whose labels have them.
"""

import io
import itertools
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from multiprocessing import get_context
from typing import NamedTuple

import gymnasium as gym
import httpx2
import targets
import views
from interfaces import call, reference, shown, table
from revisions import cpu_seconds

from chaingym import Chat, Curriculum, Episode, Mix, VectorChat
from chaingym.cli import app
from chaingym.toolchain.process import scratch

_numbers = itertools.count(3 * 10**6)


class Case(NamedTuple):
    label: str
    task: str
    params: dict | None = None
    calls: list[dict] | None = None  # in place of the reference's
    rounds: int = 8  # since the system counts CPU time in steps of 10 ms
    without: tuple[str, ...] = ()  # the columns that cannot play it


def transfers(count: int) -> list[dict]:
    sends = (call("send_transaction", to=f"0x{4096 + n:040x}", value="1") for n in range(count))
    return [*sends, call("submit")]


NEW = "a new process"
RUNS = ("`run`", "`report`", "`dataset`")  # which play the reference, and take no pins
CASES = (
    Case("Solana", "solana-pay-team", without=("RPC",)),
    Case("Ethereum and Base", "base-bridge-swap"),
    Case("custody", "custody-pay-bills"),
    Case("the ledger, 9 moves", "aave-close-leverage", calls=transfers(9), rounds=4, without=RUNS),
    Case("the ledger, 90 moves", "aave-close-leverage", calls=transfers(90), rounds=2, without=RUNS),
    Case("optimize, a settlement", "optimize-debt-netting", {"size": 10}, rounds=1, without=("RPC", *RUNS)),
    Case("restore, prb-math", "restore-prb-math", {"instance": 0}, rounds=1, without=("RPC", "`dataset`")),
    Case("repair, cw-utils", "repair-cw-utils", {"instance": 0}, rounds=1, without=("RPC", "`dataset`")),
    Case(
        "stellar-tokens, not graded",
        "restore-stellar-tokens",
        calls=[call("list_files")],
        without=("vector env", "RPC", "MCP", "`replay`", *RUNS),
    ),
)


def mix_of(task: str) -> Mix:
    return Mix(tasks=task, held_out=())


@contextmanager
def chat(task: str, numbers: dict[int, int]) -> Iterator[views.Play]:
    """A mix hides its seeds, so `numbers` has the one from which it draws each."""

    def play(seed, calls, params):
        env.reset(seed=numbers[seed], options={"params": params})
        turns = [env.step({"role": "assistant", "tool_calls": [each]}) for each in calls]
        env.close()
        return 0.0, turns[-1][0][0]["content"]

    with closing(Chat(gym.make("chaingym/mixed-v0", tasks=task, held_out=()))) as env:
        yield play


@contextmanager
def rpc(task: str) -> Iterator[views.Play]:
    def play(seed, calls, params):
        with Episode(task, seed, params) as episode, episode.rpc() as node:
            for each in calls:
                request = {"jsonrpc": "2.0", "id": 1, "method": f"chaingym_{each['name']}"}
                client.post(node.url, json=request | {"params": [each["arguments"]]}).raise_for_status()
        return 0.0, episode.steps[-1].reply

    with httpx2.Client(trust_env=False, timeout=600) as client:
        yield play


def cpu(work: Callable[[], object], share: int = 1) -> str:
    before = cpu_seconds()
    work()
    return shown((cpu_seconds() - before) / share)


def command(*words: object) -> None:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as errors:
        status = app(list(map(str, words)), standalone_mode=False)
    assert not status, errors.getvalue()


def through_view(case: Case, view: Callable, pool: ProcessPoolExecutor, numbers: dict[int, int]) -> str:
    """Each episode has a new seed, whose calls are found in another process. One more is played first, to warm up."""

    def draw() -> tuple[int, list[dict]]:
        number = next(_numbers)
        seed = mix_of(case.task).draw(number)[1]
        numbers[seed] = number
        return seed, case.calls or pool.submit(reference, case.task, seed, case.params).result()

    def play_all(episodes: list[tuple[int, list[dict]]]) -> None:
        for seed, calls in episodes:
            reply = play(seed, calls, case.params)[1]
            assert case.calls or "pass" in reply, reply

    first, *episodes = (draw() for _ in range(case.rounds + 1))
    with view(case.task) as play:
        play_all([first])
        return cpu(partial(play_all, episodes), case.rounds)


def through_commands(case: Case) -> dict[str, Callable[[], str]]:
    folder, count = scratch() / case.task, case.rounds
    pins = [f"--param={name}={value}" for name, value in (case.params or {}).items()]

    def timed(*words: object, share: int = count) -> Callable[[], str]:
        return partial(cpu, partial(command, *words), share)

    def show() -> None:
        for seed in range(count):
            command("show", case.task, f"--seed={seed}", *pins)

    def replay() -> str:
        served = (path for path in (scratch() / "http").rglob("*.json") if case.task in str(path))
        return timed("replay", max(served, key=lambda path: path.stat().st_mtime), share=1)()

    return {
        "`show`": partial(cpu, show, count),
        "`run`": timed("run", case.task, "--agent=reference", f"--seeds={count}", "-j1", "--out", folder / "run"),
        "`report`": timed("report", folder / "run", "--out", folder / "report"),
        "`replay`": replay,
        "`dataset`": timed("dataset", case.task, "--solutions", f"--rows={count}", "--out", folder / "rows.jsonl"),
    }


def curriculum(slots: int, steps: int = 8) -> str:
    """Of one episode that gives up at once, with new weights at each step. The first steps load the tasks."""

    def play() -> None:
        for _ in range(steps):
            weigher.update(envs.step([{"role": "assistant", "content": "No."}] * slots)[4])
            envs.unwrapped.set_options({"weights": weigher.weights()})

    weigher = Curriculum()
    with closing(VectorChat(gym.make_vec("chaingym/mixed-v0", slots, workers=1))) as envs:
        envs.reset(seed=0)
        play()
        return cpu(play, slots * steps)


def start(*words: str) -> str:
    return cpu(partial(targets.seconds, *words, input=b"", cwd=scratch()))


def main(words: list[str]) -> None:
    def is_chosen(label: str) -> bool:
        return not words or any(word in label for word in words)

    def rows() -> Iterator[list[str]]:
        for case in (case for case in CASES if is_chosen(case.label)):
            cells = {name: partial(through_view, case, view, pool, numbers) for name, view in every.items()}
            cells |= through_commands(case)
            yield [case.label, *("" if name in (*case.without, NEW) else cells[name]() for name in columns)]
        for label, (column, cell) in single.items():
            if is_chosen(label):
                yield [label, *(cell() if name == column else "" for name in columns)]

    single = {
        "a curriculum, 4 slots": ("vector env", partial(curriculum, 4)),
        "a curriculum, 40 slots": ("vector env", partial(curriculum, 40)),
        "`list`": (NEW, partial(start, "list")),
        "`show`, stellar-tokens": (NEW, partial(start, "show", "restore-stellar-tokens")),
        "`serve`, stellar-tokens": (NEW, partial(start, "serve", "restore-stellar-tokens")),
    }
    numbers: dict[int, int] = {}
    command("list")  # which fills the catalogue's cache
    with views.http_server() as http, ProcessPoolExecutor(1, get_context("spawn")) as pool:
        every = {
            "`Episode`": views.episode,
            "`gym.make`": views.gymnasium,
            "a mix's chat": partial(chat, numbers=numbers),
        }
        every |= {"vector env": views.vector, "MCP": http, "RPC": rpc}
        columns = [*every, *through_commands(CASES[0]), NEW]
        table(["CPU time for each episode", *columns], rows())


if __name__ == "__main__":
    main(sys.argv[1:])
