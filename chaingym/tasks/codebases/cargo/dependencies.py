"""Building a project's libraries once with Cargo, and keeping how it called the compiler for each.

A crate is later compiled by repeating its call, so neither a submission's Cargo.toml nor its build.rs is ever read.
"""

import io
import json
import os
import shutil
import tarfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from chaingym.env.sandbox import Limits, Mount, Toolchain, start_sandbox
from chaingym.env.sandbox.interface import MB
from chaingym.env.sandbox.system import share
from chaingym.errors import InfrastructureError
from chaingym.toolchain import rust
from chaingym.toolchain.cache import cached, key_of
from chaingym.toolchain.machine import processor
from chaingym.toolchain.progress import progress

RUST = Mount(rust.RUST.for_sandbox().path, "/opt/rust")
GCC = f"{processor()}-conda-linux-gnu-gcc"
NATIVE = {f"CARGO_TARGET_{processor().upper()}_UNKNOWN_LINUX_GNU_LINKER": GCC, "CC": GCC, "AR": f"{GCC}-ar"}

_RECORDER = b"""#!/bin/sh
printf '%s\\0' "$CARGO_MANIFEST_DIR" "$CARGO_PKG_NAME" "$CARGO_PKG_VERSION" "$@" > "$(mktemp /tmp/calls/XXXXXXXX)"
exec "$@"
"""
_BUILD = """\
set -e
find /opt/project -mindepth 1 -maxdepth 1 ! -name vendor -exec cp -r -t . {} +
mkdir /tmp/calls /tmp/lib
install /opt/project/.recorder /tmp/recorder
export CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0 CARGO_TARGET_DIR=/tmp/target RUSTC_WRAPPER=/tmp/recorder
nice cargo "$@" --frozen --config 'source.crates-io.replace-with="vendor"' \\
    --config 'source.vendor.directory="/opt/project/vendor"'
find /tmp/target/debug/deps \\( -name '*.rlib' -o -name '*.so' \\) -exec mv -t /tmp/lib {} +
rm -r /tmp/target
cd /tmp
python -m tarfile --create /workspace/built.tar calls lib
"""


class BuildFailed(InfrastructureError):
    """Cargo could not build the project."""


@dataclass(frozen=True)
class Call:
    """One call that Cargo made to rustc."""

    folder: str  # of the package, in the sandbox that built it
    package: str
    version: str
    arguments: list[str]

    def values(self, flag: str) -> list[str]:
        """Return what follows each use of a flag."""
        return [value for name, value in zip(self.arguments, self.arguments[1:], strict=False) if name == flag]

    @cached_property
    def externs(self) -> dict[str, str]:
        """The file name of each library that it was given, by the name that its code uses."""
        pairs = (value.split("=") for value in self.values("--extern") if "=" in value)
        return {name: Path(file).name.replace(".rmeta", ".rlib") for name, file in pairs}

    @cached_property
    def output(self) -> str:
        """The file name of the library that it makes, without its extension."""
        extra = [value.partition("=")[2] for value in self.values("-C") if value.startswith("extra-filename=")]
        return "lib" + "".join(self.values("--crate-name") + extra)


@dataclass(frozen=True)
class Dependencies:
    """A Cargo project whose libraries are compiled into the cache."""

    name: str
    pins: Callable[[], object]  # gives all that the build depends on
    vendor: Callable[[Path], None]  # makes the project in a folder, with its crates' sources under vendor/
    command: tuple[str, ...] = ("build",)

    @cached_property
    def key(self) -> str:
        """A name that changes with anything that the build depends on."""
        return f"{self.name}-{key_of((rust.RUST.digest, self.pins(), self.command, _RECORDER, _BUILD))}"

    def path(self) -> Path:
        """Return the folder with lib/, vendor/ and calls.json. It has pristine code, so no agent may see it whole."""
        return cached(f"cargo/{self.key}", self._build)

    @cached_property
    def calls(self) -> list[Call]:
        """Each call that compiled something."""
        return [Call(*row) for row in json.loads((self.path() / "calls.json").read_text())]

    def _build(self, folder: Path) -> None:
        """Build in a sandbox, so that the libraries suit its system and their build scripts cannot reach the host."""
        project = folder / "project"
        with progress(f"Building the dependencies of {self.name}, which takes minutes"):
            self.vendor(project)
            (project / ".recorder").write_bytes(_RECORDER)
            project.chmod(0o700)  # so that `share` goes through it
            share(project)
            archive = self._compile(project)
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            tar.extractall(folder, filter="data")
        rows = [path.read_text().split("\0")[:-1] for path in (folder / "calls").iterdir()]
        rows = sorted(row for row in rows if "--out-dir" in row and "--crate-name" in row)
        (folder / "calls.json").write_text(json.dumps([(*row[:3], row[4:]) for row in rows]))
        (folder / "vendor").mkdir()
        for built in {Path(row[0]).name for row in rows if row[0].startswith("/opt/project/vendor/")}:
            (project / "vendor" / built).rename(folder / "vendor" / built)
        shutil.rmtree(project)
        shutil.rmtree(folder / "calls")

    def _compile(self, project: Path) -> bytes:
        env = NATIVE | {"CARGO_BUILD_JOBS": os.environ.get("CARGO_BUILD_JOBS", "2")}
        toolchain = Toolchain((RUST, Mount(lambda: project, "/opt/project")), ("/opt/rust/bin",), env)
        with start_sandbox({}, toolchain, Limits(memory=6144 * MB, disk=4096 * MB, files=100_000)) as sandbox:
            result = sandbox.run(["bash", "-c", _BUILD, "build", *self.command], timeout=7200)
            archive = sandbox.read("built.tar") if result.ok else None
        if not archive:
            cause = result.limit or result.stderr.decode(errors="replace")[-2000:]
            raise BuildFailed(f"Could not build {self.name}: {cause}")
        return archive


def published(crates: rust.Crates) -> Dependencies:
    """Return the dependencies that a lock of ours pins."""
    return Dependencies(crates.name.removeprefix("codebases-"), lambda: (crates, crates.lock), crates.vendor)
