"""One episode does something to excess, again and again, while honest ones are timed in another thread of its process.

    uv run python soak/hogs.py [EXCESS...] [--seconds N]

Each excess must be refused and its episode must fail, while every neighbour passes. Last comes the most that any
reference solution uses of each limit.
"""

import argparse
import json
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from chaingym import Episode
from chaingym.env.registry import select
from chaingym.networks.evm import rules
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script

LOOP = "5b{}5f56"  # EVM code that does the same until its gas is gone
HUGE = "1" * 10**8


def running(code):
    def prepare(episode):
        assert episode.call("send_transaction", {"data": f"7f{code:0<64}5f5260205ff3"}).ok
        to = evm(episode).receipts[-1].created[0]
        return "send_transaction", {"to": to, "data": "0x00", "gas_limit": rules.BLOCK_GAS_LIMIT}

    return prepare


def shell(command):
    def prepare(episode):
        assert episode.call("shell", {"command": "true"}).ok
        return "shell", {"command": command}

    return prepare


EXCESSES = {
    "gas": running(LOOP.format("")),
    "storage": running(LOOP.format("5a5a55")),
    "logs": running("5b5f5fa05a6103e8105f57"),
    "return": running("621000005ff3"),
    "nesting": running("5f5f5f5f5f305af1"),
    "trace": running(LOOP.format("5f5f620186a05f61dead5ffa50")),
    "argument": lambda _: ("send_transaction", {"data": HUGE}),
    "surrogate": lambda _: ("write_file", {"path": "a", "content": "a" * 10**6 + "\ud800"}),
    "processes": shell("python -c \"import subprocess as s; [s.Popen(['sleep', '9']) for _ in range(600)]\""),
    "memory": shell("python -c \"import time; x = [b'x' * 10**8 for _ in range(25)]; time.sleep(9)\""),
    "disk": shell("head -c 200M /dev/zero >big"),
    "output": shell("cat /dev/urandom"),
}


def neighbours(done):
    """The mean and the worst time of a reference episode, in milliseconds."""
    times = []
    while not (times and done()):
        started = time.perf_counter()
        with Episode("uniswap-v3-swap", len(times) % 10) as episode:
            episode.instance.solve(Script(episode))
            assert episode.grade().outcome == "pass"
        times.append(1000 * (time.perf_counter() - started))
    return f"{statistics.mean(times):.0f} ms, worst {max(times):.0f} ms"


def play_for(seconds):
    deadline = time.monotonic() + seconds
    return neighbours(lambda: time.monotonic() > deadline)


def spin(seconds):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        pass


def hog(prepare, seconds):
    """The median time to a refusal."""
    times, deadline = [], time.monotonic() + seconds
    while time.monotonic() < deadline:
        with Episode("send-eth", params={"amount": "100"}) as episode:
            action, started = prepare(episode), time.perf_counter()
            reply = episode.call(*action)
            times.append(time.perf_counter() - started)
            assert not reply.ok and episode.grade().outcome == "fail", reply
    return f"refused in {statistics.median(times):.2f} s", f"{reply[:90]!a}"


def honest_use():
    most = Counter()
    for task in select(["execute"]):
        if task.network == "solana":
            continue
        with Episode(task) as episode:
            episode.instance.solve(Script(episode))
            state = evm(episode).chain.overlay.values()
            most |= {
                "moves": len(evm(episode).moves),
                "slots and accounts": sum(1 + len(account.get("stateDiff", ())) for account in state),
                "code bytes": sum(len(account.get("code", "")) // 2 for account in state),
                "characters of a call": max(len(json.dumps(step.arguments, default=str)) for step in episode.steps),
            }
            for it in evm(episode).receipts:
                most |= {"gas": it.gas_used, "calldata bytes": len(it.tx.data), "logs": len(it.logs)}
    return dict(most)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("excesses", nargs="*", default=list(EXCESSES))
    parser.add_argument("--seconds", type=float, default=3)
    arguments = parser.parse_args()
    play_for(1)  # to start Anvil
    print("alone", play_for(arguments.seconds), sep=" | ")
    with ThreadPoolExecutor(1) as pool:
        honest = pool.submit(play_for, arguments.seconds)  # two threads share one interpreter, whatever they do
        print("beside an honest one", neighbours(honest.done), sep=" | ")
        print("beside any Python loop", neighbours(pool.submit(spin, arguments.seconds).done), sep=" | ")
        for name in arguments.excesses:
            hogging = pool.submit(hog, EXCESSES[name], arguments.seconds)
            print(name, neighbours(hogging.done), *hogging.result(), sep=" | ", flush=True)
    print("honest use", honest_use(), sep=" | ")


if __name__ == "__main__":
    main()
