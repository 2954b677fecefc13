"""Wheels from PyPI for the sandboxes' Python, installed from a lock of versions and SHA-256 hashes."""

import sys
from dataclasses import dataclass
from pathlib import Path

from chaingym.toolchain.cache import cached, key_of
from chaingym.toolchain.machine import is_linux, processor
from chaingym.toolchain.process import run
from chaingym.toolchain.progress import progress
from chaingym.toolchain.userland import PYTHON, USERLAND


@dataclass(frozen=True)
class Wheels:
    """A set of Python packages that a sandbox mounts at `mounted_at`."""

    name: str  # of its lock, which is a pip requirements file
    mounted_at: str

    def path(self) -> Path:
        """Return the folder to import them from, after installing them if need be."""
        digest = key_of((self, PYTHON, self._lock.read_bytes()))
        return cached(f"pypi/{self.name}-{digest}", self._build)

    @property
    def _lock(self) -> Path:
        return Path(__file__).parent / "locks" / f"{self.name}.txt"

    def _build(self, folder: Path) -> None:
        # pip does the download, so that the user's index, proxy and certificate settings apply. Ours may have no pip.
        (wheel,) = USERLAND.path().glob(f"lib/python{PYTHON}/ensurepip/_bundled/pip-*.whl")
        options = (
            "--require-hashes --no-deps --only-binary :all: --no-compile --no-cache-dir --no-user --quiet "
            f"--disable-pip-version-check --python-version {PYTHON} "
            f"--platform manylinux2014_{processor()} --platform manylinux_2_28_{processor()}"
        )
        with progress(f"Installing {self.name}"):
            run([sys.executable, "-I", wheel / "pip", "install", *options.split(), "-t", folder, "-r", self._lock])
            if is_linux():  # a sandbox cannot write bytecode here, and is much slower without it
                how = ["-q", "--invalidation-mode", "unchecked-hash", "-d", self.mounted_at]
                run([USERLAND.path() / "bin/python", "-I", "-m", "compileall", *how, folder])
