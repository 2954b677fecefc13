"""SIGKILL each part at random points. Every episode must get its right reward or be unscored, and nothing may be left.

    uv run python soak/kills.py [anvil] [compiler] [cairo] [sandbox] [aptos] [graders] [runner] [engine]
                                [--rounds N] [--seed N]

Only this script's own descendants are killed. `engine` needs root, and starts Docker engines of its own.
`aptos` needs CHAINGYM_ACCEPT_LICENCES=initia.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
import runs

from chaingym import Episode, InfrastructureError
from chaingym.env.registry import select
from chaingym.env.script import ToolScript

LANGUAGES = ("solidity", "vyper", "sui-move", "near-rust")
CODE = [f"build-stablecoin-pause-{language}" for language in LANGUAGES]
ENGINE = Path(__file__).parents[1] / ".ci/engine"


def family(word, root=None):
    """The descendants that have `word` in their command line, and theirs."""
    found = set()
    for process in psutil.Process(root).children(recursive=True):
        with suppress(psutil.Error):
            if word in " ".join(process.cmdline()):
                found |= {process, *process.children(recursive=True)}
    return sorted(found, key=lambda process: process.pid)


def survivors(processes):
    for _ in range(100):
        if not (alive := [p for p in psutil.wait_procs(processes, 0.1)[1] if p.status() != psutil.STATUS_ZOMBIE]):
            break
    return alive


def play(task, seed, shell=False):
    """The reference must pass, unless our machinery is lost."""
    try:
        with Episode(task, seed, runs.GRADED.get(task)) as episode:
            if shell:  # a command's files are kept whole, or not at all
                episode.call("shell", {"command": "sleep 0.1; echo whole >/tmp/a && mv /tmp/a note"})
                assert episode.workspace.files().get("note") in (None, b"whole\n")
            episode.instance.solve(ToolScript(episode))
            assert (verdict := episode.grade()).outcome == "pass", (task, seed, verdict)
    except InfrastructureError:
        return "unscored"
    return "pass"


def under_fire(word, tasks, rounds, rng, shell=False):
    """Each episode is timed undisturbed, and then loses up to three processes within that time."""
    totals = Counter()

    def fire(over, pauses):
        for seconds in pauses:
            if not over.wait(seconds) and (victims := family(word)):
                with suppress(psutil.Error):
                    rng.choice(victims).kill()
                    totals["kills"] += 1

    for task in tasks:
        for _ in range(2):  # the first may install or compile
            started = time.monotonic()
            assert play(task, 0, shell) == "pass"
        seconds = time.monotonic() - started
        for _ in range(rounds):
            over, count = threading.Event(), rng.randint(1, 3)
            thread = threading.Thread(target=fire, args=(over, [rng.uniform(0, seconds / count) for _ in range(count)]))
            thread.start()
            try:
                totals[play(task, 0, shell)] += 1
            finally:
                over.set()
                thread.join()
    assert totals["kills"] and not survivors(family("bwrap"))
    assert len(family("--ipc")) <= 3  # one for Ethereum, one for Base, and one that grades Solidity packages
    return dict(totals)


def anvil(rounds, rng):
    families = [task.id for task in select(["execute"]) if task.network == "ethereum"]
    return under_fire("--ipc", [*rng.sample(families, 12), "base-pay"], rounds, rng)


def graders(rounds, rng):
    """A lost Anvil, compiler or sandbox must not read as a wrong submission."""
    victims = {
        "--ipc": ["optimize-debt-netting", "optimize-order-executor", "restore-prb-math"],
        "--serve": ["restore-prb-math"],
        "bwrap": ["repair-cw-utils"],
    }
    return {word: under_fire(word, tasks, rounds, rng) for word, tasks in victims.items()}


def runner(rounds, rng):
    """One run is killed and resumed again and again."""
    arguments = ["uniswap-v3-swap", "aave-supply", "--seeds", str(20 * rounds), "-j", "2", "--retries", str(rounds)]
    with tempfile.TemporaryDirectory() as folder:
        out, temporary = Path(folder, "run"), Path(folder, "tmp")
        temporary.mkdir()
        environment = os.environ | {"TMPDIR": str(temporary)}
        for _ in range(rounds):
            goal = len(list(out.glob("episodes/*.json"))) + rng.randint(1, 20)
            with subprocess.Popen(runs.command(out, *arguments), env=environment, stdout=subprocess.DEVNULL) as process:
                deadline = time.monotonic() + 120
                while len(list(out.glob("episodes/*.json"))) < goal and time.monotonic() < deadline:
                    time.sleep(0.02)
                left = family("", process.pid)
                process.kill()
            assert not survivors(left) and not list(temporary.iterdir())
            runs.outcomes(out)
        assert runs.run(out, *arguments).returncode == 0 and runs.outcomes(out) == {"pass": 40 * rounds}
        return {"kills": rounds, **runs.outcomes(out)}


def engine(rounds, rng):
    totals = Counter()
    for _ in range(rounds):
        command = [ENGINE, sys.executable, __file__, "--in-engine", "--seed", str(rng.randrange(10**6))]
        totals[subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=300).stdout.strip()] += 1
    return {"kills": rounds, **totals}


def in_engine(rng):
    """Run by .ci/engine, whose other child is the engine."""
    os.environ["CHAINGYM_SANDBOX"] = "docker"
    host = os.environ["DOCKER_HOST"]
    (dockerd,) = (p for p in psutil.Process().parent().children() if p.name() == "dockerd" and host in p.cmdline())
    for _ in range(2):
        started = time.monotonic()
        assert play(CODE[0], 0, shell=True) == "pass"
    left = []

    def fire():
        left.extend(dockerd.children(recursive=True))
        dockerd.kill()

    (timer := threading.Timer(rng.uniform(0, time.monotonic() - started), fire)).start()
    outcome = play(CODE[0], 0, shell=True)
    while timer.is_alive():
        outcome = play(CODE[0], 0, shell=True)
    print(outcome)
    assert play(CODE[0], 0) == "unscored" and not survivors(left)


PARTS = {
    "anvil": anvil,
    "compiler": partial(under_fire, "--serve", CODE[:1]),
    "cairo": partial(under_fire, "/opt/cairo/main.mjs", ["build-stablecoin-pause-cairo"]),
    "sandbox": partial(under_fire, "bwrap", [*CODE, "solana-send-sol"], shell=True),
    "aptos": partial(under_fire, "bwrap", ["build-stablecoin-pause-aptos-move"], shell=True),
    "graders": graders,
    "runner": runner,
    "engine": engine,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS)[:-1])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--in-engine", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    if arguments.in_engine:
        in_engine(rng)
        return
    for part in arguments.parts:
        print(part, PARTS[part](arguments.rounds, rng), flush=True)


if __name__ == "__main__":
    main()
