"""Compiling a crate's unit tests in a sandbox, and reading what Rust's test harness prints."""

import json
import os
import re
import shlex
import shutil
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from chaingym.env.sandbox import WORKSPACE, Limits, Mount, Toolchain
from chaingym.env.sandbox.interface import MB
from chaingym.errors import UsageError
from chaingym.tasks.codebases.cargo.dependencies import GCC, RUST, Call, Dependencies
from chaingym.tasks.codebases.interface import Files
from chaingym.toolchain.cache import cached, cached_files, key_of

LIMITS = Limits(memory=6144 * MB, disk=512 * MB)
PROGRAM = "/tmp/tests"
COMPILE = ("crate-rustc", "--test", "-o", PROGRAM)
TEST_MEMORY = 2048 * MB  # of address space, so that a runaway allocation aborts before it strains the machine
RUN = ("sh", "-c", f'ulimit -v {TEST_MEMORY // 1024}; exec "$0" "$@"', PROGRAM, "--test-threads=1", "--exact")

_HOME = "/opt/crates"
_NOT_SOURCE = (".cargo-checksum.json", ".cargo_vcs_info.json", "Cargo.lock", "Cargo.toml.orig")
# Property tests draw the same few cases each time.
_REPEATABLE = {
    "PROPTEST_RNG_SEED": "1",
    "PROPTEST_CASES": "32",
    "PROPTEST_MAX_SHRINK_ITERS": "0",
    "PROPTEST_DISABLE_FAILURE_PERSISTENCE": "1",
}
_RESULT = re.compile(r"^test (\S+)(?: - should panic)? \.\.\. (ok|FAILED|ignored)", re.MULTILINE)
_SUMMARY = re.compile(r"^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored", re.MULTILINE)
_SECTION = re.compile(r"^---- (\S+) stdout ----\n", re.MULTILINE)


