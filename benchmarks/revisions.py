"""Grading and `forge test`, in today's code beside an earlier git revision. `targets.py` prints the results.

Each version runs this file as a worker, which therefore uses only what the first release had. The two take turns.
"""

import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import psutil

import chaingym

ROOT = Path(__file__).parents[1]
FIRST_RELEASE = "32c6df0"
SUITE_TASKS = (
    *("test-bonding-curve", "test-commit-lottery", "test-name-registry", "test-payment-splitter"),
    *("test-subscriptions", "test-vesting"),
    *("audit-covered-options", "audit-insurance-pool", "audit-payment-channel", "audit-rewards"),
)
EDITED_TASK = "test-vesting"


class Cost(NamedTuple):
    seconds: float
    cpu: float  # of the worker and all that it has started


Ask = Callable[[str, str], Cost]


@contextmanager
def checkout(revision: str) -> Iterator[Path]:
    """A folder that holds the package as it was at a revision."""
    archive = subprocess.run(["git", "archive", "--", revision, "chaingym"], cwd=ROOT, capture_output=True, check=False)
    if archive.returncode:
        sys.exit(f"git cannot read {revision}, which a shallow clone may lack: {archive.stderr.decode().strip()}")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "x"], input=archive.stdout, cwd=folder, check=True)
        yield Path(folder)


@contextmanager
def worker(root: Path) -> Iterator[Ask]:
    """A function that has the package under `root` do one job on one task."""
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": os.environ | {"PYTHONPATH": str(root)}}
    with subprocess.Popen([sys.executable, __file__], text=True, **options) as process:
        assert Path(process.stdout.readline().strip()).is_relative_to(root)

        def ask(job: str, task: str) -> Cost:
            print(job, task, file=process.stdin, flush=True)
            return Cost(*json.loads(process.stdout.readline()))

        yield ask


def cpu_seconds() -> float:
    total = 0.0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def timed(work: Callable[[], bool]) -> Cost:
    cpu, start = cpu_seconds(), time.perf_counter()
    assert work()
    return Cost(time.perf_counter() - start, cpu_seconds() - cpu)


def write_solution(episode: chaingym.Episode) -> None:
    """Write the reference's suite with a new comment in each file, so that no cache has seen it."""

    def use(tool: str, path: str, content: str) -> None:
        assert episode.call(tool, {"path": path, "content": f"{content}// {secrets.token_hex(8)}\n"}).ok

    episode.instance.solve(SimpleNamespace(use=use))


def grade(episode: chaingym.Episode) -> Cost:
    return timed(lambda: episode.grade().outcome == "pass")


def retest(episode: chaingym.Episode) -> Cost:
    """The edit adds a contract to each source, so the suite that imports it is compiled again too."""
    edit = 'for file in src/*.sol; do echo "contract Edit$RANDOM$RANDOM {}" >> "$file"; done'
    assert episode.call("shell", {"command": f"forge test && {edit}"}).ok
    return timed(lambda: episode.call("shell", {"command": "forge test"}).ok)


def first_test_on_the_chain(episode: chaingym.Episode) -> Cost:
    """The episode's first command, which starts its sandbox and compiles all of forge-std."""
    suite = """import "forge-std/Test.sol";
contract Fork is Test {
    function test_deal() external { deal(0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48, address(this), 5); }
}"""
    assert episode.call("write_file", {"path": "test/Fork.t.sol", "content": suite}).ok
    return timed(lambda: "[PASS]" in episode.call("shell", {"command": "forge test --fork-url $ETH_RPC_URL"}))


JOBS = {"grade": grade, "edit": retest, "fork": first_test_on_the_chain}

if __name__ == "__main__":
    print(chaingym.__file__, flush=True)
    for line in sys.stdin:
        job, task = line.split()
        with chaingym.Episode(task, 0) as episode:
            assert episode.prompt
            if task in SUITE_TASKS:
                write_solution(episode)
            print(json.dumps(JOBS[job](episode)), flush=True)
