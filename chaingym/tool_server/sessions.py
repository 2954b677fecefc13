"""The episodes that an HTTP server holds, by id and by token."""

import hashlib
import logging
import secrets
import threading
from typing import Any

from chaingym.errors import InfrastructureError
from chaingym.results.attempt import Attempt
from chaingym.results.record import Verdict
from chaingym.tool_server.session import Session

REMEMBERED = 10_000  # results of closed episodes, so that one that expired can still be asked for

Result = dict[str, Any]

log = logging.getLogger(__name__)


class Full(Exception):
    """The server holds as many episodes as it may."""


def episode_id(token: str) -> str:
    """Return the id that follows from a token. It does not reveal the token, so finding it checks the token."""
    return hashlib.sha256(token.encode()).hexdigest()[:32]


def result_of(attempt: Attempt) -> Result:
    """Return an attempt's verdict and the path of its record, as the control API gives them."""
    if attempt.record is None:
        return {"outcome": None, "reward": None, "record": None}
    return attempt.record.verdict.model_dump(mode="json") | {"record": str(attempt.path)}


class Sessions:
    """The open episodes, and the results of closed ones. It is safe to use from any thread."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.open: dict[str, Session] = {}
        self.closed: dict[str, Result] = {}
        self._lock = threading.Lock()

    def add(self, attempt: Attempt, *, public: bool = False) -> str:
        """Serve an attempt, and return its token. That of the one `public` episode is empty, so it needs none."""
        token = "" if public else secrets.token_urlsafe(32)
        with self._lock:
            if len(self.open) >= self.limit:
                raise Full(f"The server already holds {self.limit} episodes. Close some first.")
            self.open[episode_id(token)] = Session(attempt)
        return token

    def close(self, id: str) -> Result | None:
        """Grade, record and free an episode, after any call in flight. Return None if the id is unknown."""
        if (session := self.open.get(id)) is None:
            return self.closed.get(id)
        try:
            session.attempt.close()
            result = result_of(session.attempt)
        except InfrastructureError as error:
            log.error("%s", error)
            result = Verdict.unscored(error).model_dump(mode="json") | {"record": None}
        with self._lock:
            result = self.closed.setdefault(id, result)
            self.open.pop(id, None)
            if len(self.closed) > REMEMBERED:
                del self.closed[next(iter(self.closed))]
        return result
