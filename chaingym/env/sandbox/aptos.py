"""`aptos move compile` and `aptos move test` inside a sandbox: a stand-in over our subset of Aptos's framework, or the
user's own CLI and checkout.
"""

import hashlib
import os
import shutil
from functools import cache
from pathlib import Path

from chaingym import toolchain
from chaingym.env.sandbox.interface import Mount, Toolchain
from chaingym.errors import UsageError
from chaingym.toolchain.cache import cached_files, fingerprint
from chaingym.toolchain.npm import NpmPackage

SETTING = "CHAINGYM_APTOS_FRAMEWORK"
BUILDER = NpmPackage(
    "@initia/builder.js",
    "0.2.12",
    "sha512-juvV5IEWNiPMzFLW53hh3e+wHax4a9ytox/DwgeplrTQJmWs1Y8+gQgWenjPwePtDG/lfGXaAuXZipjQeq9LrA==",
)
HOME = "/opt/aptos"
PACKAGES = {"move-stdlib": "std", "aptos-stdlib": "aptos_std", "aptos-framework": "aptos_framework"}  # their addresses

_OURS = Path(toolchain.__file__).parent / "aptos"
_COMMAND = f'#!/bin/sh\nexec "$CHAINGYM_PYTHON" -I -S {HOME}/aptos.py "$@"\n'
_ENVIRONMENT = {"NO_COLOR": "1", "APTOS_DISABLE_TELEMETRY": "true"}


class Aptos:
    """A compiler with its framework. Making one installs nothing."""

    def __init__(self, checkout: str) -> None:
        self.is_subset = not checkout
        root = Path(checkout).expanduser() / "aptos-move/framework" if checkout else _OURS / "framework"
        files: dict[str, bytes] = {}
        self.modules: list[str] = []
        for folder, address in PACKAGES.items():
            if not (root / folder / "Move.toml").is_file():
                raise UsageError(f"{SETTING} must name a checkout of aptos-core, but {root / folder} has no Move.toml.")
            sources = sorted((root / folder / "sources").rglob("*.move"))
            files |= {
                str(path.relative_to(root)): path.read_bytes() for path in (root / folder / "Move.toml", *sources)
            }
            self.modules += [f"{address}::{path.stem}" for path in sources]
        if self.is_subset:
            self.name = f"Move 2.1 ({BUILDER.name} {BUILDER.version}), framework: chaingym subset {fingerprint(files)}"
            files |= {"aptos": _COMMAND.encode(), "aptos.py": (_OURS / "aptos.py").read_bytes()}
            program = Mount(BUILDER.path, "/opt/initia")
        else:
            if not (found := shutil.which("aptos")):
                raise UsageError(f"{SETTING} is set, so Aptos's own `aptos` must be on PATH.")
            cli = Path(found)
            with cli.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()[:12]
            self.name = f"Aptos CLI {digest}, framework: checkout {fingerprint(files)}"
            program = Mount(cache(lambda: cached_files("aptos-cli", {"aptos": cli.read_bytes()})), "/opt/aptos-cli")
        home = Mount(cache(lambda: cached_files("aptos", files)), HOME)
        self.toolchain = Toolchain((home, program), (HOME, program.target), _ENVIRONMENT)


_aptos = cache(Aptos)


def aptos() -> Aptos:
    """Return the toolchain that CHAINGYM_APTOS_FRAMEWORK chooses, which is the stand-in if that is not set."""
    return _aptos(os.environ.get(SETTING, "").strip())
