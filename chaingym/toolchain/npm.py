"""Packages from npm, each pinned by its integrity hash. They are only unpacked: no script of theirs runs."""

import base64
import hashlib
import os
import tarfile
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from chaingym.errors import InfrastructureError
from chaingym.toolchain.cache import cached, is_cached
from chaingym.toolchain.conda import NODE
from chaingym.toolchain.process import run, scratch
from chaingym.toolchain.progress import progress


def node() -> Path:
    """Return the path of the pinned Node for this machine."""
    return NODE.path() / "bin" / "node"


@dataclass(frozen=True)
class NpmPackage:
    """One version of a package, without its dependencies."""

    name: str
    version: str
    integrity: str  # as `npm view NAME@VERSION dist.integrity` prints it

    @property
    def entry(self) -> str:
        """The name of its folder in the cache."""
        return f"npm/{self.name.replace('/', '+')}@{self.version}"

    def path(self) -> Path:
        """Return the folder that holds its package.json, after installing it if need be."""
        return cached(self.entry, self._build)

    def _build(self, folder: Path) -> None:
        spec = f"{self.name}@{self.version}"
        npm = [node(), NODE.path() / "lib/node_modules/npm/bin/npm-cli.js"]
        with progress(f"Installing {spec}"), tempfile.TemporaryDirectory(dir=scratch()) as downloads:
            # npm does the download, so that the user's registry, proxy and certificate settings apply.
            environment = os.environ | {"npm_config_cache": downloads, "npm_config_update_notifier": "false"}
            run([*npm, "pack", spec, "--ignore-scripts", "--loglevel=error"], cwd=downloads, env=environment)
            (archive,) = Path(downloads).glob("*.tgz")
            algorithm, expected = self.integrity.split("-", 1)
            if hashlib.new(algorithm, archive.read_bytes()).digest() != base64.b64decode(expected):
                raise InfrastructureError(f"The download of {spec} does not have its pinned hash.")
            _unpack(archive, folder)


def _unpack(archive: Path, folder: Path) -> None:
    """Write the archive's regular files, without their top folder. Debian 12's Python has no extraction filters."""
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.isfile() and (content := tar.extractfile(member)):
                target = folder.joinpath(*(part for part in member.name.split("/")[1:] if part != ".."))
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content.read())
                target.chmod(0o755 if member.mode & 0o111 else 0o644)


def install(packages: Iterable[NpmPackage]) -> None:
    """Fetch several packages at once."""
    missing = [package for package in dict.fromkeys(packages) if not is_cached(package.entry)]
    if missing:
        node()
        with progress(f"Installing {len(missing)} packages", len(missing)) as advance, ThreadPoolExecutor(4) as pool:
            for _ in pool.map(NpmPackage.path, missing):
                advance()
