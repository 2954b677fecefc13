"""The process between every Anvil and the user's node. It forwards reads of one block's state, each only once."""

import secrets
import sqlite3
import sys
import threading
from concurrent.futures import Future
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import orjson

from chaingym.networks.evm import rules
from chaingym.networks.evm.abi import word
from chaingym.networks.evm.fork.link import PING, failure_mark
from chaingym.networks.evm.fork.upstream import Unanswered, Upstream

_ACCOUNT_READS = ("eth_getBalance", "eth_getTransactionCount", "eth_getCode")
# A mining Anvil asks whether the fork already has a transaction.
_CONSTANTS = {PING: PING, "eth_gasPrice": hex(rules.ETHEREUM.base_fee), "eth_getTransactionReceipt": None}


class _NotForwarded(Exception):
    """The method is not among the reads that may reach the node."""


class Reads:
    """The node's answers, kept on disk. Those who ask for one at the same time share a request."""

    def __init__(self, upstream: Upstream, file: Path) -> None:
        self._upstream = upstream
        self._lock = threading.Lock()
        self._pending: dict[bytes, Future[Any]] = {}
        self._db = sqlite3.connect(file, timeout=60, isolation_level=None, check_same_thread=False)
        self._db.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
            "CREATE TABLE IF NOT EXISTS reads (request BLOB PRIMARY KEY, result BLOB)"
        )

    def get(self, method: str, *params: Any) -> Any:
        """Return the stored answer, or else ask the node and store its answer."""
        key, own = orjson.dumps([method, params]), Future[Any]()
        with self._lock:
            if row := self._db.execute("SELECT result FROM reads WHERE request = ?", [key]).fetchone():
                return orjson.loads(row[0])
            future = self._pending.setdefault(key, own)
        if future is own:
            try:
                if (result := self._upstream.read(method, list(params))) is not None:
                    with self._lock:
                        self._db.execute("INSERT OR REPLACE INTO reads VALUES (?, ?)", [key, orjson.dumps(result)])
                own.set_result(result)
            except Exception as error:
                own.set_exception(error)
            with self._lock:
                del self._pending[key]
        return future.result()


class Proxy(ThreadingHTTPServer):
    """A JSON-RPC server on loopback that answers from one block of the node at `url`."""

    request_queue_size = 1024

    def __init__(self, url: str, block: int, folder: str) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.block = block
        self.reads = Reads(Upstream(url), Path(folder) / "reads.sqlite")
        self.path = f"/{secrets.token_hex(16)}"
        self.address = f"http://127.0.0.1:{self.server_port}{self.path}"

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        """Return the reply to one request. Every error in it carries the `failure_mark`."""
        reply = {"jsonrpc": "2.0", "id": request.get("id")}
        code = -32603
        try:
            return reply | {"result": self._result(request["method"], request.get("params") or [])}
        except _NotForwarded:
            code, cause = -32601, "the method is not one that the proxy forwards"
        except Unanswered as error:
            cause = str(error)
        except Exception as error:
            cause = f"the proxy could not serve or store a read ({type(error).__name__})"
        return reply | {"error": {"code": code, "message": f"[fork {failure_mark(self.address)}: {cause}]"}}

    def _result(self, method: str, params: list[Any]) -> Any:
        """Each request is built anew, so nothing else of the caller's reaches the node."""
        block = hex(self.block)
        if method in _ACCOUNT_READS:
            return self.reads.get(method, f"0x{int(params[0], 16):040x}", block)
        if method == "eth_getStorageAt":
            return word(self.reads.get(method, f"0x{int(params[0], 16):040x}", word(int(params[1], 16)), block))
        if method == "eth_chainId":
            return self.reads.get(method)
        if method == "eth_getBlockByNumber":
            header, number = self.reads.get(method, block, False), int(params[0], 16)
            # For BLOCKHASH. An episode's blocks are not the real chain's, so they hash as in the embedded world.
            other = {} if number == self.block else {"number": hex(number), "hash": rules.block_hash(number)}
            return header and header | {"transactions": []} | other
        if method in _CONSTANTS:
            return _CONSTANTS[method]
        raise _NotForwarded


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Proxy

    def do_POST(self) -> None:
        if not secrets.compare_digest(self.path.encode(), self.server.path.encode()):
            self.send_error(404)
            return
        message = orjson.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = self.server.answer
        body = orjson.dumps(list(map(answer, message)) if isinstance(message, list) else answer(message))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass


if __name__ == "__main__":
    proxy = Proxy(**orjson.loads(sys.stdin.buffer.read()))
    print(proxy.address, flush=True)
    proxy.serve_forever()
