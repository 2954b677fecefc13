"""Rust with its WebAssembly target, and crates installed from a lock of versions and SHA-256 hashes.

A lock is a Cargo.lock without its `source` lines, which Cargo is asked for.
"""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from chaingym.toolchain.conda import CondaEnv
from chaingym.toolchain.process import run

VERSION = "1.96.0"
TARGET = "wasm32-unknown-unknown"
VENDOR = "vendor --locked --respect-source-config --quiet"
RUST = CondaEnv("rust", (f"rust={VERSION}", f"rust-std-{TARGET}={VERSION}"))


@dataclass(frozen=True)
class Crates:
    """A set of Rust libraries, pinned by locks/NAME.toml."""

    name: str  # of its lock
    manifest: str  # of an empty library that depends on them

    @property
    def lock_file(self) -> Path:
        """Where the lock is."""
        return Path(__file__).parent / "locks" / f"{self.name}.toml"

    @property
    def lock(self) -> str:
        """The text of the lock."""
        return self.lock_file.read_text()

    def vendor(self, project: Path) -> None:
        """Make the library in this folder, with the crates' checked sources under vendor/."""
        (project / "src").mkdir(parents=True)
        (project / "src/lib.rs").touch()
        (project / "Cargo.toml").write_text(self.manifest)
        (package,) = json.loads(cargo("metadata --no-deps --format-version 1", project))["packages"]
        source = package["dependencies"][0]["source"]
        (project / "Cargo.lock").write_text(self.lock.replace("\nchecksum = ", f'\nsource = "{source}"\nchecksum = '))
        cargo(VENDOR, project)


def cargo(arguments: str, project: Path) -> bytes:
    """Run Cargo outside any sandbox, so that the user's mirror, proxy and certificate settings apply to downloads."""
    programs = RUST.path() / "bin"
    env = os.environ | {"RUSTC": str(programs / "rustc")}
    return run([programs / "cargo", *arguments.split()], cwd=project, env=env)
