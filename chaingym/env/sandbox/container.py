"""The Docker back end: one container for each sandbox, reached through its stdin and stdout."""

import os
import posixpath
import socket
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from docker.errors import APIError, DockerException
from docker.types import LogConfig, Mount, Ulimit

from chaingym.env.sandbox import seccomp
from chaingym.env.sandbox.engine import OWNER, engine, remove
from chaingym.env.sandbox.image import LABEL, image_environment, own_image
from chaingym.env.sandbox.interface import MB, WORKSPACE, Limits, Toolchain, Unavailable, inside
from chaingym.env.sandbox.supervised import ENVIRONMENT, Sandbox, host_files
from chaingym.env.sandbox.system import NOBODY, share
from chaingym.env.sandbox.tree import is_within, parents
from chaingym.errors import InfrastructureError

CORES = 4
_BESIDE_AN_IMAGE = "/opt/chaingym"  # where our programs go when /usr is the image's own
_STDOUT = 1


class Docker(Sandbox):
    """A sandbox in a container of our own small image, or of the task's `image`."""

    # The kernel counts a user's processes across all containers, so the container's control group limits them instead.
    _limits_processes = True

    def __init__(self, toolchain: Toolchain, limits: Limits, image: str | None = None) -> None:
        self._image = image
        self._errors = b""
        self._unread = 0  # bytes of the current frame of stdout
        super().__init__(toolchain, limits)

    def _launch(self, toolchain: Toolchain, limits: Limits) -> tuple[socket.socket, Callable[[], None]]:
        try:
            api, owner = engine()
        except (DockerException, OSError) as error:
            raise Unavailable(f"No Docker engine answers. Start one, or set DOCKER_HOST. {error}") from error
        try:
            return self._start(api, owner, toolchain, limits)
        except (DockerException, OSError) as error:
            cause = error.explanation if isinstance(error, APIError) else None
            raise InfrastructureError(f"The sandbox did not start. Docker says: {cause or error}") from error

    def _start(
        self, api: Any, owner: str, toolchain: Toolchain, limits: Limits
    ) -> tuple[socket.socket, Callable[[], None]]:
        environment = {"SECCOMP": seccomp.program().hex()}
        if self._image:
            self._adopt(image_environment(api, self._image))
        else:
            environment["LD_LIBRARY_PATH"] = ENVIRONMENT["LD_LIBRARY_PATH"]
        mounts = host_files(toolchain, self._prefix)
        # The engine makes the folders above a mount, for root.
        above = {
            folder for mount in toolchain.mounts if is_within(mount.target, "") for folder in parents(mount.target)
        }
        # So one command of ours runs as root, before any other. The supervisor bars new privileges in either case.
        rights = {"cap_add": ["CHOWN"]} if above else {"security_opt": ["no-new-privileges"]}
        container = api.create_container(
            self._image or own_image(api),
            entrypoint=self._supervisor(),
            environment=environment,
            user=f"{NOBODY}:{NOBODY}",
            hostname="sandbox",
            working_dir=WORKSPACE,
            stdin_open=True,
            healthcheck={"test": ["NONE"]},
            labels={LABEL: "sandbox", OWNER: owner},
            use_config_proxy=False,
            host_config=api.create_host_config(**_confinement(mounts, limits), **rights),
        )["Id"]
        with ExitStack() as kept:
            kept.callback(_end, api, container, os.getpid())
            stream = api.attach_socket(container, {"stream": 1, "stdin": 1, "stdout": 1, "stderr": 1})
            kept.callback(stream._response.close)
            channel = stream._sock if isinstance(stream, socket.SocketIO) else None  # type: ignore[attr-defined]
            if type(channel) is not socket.socket:
                raise Unavailable("The Docker engine must be on this machine, and not behind TLS or SSH.")
            kept.enter_context(channel)
            api.start(container)
            if above:
                command = [f"{self._prefix}/bin/chown", f"+{NOBODY}:+{NOBODY}", "--", *map(inside, above)]
                if complaint := api.exec_start(api.exec_create(container, command, user="0")):
                    raise DockerException(complaint.decode(errors="replace"))
            return channel, kept.pop_all().close

    def _adopt(self, variables: dict[str, str]) -> None:
        """Leave a task's image its /usr, its libraries and its variables. Our programs come last on its PATH."""
        self._prefix = _BESIDE_AN_IMAGE
        ours = {name: value for name, value in ENVIRONMENT.items() if name != "LD_LIBRARY_PATH"}
        ours["SSL_CERT_FILE"] = posixpath.join(self._prefix, "ssl/cacert.pem")
        path = f"{variables.get('PATH', '/usr/local/bin:/usr/bin:/bin')}:{self._prefix}/bin"
        self._env = variables | ours | {"PATH": path}

    def _read_into(self, buffer: memoryview) -> int:
        """The engine sends both streams in frames: the stream's number, three zeros, a size, and the bytes."""
        while not self._unread:
            if not (header := self._exactly(8)):
                return 0
            size = int.from_bytes(header[4:])
            if header[0] == _STDOUT:
                self._unread = size
            else:
                self._errors = (self._errors + self._exactly(size))[-1000:]
        count = self._channel.recv_into(buffer[: self._unread])
        self._unread -= count
        return count

    def _exactly(self, size: int) -> bytes:
        """Read `size` bytes, or return none if the stream ends first."""
        data = b""
        while len(data) < size:
            if not (part := self._channel.recv(size - len(data))):
                return b""
            data += part
        return data

    def _last_words(self) -> str:
        return self._errors.decode(errors="replace").strip()


def _confinement(mounts: dict[str, Path], limits: Limits) -> dict[str, Any]:
    for source in mounts.values():
        share(source)
    disk = f"rw,exec,size={limits.disk + MB},uid={NOBODY},gid={NOBODY},mode=755"
    # The supervisor holds commands to the limit, and names it. This catches what it misses, and leaves room for files.
    memory = 2 * limits.memory + 4 * limits.disk + 256 * MB
    return {
        "auto_remove": True,
        "init": False,
        "network_mode": "none",
        "extra_hosts": {"sandbox": "127.0.0.1"},
        "ipc_mode": "none",
        "read_only": True,
        "cap_drop": ["ALL"],
        "mounts": [Mount(target, str(source), "bind", read_only=True) for target, source in mounts.items()],
        "tmpfs": dict.fromkeys((WORKSPACE, "/tmp"), disk),
        "mem_limit": memory,
        "memswap_limit": memory,
        "pids_limit": 2 * limits.processes,
        "cpu_period": 100_000,
        "cpu_quota": CORES * 100_000,
        "ulimits": [Ulimit(name="msgqueue", soft=0, hard=0)],
        "log_config": LogConfig(type="none"),
    }


def _end(api: Any, container: str, owner: int) -> None:
    if owner == os.getpid():
        remove(api, container)
