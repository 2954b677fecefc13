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
RUST = CondaEnv("rust", (f"rust={VERSION}", f"rust-std-{TARGET}={VERSION}"))


@dataclass(frozen=True)
class Crates:
    """A set of Rust libraries, pinned by locks/NAME.toml."""

    name: str  # of its lock
    manifest: str  # of an empty library that depends on them

    @property
    def lock(self) -> str:
        """The text of the lock."""
        return (Path(__file__).parent / "locks" / f"{self.name}.toml").read_text()

    def vendor(self, project: Path) -> None:
        """Make the library in this folder, with the crates' checked sources under vendor/."""
        (project / "src").mkdir(parents=True)
        (project / "src/lib.rs").touch()
        (project / "Cargo.toml").write_text(self.manifest)
        programs = RUST.path() / "bin"

        def cargo(arguments: str) -> bytes:
            # Cargo does the download, so that the user's mirror, proxy and certificate settings apply.
            env = os.environ | {"RUSTC": str(programs / "rustc")}
            return run([programs / "cargo", *arguments.split()], cwd=project, env=env)

        (package,) = json.loads(cargo("metadata --no-deps --format-version 1"))["packages"]
        source = package["dependencies"][0]["source"]
        (project / "Cargo.lock").write_text(self.lock.replace("\nchecksum = ", f'\nsource = "{source}"\nchecksum = '))
        cargo("vendor --locked --respect-source-config --quiet")
