"""Many episodes over stateless streamable HTTP. The bearer token says which episode a request belongs to."""

import secrets
from collections.abc import AsyncIterator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import anyio
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Message, Receive, Scope, Send

from chaingym.env.options import DEFAULTS, Options
from chaingym.env.web import MAX_BODY_BYTES, WebServer
from chaingym.results.attempt import Attempt
from chaingym.tool_server import about
from chaingym.tool_server.control import Control
from chaingym.tool_server.guard import HostGuard, bearer, refusal
from chaingym.tool_server.server import Context, build_server
from chaingym.tool_server.session import Session
from chaingym.tool_server.sessions import Sessions, episode_id

_SESSION = "chaingym.session"


class Ticket(NamedTuple):
    """Where an episode is served. An agent gets its `url` and `token`."""

    id: str
    url: str
    token: str


class HttpServer(WebServer):
    """Serves from a thread while it is entered. Leaving grades and records every episode that called a tool."""

    def __init__(
        self,
        folder: Path,
        *,
        host: str = "127.0.0.1",
        port: int = 0,
        admin_token: str | None = None,
        allowed_hosts: Iterable[str] = (),
        idle_seconds: float = 1800,
        max_episodes: int = 10_000,
        options: Options = DEFAULTS,
    ) -> None:
        self.admin_token = admin_token or secrets.token_urlsafe(32)
        self.idle_seconds = idle_seconds
        self.sessions = Sessions(max_episodes)
        self._endpoint = _Endpoint(self.sessions)
        control = Control(self.sessions, folder, self.admin_token, options)
        rpc = Route("/rpc/{id}/{secret}", self._answer_rpc, methods=["POST"])
        app = Starlette(
            routes=[Route("/mcp", self._endpoint), rpc, *about.ROUTES, *control.routes()],
            middleware=[Middleware(HostGuard, [host, *allowed_hosts])],
            lifespan=self._lifespan,
            max_body_size=MAX_BODY_BYTES,
        )
        super().__init__(app, host, port)

    def add(self, attempt: Attempt) -> Ticket:
        """Serve an episode that the caller made. `sessions.close(ticket.id)` ends it."""
        token = self.sessions.add(attempt)
        return Ticket(episode_id(token), f"{self.url}/mcp", token)

    async def _answer_rpc(self, request: Request) -> Response:
        """Answer JSON-RPC for the episode's chain. Its clients send no headers of ours, so the path is the secret."""
        session, secret = self.sessions.open.get(request.path_params["id"]), request.path_params["secret"]
        if not (session and session.rpc and secrets.compare_digest(secret.encode(), session.rpc_secret.encode())):
            return refusal(404, "No open episode has this RPC URL. It may have expired.")
        reply = await session.run(partial(session.rpc.answer, await request.body()))
        return Response(reply, media_type="application/json")

    def __exit__(self, *_: object) -> None:
        self.sessions.limit = 0
        with ThreadPoolExecutor() as pool:
            closings = [pool.submit(self.sessions.close, id) for id in list(self.sessions.open)]
        super().__exit__()
        for closing in closings:
            closing.result()

    @asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        async with self._endpoint.plain.run(), self._endpoint.streaming.run(), anyio.create_task_group() as group:

            async def expire() -> None:
                while True:
                    await anyio.sleep(min(self.idle_seconds / 4, 10))
                    for id, session in self.sessions.open.copy().items():
                        if session.idle_seconds > self.idle_seconds:
                            group.start_soon(session.run, partial(self.sessions.close, id))

            group.start_soon(expire)
            yield
            group.cancel_scope.cancel()


class _Endpoint:
    """Answers in plain JSON, unless a request asks for progress, which only an event stream can carry."""

    def __init__(self, sessions: Sessions) -> None:
        self.sessions = sessions
        self.plain = StreamableHTTPSessionManager(build_server(_session_of), json_response=True, stateless=True)
        self.streaming = StreamableHTTPSessionManager(build_server(_session_of), stateless=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        session = self.sessions.open.get(episode_id(bearer(scope)))
        if session is None:
            message = "This needs an open episode's token, as `Authorization: Bearer TOKEN`. It may have expired."
            await refusal(401, message)(scope, receive, send)
            return
        request = Request(scope, receive)
        try:
            body = await request.body()
        except ClientDisconnect:
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        streams = b'"progressToken"' in body and "text/event-stream" in request.headers.get("accept", "")
        manager = self.streaming if streams else self.plain
        await manager.handle_request({**scope, _SESSION: session}, receive_again, send)


def _session_of(context: Context) -> Session:
    assert context.request is not None
    session: Session = context.request.scope[_SESSION]
    return session
