"""Who may talk to the HTTP server."""

from collections.abc import Iterable

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def refusal(status: int, message: str) -> JSONResponse:
    """Return an error response with this status."""
    return JSONResponse({"error": message}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None)


def bearer(scope: Scope) -> str:
    """Return a request's bearer token, or "" if it has none."""
    scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def host_name(host: str) -> str:
    """Return `host` without its port or brackets."""
    name, _, port = host.strip().lower().rpartition(":")
    has_port = port.isdigit() and name and (name.endswith("]") or ":" not in name)
    return (name if has_port else host.strip().lower()).strip("[]")


class HostGuard:
    """Keeps web pages out, at any bind address: a page sends its own Origin, or after DNS rebinding its own Host."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str]) -> None:
        self.app = app
        self.hosts = {*LOOPBACK, *map(host_name, hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = self._check(scope) if scope["type"] == "http" else None
        await (refused or self.app)(scope, receive, send)

    def _check(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if host_name(host) not in {*self.hosts, scope["server"][0]}:
            return refusal(421, "This Host is not allowed. Start the server with --allow-host NAME to use it.")
        if any(origin.lower() not in (f"http://{host}", f"https://{host}") for origin in headers.getlist("origin")):
            return refusal(403, "Requests from another Origin are not allowed.")
        return None
