"""The bubblewrap back end: Linux namespaces, with no daemon and no need for root."""

import os
import platform
import re
import socket
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

from chaingym.env.sandbox import seccomp
from chaingym.env.sandbox.interface import MB, WORKSPACE, Limits, Toolchain, Unavailable
from chaingym.env.sandbox.supervised import ENVIRONMENT, Sandbox, host_files
from chaingym.env.sandbox.system import LOADER, NOBODY, c_library, etc, share
from chaingym.errors import InfrastructureError
from chaingym.toolchain.machine import is_linux
from chaingym.toolchain.process import Child

_ISOLATION = "--unshare-all --unshare-user --disable-userns --uid 1000 --gid 1000 --hostname sandbox --clearenv"
# No --new-session: the supervisor stays in the process group that `Child` kills, and the kernel then kills the rest.
# It gives each command a session of its own, away from our terminal.
_LIFETIME = "--as-pid-1"
_SKELETON = "--proc /proc --dev /dev --symlink usr/bin /bin --symlink lib /lib64 --symlink /tmp /var/tmp"
_NEEDS = (
    "bubblewrap needs unprivileged user namespaces: see the sysctls user.max_user_namespaces and "
    "kernel.apparmor_restrict_unprivileged_userns or, in a container, its seccomp profile and capabilities."
)


class Bubblewrap(Sandbox):
    """A sandbox in Linux namespaces. Making one raises `Unavailable` where the system does not allow them."""

    def __init__(self, toolchain: Toolchain, limits: Limits) -> None:
        if not is_linux() or platform.libc_ver()[0] != "glibc":
            raise Unavailable("The bubblewrap sandbox needs Linux with glibc, and no command runs without one.")
        try:
            super().__init__(toolchain, limits)
        except InfrastructureError as error:
            if re.search("namespace|uid map|not permitted|Failed to make / slave|Can't mount proc", str(error)):
                raise Unavailable(f"{error}\n{_NEEDS}") from None
            raise

    def _launch(self, toolchain: Toolchain, limits: Limits) -> tuple[socket.socket, Callable[[], None]]:
        mounts = _glibc() | host_files(toolchain)
        command: list[str | Path] = []
        if os.geteuid() == 0:
            command, mounts = _as_nobody(mounts)
        command += [mounts["/usr"] / "bin/bwrap", *f"{_ISOLATION} {_LIFETIME} {_SKELETON}".split()]
        for folder in (WORKSPACE, "/tmp"):
            command += ["--size", str(limits.disk + MB), "--tmpfs", folder]
        command += _binds(mounts)
        with ExitStack() as passed, ExitStack() as kept:
            descriptors = []

            def data(content: bytes) -> str:
                # Not `os.memfd_create`, which conda's builds of Python lack.
                descriptor = passed.enter_context(tempfile.TemporaryFile()).fileno()
                descriptors.append(descriptor)
                os.pwrite(descriptor, content, 0)
                return str(descriptor)

            for name, content in etc(1000).items():
                command += ["--file", data(content), f"/etc/{name}"]
            command += ["--remount-ro", "/dev", "--remount-ro", "/", "--seccomp", data(seccomp.program())]
            command += ["--setenv", "LD_LIBRARY_PATH", ENVIRONMENT["LD_LIBRARY_PATH"], "--chdir", WORKSPACE]
            ours, theirs = socket.socketpair()
            kept.enter_context(ours)
            passed.enter_context(theirs)
            streams = {"stdin": theirs, "stdout": theirs, "stderr": subprocess.PIPE}
            child = Child(
                [*command, *self._supervisor()], pass_fds=descriptors, env={}, cwd="/", umask=0o022, **streams
            )
            assert child.process.stderr
            self._errors = kept.enter_context(child.process.stderr)
            os.set_blocking(self._errors.fileno(), False)
            kept.callback(child.close)
            kept.callback(_hang_up, ours, child, os.getpid())
            return ours, kept.pop_all().close

    def _last_words(self) -> str:
        return (self._errors.read() or b"").decode(errors="replace").strip()[-1000:]


def _hang_up(channel: socket.socket, child: Child, owner: int) -> None:
    """Let the supervisor end first, so that bubblewrap reaps it: a container's process 1 often reaps no orphans."""
    if owner == os.getpid():
        with suppress(OSError, subprocess.TimeoutExpired):
            channel.shutdown(socket.SHUT_RDWR)
            child.process.wait(0.5)


def _as_nobody(mounts: dict[str, Path]) -> tuple[list[str | Path], dict[str, Path]]:
    """A sandbox that root starts keeps root's file access and ignores the process limit, so another user starts it.

    That user may be unable to enter root's home, so an outer bubblewrap first shows it the mounts in another place.
    """
    for source in mounts.values():
        share(source)
    moved = {target: Path(f"/tmp/{number}") for number, target in enumerate(mounts)}
    outer: list[str | Path] = [mounts["/usr"] / "bin/bwrap", "--dev-bind", "/", "/", "--tmpfs", "/tmp"]
    outer += _binds({str(moved[target]): source for target, source in mounts.items()})
    return [*outer, moved["/usr"] / "bin/chroot", f"--userspec=+{NOBODY}:+{NOBODY}", "--groups=", "/"], moved


def _binds(mounts: dict[str, Path]) -> list[str | Path]:
    return [word for target, source in sorted(mounts.items()) for word in ("--ro-bind", source, target)]


@cache
def _glibc() -> dict[str, Path]:
    """Return the host's loader and C library, which conda-forge's programs expect. No other host file is mounted."""
    return c_library(LOADER.resolve().parent) | {f"/lib/{LOADER.name}": LOADER.resolve()}
