"""The host as a user's own agent sees it: with its network and home, but without anything that holds an answer."""

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from platformdirs import user_cache_path

import chaingym
from chaingym.env.registry import task_folders
from chaingym.env.sandbox import Mount
from chaingym.env.sandbox.tree import is_within
from chaingym.toolchain.cache import cache_dir
from chaingym.toolchain.process import scratch
from chaingym.toolchain.userland import USERLAND

# Its own processes only: through ours it could read our environment and our view of the files.
_ISOLATION = "--unshare-user --unshare-pid --unshare-ipc --cap-drop ALL --ro-bind / / --proc /proc --dev /dev"
_ENGINES = ("/run/docker.sock", "/var/run/docker.sock", "/run/podman", "/run/containerd", f"/run/user/{os.getuid()}")


def jail(work: Path, mounts: Iterable[Mount], hidden: Iterable[Path]) -> list[str | Path]:
    """Return the start of a command line that runs in `work`, and sees neither our files nor those `hidden`."""
    temporary, package = Path(tempfile.gettempdir()), Path(chaingym.__file__).resolve().parent
    command: list[str | Path] = [USERLAND.path() / "bin/bwrap", *_ISOLATION.split()]
    for option, paths in (("--bind", (Path.home(), temporary)), ("--ro-bind", (Path(sys.prefix), package.parent))):
        for path in (path.resolve() for path in paths if path.is_dir()):
            command += [option, path, path] if path.parent != path else []
    own = task_folders()
    secret = [package, cache_dir(), scratch(), *temporary.glob("chaingym-*"), *own, *hidden, *_installers_caches()]
    secret += [history for source in (package, *own) for history in _histories(source)]
    if (package.parent / "pyproject.toml").exists():
        secret += [package.parent / name for name in ("tests", "dist")]
    secret += map(Path, (*_ENGINES, os.environ.get("DOCKER_HOST", "").partition("unix://")[2] or _ENGINES[0]))
    existing = {path.resolve() for path in secret if os.path.exists(path)}  # noqa: PTH110  # false where it is closed
    for path in sorted(existing):
        if existing.isdisjoint(path.parents):
            command += ["--tmpfs", path] if path.is_dir() else ["--ro-bind", os.devnull, path]
    command += ["--bind", work, work, "--chdir", work]
    for mount in mounts:
        command += ["--ro-bind", mount.source(), work / mount.target] if is_within(mount.target, "") else []
    return command


def _installers_caches() -> Iterator[Path]:
    for installer in ("uv", "pip"):
        yield Path(os.environ.get(f"{installer.upper()}_CACHE_DIR") or user_cache_path(installer))


def _histories(source: Path) -> Iterator[Path]:
    """Yield the Git folders above `source`, since a repository holds every hidden file again."""
    for folder in source.resolve().parents:
        yield (git := folder / ".git")
        if git.is_file():  # a worktree or a submodule
            real = folder / git.read_text().removeprefix("gitdir:").strip()
            yield real.parents[1] if real.parent.name == "worktrees" else real
