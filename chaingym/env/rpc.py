"""An episode's chain at a URL, for an agent that brings its own tools."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from chaingym.env.network import RpcAccess
from chaingym.env.web import MAX_BODY_BYTES, WebServer
from chaingym.errors import UsageError


@dataclass(frozen=True)
class RpcNode:
    """A JSON-RPC `url` and the wallet's `private_key`, which is None in bundle mode. Both are the episode's secrets.

    `env` has them as the environment variables that the shell has, for an agent in another process.
    """

    url: str = field(repr=False)
    private_key: str | None = field(repr=False)
    env: Mapping[str, str] = field(repr=False)


@contextmanager
def serve_rpc(access: RpcAccess, host: str = "127.0.0.1") -> Iterator[RpcNode]:
    """Answer JSON-RPC on a free port of `host`, at a path that cannot be guessed."""
    secret = secrets.token_urlsafe(32)

    async def answer(request: Request) -> Response:
        if not secrets.compare_digest(request.path_params["secret"].encode(), secret.encode()):
            return Response(status_code=404)
        return Response(await run_in_threadpool(access.answer, await request.body()), media_type="application/json")

    app = Starlette(routes=[Route("/rpc/{secret}", answer, methods=["POST"])], max_body_size=MAX_BODY_BYTES)
    with WebServer(app, host) as server:
        url = f"{server.url}/rpc/{secret}"
        env = {access.url_variable: url}
        if access.private_key:
            env["PRIVATE_KEY"] = access.private_key
        yield RpcNode(url, access.private_key, env)


def require_access(access: RpcAccess | None) -> RpcAccess:
    """Return the access of an episode that has some. Raises `UsageError` for one that has none."""
    if access is None:
        raise UsageError("This task's chain has no RPC URL. Play it with the episode's own tools.")
    return access
