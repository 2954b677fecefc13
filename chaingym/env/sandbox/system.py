"""The little of a Linux system that every back end gives a sandbox."""

import stat
from pathlib import Path

from chaingym.toolchain.cache import cache_dir
from chaingym.toolchain.machine import processor

NOBODY = 65534
LOADER = Path("/lib/ld-linux-aarch64.so.1" if processor() == "aarch64" else "/lib64/ld-linux-x86-64.so.2")
_GLIBC = ("libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1", "libutil.so.1", "libresolv.so.2")


def etc(user: int) -> dict[str, bytes]:
    """Return the files of /etc, by name, for a sandbox whose user has this id."""
    return {
        "passwd": b"agent:x:%d:%d::/tmp:/bin/bash\n" % (user, user),
        "group": b"agent:x:%d:\n" % user,
        "hosts": b"127.0.0.1 localhost sandbox\n",
        "nsswitch.conf": b"hosts: files\n",
    }


def c_library(folder: Path) -> dict[str, Path]:
    """Return the loader and libraries in `folder` that conda-forge's programs expect, by their paths in a sandbox."""
    return {f"/lib/{name}": (folder / name).resolve() for name in (LOADER.name, *_GLIBC) if (folder / name).exists()}


def share(source: Path) -> None:
    """Let every user read a program that we installed under a strict umask. Its top folder is changed last."""
    if source.is_relative_to(cache_dir()) and source.exists() and not source.stat().st_mode & stat.S_IROTH:
        for path in (*sorted(source.rglob("*"), reverse=True), source):
            if not path.is_symlink():
                mode = path.stat().st_mode
                path.chmod(mode | (0o555 if mode & stat.S_IXUSR else 0o444))
