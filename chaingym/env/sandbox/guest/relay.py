"""An HTTP endpoint on the sandbox's own loopback, whose bodies the host answers one at a time."""

import _socket
import _thread
import io
import os

from . import wire

MAX_BODY = 4 * 2**20
MAX_CONNECTIONS = 128
MAX_LINE = 8192
NETWORK_PATH = b"/network/"  # The host gets a path that starts so as a line before the body.


class Relay:
    """A listener for one command. Each connection gets a thread, and the threads take turns to ask the host."""

    def __init__(self, port: int) -> None:
        self._listener = _socket.socket()
        self._listener.setsockopt(_socket.SOL_SOCKET, _socket.SO_REUSEADDR, 1)
        self._listener.bind(("127.0.0.1", port))
        self._listener.listen(MAX_CONNECTIONS)
        self._listener.setblocking(False)
        self._turn = _thread.allocate_lock()
        self._open = True
        self._connections: set[int] = set()

    def fileno(self) -> int:
        """Return the listener's descriptor, for `select`."""
        return self._listener.fileno()

    def accept(self) -> None:
        """Take a waiting connection, or refuse it if too many are open."""
        try:
            connection = self._listener._accept()[0]  # type: ignore[attr-defined]
        except OSError:
            return
        if len(self._connections) >= MAX_CONNECTIONS:
            try:
                words = b'"The sandbox may have %d connections to the chain open at once."' % MAX_CONNECTIONS
                _respond(connection, b"503 Service Unavailable", words)
            except OSError:
                pass
            os.close(connection)
        else:
            self._connections.add(connection)
            try:
                _thread.start_new_thread(self._serve, (connection,))
            except RuntimeError:  # the command has taken every process that a container may have
                self._connections.remove(connection)
                os.close(connection)

    def stop(self) -> None:
        """Pass no more requests on."""
        self._open = False
        self._listener.close()

    def join(self) -> None:
        """Wait for the request that the host is answering, if there is one."""
        with self._turn:
            pass

    def _serve(self, connection: int) -> None:
        with open(connection, "rb") as reader:
            try:
                while (body := _read_request(reader)) is not None:
                    with self._turn:
                        if not self._open:
                            return
                        wire.send(b"relay", body)
                        answer = wire.receive()
                    assert isinstance(answer, bytes)
                    _respond(connection, b"200 OK", answer)
            except (OSError, ValueError):
                pass
            finally:
                self._connections.remove(connection)


def _read_request(reader: io.BufferedReader) -> bytes | None:
    """The next body, or None if the connection is to be closed."""
    request_line = reader.readline(MAX_LINE)
    if not request_line:
        return None
    path = request_line.partition(b" ")[2].partition(b" ")[0]
    headers = {}
    while line := reader.readline(MAX_LINE).strip().lower():
        name, _, value = line.partition(b":")
        if name in (b"content-length", b"transfer-encoding", b"expect"):
            headers[name] = value.strip()
    if b"expect" in headers:
        os.write(reader.fileno(), b"HTTP/1.1 100 Continue\r\n\r\n")
    chunked = b"transfer-encoding" in headers
    body = bytearray()
    while True:
        size = int(reader.readline(MAX_LINE).split(b";")[0], 16) if chunked else int(headers.get(b"content-length", 0))
        if not 0 <= size <= MAX_BODY - len(body):
            _respond(reader.fileno(), b"413 Content Too Large", b'"A request may have %d bytes."' % MAX_BODY)
            return None
        if len(part := reader.read(size)) < size:
            return None
        body += part
        if chunked:
            reader.readline(MAX_LINE)
        if not (chunked and size):
            return (path + b"\n" if path.startswith(NETWORK_PATH) else b"") + body


def _respond(connection: int, status: bytes, body: bytes) -> None:
    head = b"HTTP/1.1 %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n" % (status, len(body))
    unsent = memoryview(head + body)
    while unsent:
        unsent = unsent[os.write(connection, unsent) :]
