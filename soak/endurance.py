"""Play many episodes in one process, and require flat memory, descriptors, threads, processes and temporary files.

    uv run python soak/endurance.py [--episodes N] [--minutes N]

Bounded caches fill during the first half, so the end is compared with the middle.
"""

import argparse
import gc
import sys
import time

import psutil
import requests
import runs

from chaingym import Episode
from chaingym.env.registry import select
from chaingym.env.script import ToolScript
from chaingym.toolchain.process import scratch

SLACK = {"MB": 10, "children's MB": 10}


def usage():
    gc.collect()
    process = psutil.Process()
    children = process.children(recursive=True)
    return {
        "MB": process.memory_info().rss >> 20,
        "children's MB": sum(child.memory_info().rss for child in children) >> 20,
        "descriptors": process.num_fds(),
        "threads": process.num_threads(),
        "processes": len(children),
        "temporary files": len(list(scratch().rglob("*"))),
    }


def play(number, families):
    """Mostly the cheapest family, half of it failed. Now and then any family, a sandbox, a node, or no `close`."""
    episode = Episode("send-eth" if number % 100 else families[number // 100 % len(families)], number)
    assert episode.prompt
    if number % 500 == 1:
        with episode.rpc() as node:
            assert requests.post(node.url, json={"jsonrpc": "2.0", "id": 1, "method": "eth_chainId"}).ok
    if number % 2000 == 1:
        assert episode.call("shell", {"command": "cast block-number"}).ok
    if solved := number % 2 == 0:
        episode.instance.solve(ToolScript(episode))
    assert episode.grade().reward == solved, (episode.task.id, number)
    if number % 3:
        episode.close()


def grade_code(turn):
    """Play one of the tasks that have a grader of their own."""
    task, params = list(runs.GRADED.items())[turn % len(runs.GRADED)]
    with Episode(task, 0, params) as episode:
        episode.instance.solve(ToolScript(episode))
        assert episode.grade().outcome == "pass", task


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=100_000)
    parser.add_argument("--minutes", type=float, default=30)
    arguments = parser.parse_args()
    families, samples = list(select(["execute"])), []
    deadline = time.monotonic() + 60 * arguments.minutes
    for played in range(1, arguments.episodes + 1):
        play(played, families)
        if played % 1000 == 0:
            grade_code(played // 1000)
        late = time.monotonic() > deadline
        if late or played % max(arguments.episodes // 20, 1) == 0:
            samples.append(usage())
            print(played, samples[-1], f"{time.process_time():.0f} s of CPU", flush=True)
        if late:
            break
    middle, last = samples[(len(samples) - 1) // 2], samples[-1]
    grown = [name for name in last if last[name] > middle[name] + SLACK.get(name, 0)]
    print(f"{played} of {arguments.episodes} episodes. Grew: {', '.join(grown) or 'nothing'}.")
    sys.exit(bool(grown) or played < arguments.episodes)


if __name__ == "__main__":
    main()