@dataclass(frozen=True)
class Harness:
    """How one crate's unit tests are compiled against the libraries that Cargo built."""

    dependencies: Dependencies
    package: str
    version: str
    withheld: frozenset[str] = frozenset()  # the packages whose source holds the answers to other tasks

    @cached_property
    def call(self) -> Call:
        """How Cargo compiled the crate's tests, or else its library."""
        calls = [
            call for call in self.dependencies.calls if (call.package, call.version) == (self.package, self.version)
        ]
        libraries = [call for call in calls if "bin" not in call.values("--crate-type")]
        return max(libraries, key=lambda call: "--test" in call.arguments)

    @cached_property
    def root(self) -> str:
        """The path of the crate's root file in the package."""
        path = next(argument for argument in self.call.arguments if argument.endswith(".rs"))
        return os.path.relpath(Path(WORKSPACE, path), self.call.folder)

    def published_files(self) -> Files:
        """Return the package as its makers published it."""
        folder = self._source(self.call)
        files = sorted(path for path in folder.rglob("*") if path.is_file() and path.name not in _NOT_SOURCE)
        return {str(path.relative_to(folder)): path.read_bytes() for path in files}

    @cached_property
    def externs(self) -> dict[str, str]:
        """The libraries that the tests may name. For a published crate, our own manifest has its dev-dependencies."""
        if "--test" in self.call.arguments:
            return self.call.externs
        manifest = tomllib.loads((self._source(self.call) / "Cargo.toml").read_text())
        wanted = {name.replace("-", "_") for name in manifest.get("dev-dependencies", ())}
        ours = next(call for call in self.dependencies.calls if call.folder == WORKSPACE)
        return {name: file for name, file in ours.externs.items() if name in wanted} | self.call.externs

    @cached_property
    def dev_dependencies(self) -> frozenset[str]:
        """The libraries that only the tests may name, as far as Cargo's calls tell them from the others."""
        return frozenset(self.externs.keys() - self.call.externs.keys())

    @cached_property
    def toolchain(self) -> Toolchain:
        """What a sandbox needs. The agent's and the grader's are the same, and neither has any form of the crate."""
        mounts = RUST, Mount(self._libraries, _HOME), Mount(self._commands, "/opt/commands")
        return Toolchain(mounts, ("/opt/commands", "/opt/rust/bin"), _REPEATABLE)

    def _source(self, call: Call) -> Path:
        return self.dependencies.path() / "vendor" / Path(call.folder).name

    def _libraries(self) -> Path:
        key = key_of((self.dependencies.key, self.version, sorted(self.withheld)))
        return cached(f"cargo/{self.package}-{key}", self._link_libraries)

    def _link_libraries(self, folder: Path) -> None:
        """Take only the libraries that the crate needs, and the sources of those that it names."""
        made_by = {call.output: call for call in self.dependencies.calls}
        (folder / "lib").mkdir()
        pending = list(self.externs.values())
        while pending:
            file = pending.pop()
            if (folder / "lib" / file).exists():
                continue
            call = made_by[Path(file).stem]
            if call.package == self.package:
                raise UsageError(f"The tests of {self.package} depend on a copy of it, which would give answers away.")
            _link(self.dependencies.path() / "lib" / file, folder / "lib" / file)
            pending += call.externs.values()
            if file in self.externs.values() and call.package not in self.withheld and self._source(call).is_dir():
                shutil.copytree(self._source(call), folder / "src" / call.package, copy_function=_link)

    def _commands(self) -> Path:
        return cached_files("cargo/commands", self._scripts)

    @cached_property
    def _scripts(self) -> Files:
        call = self.call
        words = ["rustc", self.root, "--crate-name", *call.values("--crate-name"), "--cap-lints", "allow"]
        words += [argument for argument in call.arguments if argument.startswith("--edition")]
        words += [f"--cfg={value}" for value in call.values("--cfg")]
        words += [f"--extern={name}={_HOME}/lib/{file}" for name, file in self.externs.items()]
        words += ["-L", f"dependency={_HOME}/lib", f"-Clinker={GCC}", "-Cstrip=symbols", "-Cembed-bitcode=no"]
        # The linker that comes with Rust is several times as fast as GNU's.
        linker = '-Clink-arg=-fuse-ld=lld -Clink-arg=-B"$(echo /opt/rust/lib/rustlib/*-linux-gnu/bin/gcc-ld)"'
        variables = (
            f"CARGO=/opt/rust/bin/cargo CARGO_MANIFEST_DIR={WORKSPACE} "
            f"CARGO_PKG_NAME={shlex.quote(self.package)} CARGO_PKG_VERSION={shlex.quote(self.version)}"
        )
        compiler = f'#!/bin/sh\nexport {variables}\nexec {shlex.join(words)} {linker} "$@"\n'
        return {"crate-rustc": compiler.encode(), "cargo": Path(__file__).with_name("cargo").read_bytes()}


def _link(source: str | Path, target: str | Path) -> None:
    """Share a file that everyone may read, or copy it on a file system that has no hard links."""
    Path(source).chmod(0o755)
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)


def results(output: bytes) -> dict[str, bool] | None:
    """Return whether each test passed, in the order in which they ran, or None unless the report is whole."""
    printed = output.decode(errors="replace")
    lines = _RESULT.findall(printed.partition("\nfailures:\n")[0])
    summaries = _SUMMARY.findall(printed)
    if not summaries or not sum(map(int, summaries[-1])) == len(lines) == len(dict(lines)):
        return None
    return {test: result == "ok" for test, result in lines if result != "ignored"}


def complaints(output: bytes) -> dict[str, str]:
    """Return what each failed test printed."""
    _, *pieces = _SECTION.split(output.decode(errors="replace").rpartition("\nfailures:\n")[0])
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def diagnostics(output: bytes, level: str) -> list[dict[str, Any]]:
    """Return the errors or the warnings that rustc printed as JSON."""
    messages = [json.loads(line) for line in output.splitlines() if line.startswith(b'{"$message_type"')]
    return [message for message in messages if message.get("level") == level]
