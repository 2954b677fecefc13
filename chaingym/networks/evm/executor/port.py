"""Starting Anvil so that its TCP port serves nobody.

Anvil always opens a port, by which any local program could change the state that all episodes share. It exits if it
may not listen, so forbidding that is no remedy. Linux lets it listen on a multicast address, to which no TCP connection
can be made. macOS does not, so there it listens on loopback, and the first connection kills it before it reads a
request. Losing an Anvil loses nothing, since the next call starts another.
"""

import contextlib
import functools
import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from chaingym.errors import InfrastructureError
from chaingym.toolchain import foundry
from chaingym.toolchain.process import Child, scratch

ALLOW_OPEN_PORT = "CHAINGYM_ALLOW_OPEN_PORT"

_NOWHERE = "224.0.0.1"
_LOOPBACK = "127.0.0.1"
# This logs only that a connection was accepted. Anvil adds its own log unless the word "node" is in the filter.
_LOG_FILTER = "axum::serve,no-node-log"
_MAX_FILE_BLOCKS = 2**21  # 1 or 2 GB, depending on the shell
_PAST_THE_LIMIT = 2**32
_TRIAL_SECONDS = 60


def start_anvil(command: Sequence[str | Path], env: Mapping[str, str], **options: Any) -> Child:
    """Run an Anvil's command, which names no host or port. Raise `InfrastructureError` if its port would be open."""
    if _takes_no_connection(_NOWHERE):
        host = _NOWHERE
    elif os.environ.get(ALLOW_OPEN_PORT, "").strip() == "1":
        host = _LOOPBACK
    else:
        _require_that_a_connection_kills()
        return _start_with_tripwire(command, 0, env, **options)
    return Child([*command, "--host", host, "-p0"], env=env, stdout=subprocess.DEVNULL, **options)


@functools.cache
def _takes_no_connection(host: str) -> bool:
    """Whether a server can listen on this address, and then cannot be reached."""
    try:
        server = socket.create_server((host, 0))
    except OSError:
        return False
    with server, socket.socket() as client:
        client.settimeout(1)
        return client.connect_ex(server.getsockname()) != 0


def _start_with_tripwire(command: Sequence[str | Path], port: int, env: Mapping[str, str], **options: Any) -> Child:
    """Start an Anvil that the kernel kills when it accepts a TCP connection.

    It logs each connection before it serves it. Its log starts beyond the limit on a file's size, so that write
    raises SIGXFSZ. Nothing is ever stored in the file.
    """
    limited = ["/bin/sh", "-c", f'ulimit -f {_MAX_FILE_BLOCKS}; exec "$@"', "sh"]
    with tempfile.TemporaryFile(dir=scratch(), buffering=0) as log:
        log.seek(_PAST_THE_LIMIT)
        listening = [*limited, *command, "--host", _LOOPBACK, f"-p{port}"]
        return Child(listening, env={**env, "RUST_LOG": _LOG_FILTER}, stdout=log, **options)


@functools.cache
def _require_that_a_connection_kills() -> None:
    """Try the tripwire on a spare Anvil, once in each process, so that it is never trusted where it does not work."""
    with socket.create_server((_LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    command: list[str | Path] = [foundry.program("anvil"), "-q", "--accounts", "0"]
    child = _start_with_tripwire(command, port, {"HOME": str(scratch())}, cwd=scratch(), stderr=subprocess.DEVNULL)
    deadline = time.monotonic() + _TRIAL_SECONDS
    with contextlib.closing(child), contextlib.suppress(subprocess.TimeoutExpired):
        while child.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as client:
                if client.connect_ex((_LOOPBACK, port)) != 0:
                    time.sleep(0.01)
                elif child.process.wait(deadline - time.monotonic()) == -signal.SIGXFSZ:
                    return
    raise InfrastructureError(
        "Anvil's port cannot be closed on this system, so any local program, an agent included, could change the chain "
        f"and with it the rewards. Use Linux, or set {ALLOW_OPEN_PORT}=1 if you trust all that runs here."
    )
