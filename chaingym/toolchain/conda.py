"""Programs from conda-forge, installed from a lock of file names and SHA-256 hashes.

To write or refresh a lock for this platform: `python -m chaingym.toolchain.conda MODULE:NAME`.
"""

import asyncio
import json
import pkgutil
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from chaingym.errors import InfrastructureError
from chaingym.toolchain.cache import cache_dir, cached, key_of
from chaingym.toolchain.machine import is_linux, processor
from chaingym.toolchain.progress import progress

CHANNEL = "conda-forge"
GLIBC_VERSION = "2.39"  # in the image of a Docker sandbox
Lock = dict[str, str]  # "subdir/file name" -> SHA-256


@dataclass(frozen=True)
class CondaEnv:
    """A folder of conda-forge's packages. They are pinned by locks/NAME.json, which is solved from `specs`."""

    name: str
    specs: tuple[str, ...]
    mounted_at: str | None = None  # where it will be run from, if a sandbox mounts it elsewhere
    subdir: str | None = field(default=None, repr=False)  # conda's name for a platform that is not this machine's

    def for_sandbox(self) -> Self:
        """Return the same environment as built for Linux, which is what a sandbox runs on any host."""
        return self if is_linux() else replace(self, subdir="linux-64" if processor() == "x86_64" else "linux-aarch64")

    @property
    def lock_file(self) -> Path:
        """The JSON file that maps each platform to its packages and their hashes."""
        return Path(__file__).parent / "locks" / f"{self.name}.json"

    @cached_property
    def _locks(self) -> dict[str, Lock]:
        return json.loads(self.lock_file.read_bytes()) if self.lock_file.exists() else {}

    @cached_property
    def digest(self) -> str:
        """A name that changes with the specs and the lock."""
        return key_of((self, self._locks))

    def path(self) -> Path:
        """Return the environment's folder, after installing it if need be."""
        name = "-".join(filter(None, (self.name, self.subdir, self.digest)))
        return cached(f"conda/{name}", self._build, lambda: _forget_packages(cache_dir() / "conda" / name))

    def _build(self, prefix: Path) -> None:
        # In a thread, because the caller's own may already run an event loop.
        with progress(f"Installing {self.name}"), ThreadPoolExecutor(1) as pool:
            try:
                pool.submit(asyncio.run, self._install(prefix)).result()
            except Exception as error:  # rattler's errors share no base class
                raise InfrastructureError(f"Could not install {self.name} from {CHANNEL}: {error}") from error

    async def _install(self, prefix: Path) -> None:
        import rattler

        # A platform without a lock gets the same specs, checked against the hashes in the channel's index.
        lock = self._locks.get(str(self._platform())) or await self._solve()
        await rattler.install(
            [_record(file, sha256) for file, sha256 in lock.items()],
            prefix,
            cache_dir=cache_dir() / "conda" / "packages",
            platform=self._platform(),
            alternative_target_prefix=self.mounted_at,
            show_progress=False,
        )

    def _platform(self) -> Any:
        import rattler

        return rattler.Subdir(self.subdir) if self.subdir else rattler.Subdir.current()

    async def _solve(self) -> Lock:
        import rattler

        linux = [
            rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0"))
            for name, version in (("__unix", "0"), ("__linux", "5.14"), ("__glibc", GLIBC_VERSION))
        ]
        records = await rattler.solve(
            [CHANNEL],
            self.specs,
            gateway=rattler.Gateway(cache_dir=cache_dir() / "conda" / "index"),
            platforms=[self._platform(), "noarch"],
            virtual_packages=linux if self.subdir else rattler.VirtualPackage.detect(),
        )
        return dict(sorted((f"{r.subdir}/{r.file_name}", (r.sha256 or b"").hex()) for r in records))

    def write_lock(self) -> None:
        """Solve the specs again, and store the result in the lock file."""
        locks = self._locks | {str(self._platform()): asyncio.run(self._solve())}
        self.lock_file.write_text(json.dumps(locks, indent=1) + "\n")


def _forget_packages(prefix: Path) -> None:
    """Delete the unpacked packages of a damaged environment. Its files are hard links to theirs."""
    for record in prefix.glob("conda-meta/*.json"):
        shutil.rmtree(cache_dir() / "conda" / "packages" / record.stem, ignore_errors=True)


def _record(file: str, sha256: str) -> Any:
    import rattler

    subdir, file_name = file.split("/")
    name, version, build = file_name.removesuffix(".conda").removesuffix(".tar.bz2").rsplit("-", 2)
    noarch: Any = None if subdir != "noarch" else "python" if build.startswith("py") else "generic"
    package = rattler.PackageRecord(
        name, version, rattler.BuildString(build), 0, subdir, noarch=noarch, sha256=bytes.fromhex(sha256)
    )
    channel = rattler.Channel(CHANNEL).base_url
    return rattler.RepoDataRecord(package, file_name, channel + file, channel)


NODE = CondaEnv("node", ("nodejs=22.22.3",))

if __name__ == "__main__":
    pkgutil.resolve_name(sys.argv[1]).write_lock()
