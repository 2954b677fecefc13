"""A process's link to the proxy of one node and block. The first process that needs the proxy starts it.

It ends with that process, and the next to miss it starts another. The URL reaches it through a pipe.
"""

import contextlib
import hashlib
import http.client
import os
import re
import subprocess
import sys
from typing import Any
from urllib.parse import urlsplit

import orjson
from filelock import FileLock

from chaingym.errors import InfrastructureError
from chaingym.networks.evm.executor.anvil import REPLY_SECONDS
from chaingym.networks.evm.executor.node import ATTEMPTS
from chaingym.toolchain.cache import cache_dir
from chaingym.toolchain.process import Child

CACHE_VERSION = 1
PING = "chaingym_ping"
PING_SECONDS = 20

_CAUSE = re.compile(r"\[fork (\w+): ([^\]]*)\]")


def failure_mark(address: str) -> str:
    """Return the mark on the proxy's errors. No agent knows it, so no revert reason can pass for an outage."""
    return hashlib.sha256(address.encode()).hexdigest()[:32]


class Link:
    """Finds or starts the proxy for the node at `url` and one of its blocks."""

    def __init__(self, url: str, block: int) -> None:
        self.block = block
        self._url = url
        name = hashlib.sha256(f"chaingym fork {url}".encode()).hexdigest()[:16]
        self.folder = cache_dir() / "fork" / f"v{CACHE_VERSION}-{block}-{name}"
        self.child: Child | None = None
        self._addresses: list[str] = []  # each that this process has used, the latest last

    def address(self) -> str:
        """Return the URL of a live proxy. Its path is secret, so that the machine's other users cannot use the node."""
        if self._addresses and _answers(self._addresses[-1]):
            return self._addresses[-1]
        published = self.folder / "proxy"
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            with FileLock(self.folder / "proxy.lock"):
                address = published.read_text() if published.exists() else ""
                if not (address and _answers(address)):
                    address = self._start()
                    published.write_text(address)
        except OSError as error:
            raise InfrastructureError(f"Could not start the fork's proxy in {self.folder}: {error}") from error
        self._addresses.append(address)
        return address

    def _start(self) -> str:
        if self.child:
            self.child.close()
        pipe, command = subprocess.PIPE, [sys.executable, "-P", "-m", "chaingym.networks.evm.fork.proxy"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        self.child = Child(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment)
        request = orjson.dumps({"url": self._url, "block": self.block, "folder": str(self.folder)})
        assert self.child.process.stdin and self.child.process.stdout
        with self.child.process.stdin as stdin:
            stdin.write(request)
        with self.child.process.stdout as stdout:
            if address := stdout.readline().decode().strip():
                return address
        raise OSError("it exited at once")

    def request(self, method: str, *params: Any) -> Any:
        """Ask the node through the proxy, and return the result. Raises `InfrastructureError`."""
        for _ in range(ATTEMPTS):
            with contextlib.suppress(OSError, http.client.HTTPException):
                reply = _post(self.address(), method, params, REPLY_SECONDS)
                if "error" not in reply:
                    return reply["result"]
                self.lost(reply["error"]["message"])
        raise InfrastructureError(f"The fork's proxy failed {ATTEMPTS} times in a row.")

    def lost(self, error: str) -> bool:
        """Whether Anvil gave this error because it could not reach the proxy. Raises if the node is the cause."""
        for mark, cause in _CAUSE.findall(error):
            if mark in map(failure_mark, self._addresses):
                raise InfrastructureError(f"The fork's node failed: {cause}.") from None
        # The first is how Anvil begins when its database fails. A revert's reason never comes first.
        return error.startswith("failed to get ") or any(urlsplit(known).path in error for known in self._addresses)


def _post(address: str, method: str, params: Any, seconds: float) -> Any:
    """Send one request to the proxy. `requests` is not used, since it would heed HTTP_PROXY."""
    parts = urlsplit(address)
    with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=seconds)) as connection:
        connection.request("POST", parts.path, orjson.dumps({"id": 0, "method": method, "params": params}))
        if (response := connection.getresponse()).status != 200:
            raise http.client.HTTPException(response.status)
        return orjson.loads(response.read())


def _answers(address: str) -> bool:
    try:
        return bool(_post(address, PING, (), PING_SECONDS) == {"jsonrpc": "2.0", "id": 0, "result": PING})
    except (OSError, http.client.HTTPException, ValueError):
        return False
