"""The user's node. Its URL may hold a key, and its errors may echo it, so none of their text is passed on."""

import os
import random
import re
import threading
import time
from typing import Any

import requests
from requests.adapters import HTTPAdapter

RETRY_SECONDS = "CHAINGYM_FORK_RETRY_SECONDS"
MAX_RETRY_SECONDS = 120  # Anvil must have its answer before our own wait for Anvil ends
REPLY_SECONDS = 20
MAX_IN_FLIGHT = 16

_QUANTITY = re.compile(r"0x[0-9a-fA-F]{1,64}")
_BYTES = re.compile(r"0x(?:[0-9a-fA-F]{2})*")
_PRUNED = re.compile(
    r"missing trie node|historical state|state (is )?not available|pruned|archive"  # Geth, Reth and providers
    r"|due to pruning"  # Erigon
    r"|no state available|MissingTrieNodeException",  # Nethermind
    re.IGNORECASE,
)


class Unanswered(Exception):
    """The node gave no answer that can be used."""

    def __init__(self, cause: str, *, lasting: bool = False, pause: float = 0) -> None:
        super().__init__(cause)
        self.lasting = lasting  # whether asking again is pointless
        self.pause = pause  # how long the node asked us to wait


class Upstream:
    """A client of the user's node, which retries, and limits how many requests are in flight."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._patience = min(float(os.environ.get(RETRY_SECONDS) or 45), MAX_RETRY_SECONDS)
        self._slots = threading.Semaphore(MAX_IN_FLIGHT)
        self._session = requests.Session()
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(pool_maxsize=MAX_IN_FLIGHT))
        self._down = False  # after one long wait, the reads that follow give up soon until one is answered

    def read(self, method: str, params: list[Any]) -> Any:
        """Return the result of a request. Raises `Unanswered` once retries have failed."""
        deadline, pause = time.monotonic() + self._patience / (20 if self._down else 1), 0.05
        while True:
            try:
                with self._slots:
                    result = self._ask(method, params)
                self._down = False
                return result
            except Unanswered as error:
                if error.lasting or (left := deadline - time.monotonic()) <= 0:
                    self._down = True
                    raise
                time.sleep(min(max(error.pause, pause * random.uniform(0.5, 1.5)), left))
                pause = min(2 * pause, 5)

    def _ask(self, method: str, params: list[Any]) -> Any:
        body: dict[str, Any] = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        try:
            response = self._session.post(self._url, json=body, timeout=REPLY_SECONDS, allow_redirects=False)
        except (requests.RequestException, ValueError) as error:
            raise Unanswered(f"it could not be reached ({type(error).__name__})") from None
        if (status := response.status_code) < 429 and _PRUNED.search(response.text[:1000]):
            raise Unanswered("it no longer has this block's state, which takes an archive node", lasting=True)
        if status in (401, 403):
            raise Unanswered(f"it refused the key in its URL (HTTP {status})", lasting=True)
        if status != 200:
            asked = response.headers.get("Retry-After", "")
            cause = "it limits our rate" if status == 429 else "it gave no answer"
            raise Unanswered(f"{cause} (HTTP {status})", pause=int(asked) if asked.isdecimal() else 0)
        try:
            reply = response.json()
            if error_code := reply.get("error") and int(reply["error"]["code"]):
                raise Unanswered(f"it answered {method} with the JSON-RPC error {error_code}")
            if not reply.get("error") and _well_formed(method, params, reply["result"]):
                return reply["result"]
        except (ValueError, TypeError, KeyError, AttributeError):
            pass
        raise Unanswered(f"its answer to {method} is malformed")


def _well_formed(method: str, params: list[Any], result: Any) -> bool:
    """What is cached is believed for ever, so a null or an empty answer must not be taken for a zero."""
    if method == "eth_getBlockByNumber":
        return result is None or (
            int(result["number"], 16) == int(params[0], 16)
            and all(_QUANTITY.fullmatch(result[field]) for field in ("hash", "timestamp"))
        )
    return bool((_BYTES if method == "eth_getCode" else _QUANTITY).fullmatch(result))
