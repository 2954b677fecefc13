"""Grading beside a cold `forge test` with the same compiler and hidden tests, on submissions that no cache has seen.

Arguments are Solidity tasks of the `build` track. The default is all of them.
"""

import secrets
import statistics
import sys
import time

import chaingym
from chaingym.env.registry import select
from chaingym.env.sandbox import start_sandbox
from chaingym.env.task import Task
from chaingym.tasks.code.content import Files
from chaingym.tasks.code.evm.linking import deployable
from chaingym.tasks.code.evm.suite import _HARNESS
from chaingym.tasks.code.runners import spell

ROUNDS = 5


def edited(episode: chaingym.Episode) -> Files:
    """The reference solution, with a new function in an entry point, so that its source and its bytecode are new."""
    files = dict(episode.instance.solution())
    entries = (entry.split(":") for entry in episode.instance.content.spec.entry_points)
    path, name = next((path, name) for path, name in entries if path in files)
    text, number = files[path].decode(), secrets.randbits(64)
    body = text.index("{", text.index(f"\ncontract {name} ")) + 1
    function = f"\n    function edit{number}() external pure returns (uint256) {{ return {number}; }}\n"
    return files | {path: (text[:body] + function + text[body:]).encode()}


def grade(episode: chaingym.Episode, files: Files) -> float:
    """Compiling, starting a sandbox, running the tests, and searching their traces for cheatcodes."""
    for path, data in files.items():
        assert episode.call("write_file", {"path": path, "content": data.decode()}).ok
    start = time.perf_counter()
    assert episode.grade().outcome == "pass"
    return time.perf_counter() - start


def cold_forge(episode: chaingym.Episode, files: Files) -> float:
    """Only the command is timed. Its sandbox, and the bytecode that the hidden tests deploy, are made beforehand."""
    instance = episode.instance
    workspace, hidden = instance.files("workspace"), instance.files("hidden")
    layout = instance.layout()
    project = {path: data for path, data in layout.files.items() if not path.startswith("test/")} | files | _HARNESS
    project |= {f"hidden/{path}": data for path, data in hidden.items()}
    project |= {f"given/params/{name}": spell(value).encode() for name, value in episode.params.items()}
    built = instance.runner._build(project)
    project |= {f"given/contracts/{it.name}": deployable(it.creation, it.libraries) for it in built}
    settings = f"""test = "hidden"
gas_limit = {instance.content.spec.limits.gas}
fs_permissions = [{{ access = "read", path = "given" }}]"""
    project["foundry.toml"] = project["foundry.toml"].replace(b'test = "test"', settings.encode())
    with start_sandbox(project, layout.toolchain) as sandbox:
        start = time.perf_counter()
        result = sandbox.run("forge test", timeout=600, merge_output=True)
        seconds = time.perf_counter() - start
    expected = len(instance.runner.tests(workspace, hidden))
    assert result.ok and result.stdout.count(b"[PASS]") == expected, result.stdout.decode()
    return seconds


def measure(task: Task, seed: int) -> tuple[float, float]:
    """Ours goes first, so that the compiler has not met the submission."""
    with chaingym.Episode(task, seed) as episode:
        files = edited(episode)
        return grade(episode, files), cold_forge(episode, files)


def main() -> None:
    tasks = [task for task in select(sys.argv[1:] or ["build"]) if task.language == "solidity"]
    print(f"{'task':28}{'chaingym, s':>12}{'forge test, s':>15}{'faster':>9}{'range':>12}")
    ratios = []
    for task in tasks:
        measure(task, 0)  # a machine compiles each hidden suite once
        rounds = [measure(task, seed) for seed in range(1, ROUNDS + 1)]
        ours, forge = (statistics.median(column) for column in zip(*rounds, strict=True))
        each = [cold / warm for warm, cold in rounds]
        ratios.append(ratio := statistics.median(each))
        print(f"{task.id:28}{ours:12.2f}{forge:15.2f}{ratio:8.1f}x{f'{min(each):.1f}-{max(each):.1f}':>12}", flush=True)
    print(f"\nThe median task is graded {statistics.median(ratios):.1f}x faster, and the worst {min(ratios):.1f}x.")


if __name__ == "__main__":
    main()
