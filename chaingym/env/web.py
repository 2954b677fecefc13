"""Serves a web application from a thread of this process."""

import socket
import threading
import time
from typing import Self

import uvicorn
from starlette.types import ASGIApp

from chaingym.errors import InfrastructureError, UsageError

MAX_BODY_BYTES = 4 * 2**20
# Longer than clients keep an idle connection. One that we closed just as it was used again would lose a call.
KEEP_ALIVE_SECONDS = 600


class WebServer:
    """Answers at `url` while it is entered. Port 0 picks a free one. It logs no request, since a path may be secret."""

    def __init__(self, app: ASGIApp, host: str, port: int = 0) -> None:
        listener = _listen(host, port)
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        if ":" in name:
            name = f"[{name}]"
        self.url = f"http://{name}:{listener.getsockname()[1]}"
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            ws="none",
            timeout_graceful_shutdown=2,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
        )
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._uvicorn.run, args=([listener],), daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        while not self._uvicorn.started:
            if not self._thread.is_alive():
                raise InfrastructureError("The HTTP server did not start.")
            time.sleep(0.002)
        return self

    def __exit__(self, *_: object) -> None:
        self._uvicorn.should_exit = True
        self._thread.join()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise UsageError(f"Could not listen on {host}, port {port}: {error.strerror}.") from error
    # Connections inherit this. Without it a response's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
