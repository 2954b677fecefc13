"""Warm grading of each crate, beside `cargo test --lib` after the same edit. The figures are CPU seconds.

    python benchmarks/crates.py [CRATE...]

The edit is the fix of each of the first `repair` instances. Cargo builds incrementally, in a sandbox, with the same
dependencies and no debug information. Its first build takes minutes, and is not counted.
"""

import os
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import replace
from pathlib import Path
from statistics import median

import tomli_w

from chaingym import Episode
from chaingym.env.registry import load_task
from chaingym.env.sandbox import Mount, Toolchain, start_sandbox
from chaingym.env.sandbox.interface import MB
from chaingym.env.script import ToolScript
from chaingym.tasks.codebases.cargo import platforms
from chaingym.tasks.codebases.cargo.dependencies import NATIVE, RUST
from chaingym.tasks.codebases.cargo.harness import LIMITS
from chaingym.tasks.codebases.cargo.published import CODEBASES
from chaingym.tasks.codebases.interface import edited

INSTANCES = 3
JOBS = {"CARGO_BUILD_JOBS": os.environ.get("CARGO_BUILD_JOBS", "2")}
CONFIG = b"""
source.crates-io.replace-with = "vendor"
source.vendor.directory = "/opt/project/vendor"
profile.dev.debug = false
net.offline = true
build.rustflags = ["--cap-lints", "allow"]
"""


def grading_seconds(task, seed):
    """The CPU time of this process and its sandboxes, to grade the reference solution."""
    with Episode(task, seed) as episode:
        episode.instance.solve(ToolScript(episode))
        before = sum(os.times()[:4])
        assert episode.grade().reward == 1
        return sum(os.times()[:4]) - before


def manifest(crate, platform):
    """The crate's manifest, with our dev-dependencies in place of its own, which also serve its integration tests."""
    own = tomllib.loads(crate.files()["Cargo.toml"].decode())
    needed = {name: each for name, each in own["dependencies"].items() if not each.get("optional")}
    pins = tomllib.loads(platform.manifest)["dependencies"]
    for_tests = {
        name: pin for name, pin in pins.items() if name != crate.name and name not in CODEBASES.keys() & needed
    }
    features = {feature: [] for feature in own.get("features", {})}
    features["default"] = own.get("features", {}).get("default", [])
    package = {key: own["package"][key] for key in ("name", "version", "edition")} | {"resolver": "2"}
    sections = {"package": package, "features": features, "dependencies": needed, "dev-dependencies": for_tests}
    return tomli_w.dumps(sections).encode()


def cargo_seconds(sandbox, task, seed):
    """The CPU time of Cargo's incremental build after the fix, and of running the tests then."""

    def run(command):
        result = sandbox.run(command, timeout=7200)
        assert result.ok, result.stderr.decode()[-2000:]
        return result.cpu_seconds

    edits = task.cases[seed].edits
    given = edited(task.pristine, edits)
    sandbox.write({edit.path: given[edit.path] for edit in edits})
    run("cargo test --lib --no-run")
    sandbox.write({edit.path: task.pristine[edit.path] for edit in edits})
    return run("cargo test --lib --no-run"), run("cargo test --lib")


def compare(platform, names, project):
    platform.vendor(project)
    subprocess.run(["chmod", "-R", "a+rX", project.parent], check=True)
    toolchain = Toolchain((RUST, Mount(lambda: project, "/opt/project")), ("/opt/rust/bin",), NATIVE | JOBS)
    with start_sandbox({}, toolchain, replace(LIMITS, disk=8192 * MB, files=500_000)) as sandbox:
        for name in names:
            task = load_task(f"repair-{name}")
            sandbox.write({"src": None})
            sandbox.write(
                {path: data for path, data in task.pristine.items() if not path.startswith((".", "benches/"))}
            )
            lock = (project / "Cargo.lock").read_bytes()
            sandbox.write({"Cargo.toml": manifest(task.codebase, platform), "Cargo.lock": lock})
            sandbox.write({".cargo/config.toml": CONFIG})
            builds, runs = zip(*(cargo_seconds(sandbox, task, seed) for seed in range(INSTANCES)), strict=True)
            grading_seconds(task, 0)  # to warm this process
            ours = median(grading_seconds(task, seed) for seed in range(INSTANCES))
            print(f"{name:28}{ours:10.1f}{median(builds):18.1f}{median(builds) + median(runs):12.1f}", flush=True)


if __name__ == "__main__":
    print(f"{'crate':28}{'grading':>10}{'incremental build':>18}{'cargo test':>12}")
    for platform in (platforms.COSMWASM, platforms.SOROBAN, platforms.SOLANA, platforms.NEAR):
        chosen = [name for name in sys.argv[1:] or CODEBASES if CODEBASES[name].locks == [platform.lock_file]]
        if chosen:
            with tempfile.TemporaryDirectory() as scratch:
                compare(platform, chosen, Path(scratch) / "project")
