"""The control API, with which a trainer or a harness creates, grades and closes episodes. Agents never get it."""

import secrets
from codecs import BOM_UTF8
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

import anyio
from pydantic import ConfigDict, Field, JsonValue, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from chaingym.env.episode import Episode
from chaingym.env.network import RpcAccess
from chaingym.env.options import Options, explain
from chaingym.errors import InfrastructureError, UsageError
from chaingym.results.attempt import Attempt
from chaingym.results.config import MCP_AGENT, AgentConfig
from chaingym.results.files import Model
from chaingym.results.values import valid_text
from chaingym.tool_server.guard import bearer, refusal
from chaingym.tool_server.session import apart
from chaingym.tool_server.sessions import Full, Sessions, episode_id, result_of

Handler = Callable[[Request], Awaitable[Response]]


class NewEpisode(Model):
    """The body of `POST /episodes`. Any other field changes one of the server's options."""

    model_config = ConfigDict(extra="allow")

    task: str = Field(max_length=200)
    seed: int = Field(default=0, ge=0, lt=2**64)
    params: dict[str, JsonValue] | None = None
    agent: AgentConfig = MCP_AGENT


class Control:
    """The routes that need the admin token."""

    def __init__(self, sessions: Sessions, folder: Path, admin_token: str, options: Options) -> None:
        self.options = options
        self.sessions = sessions
        self.folder = folder
        self.admin_token = admin_token

    def routes(self) -> list[Route]:
        """Return the routes, each behind a check of the token."""
        return [
            Route("/episodes", self._guarded(self.create), methods=["POST"]),
            Route("/episodes/{id}/grade", self._guarded(self.grade), methods=["POST"]),
            Route("/episodes/{id}", self._guarded(self.close), methods=["DELETE"]),
        ]

    def _guarded(self, handler: Handler) -> Handler:
        async def guarded(request: Request) -> Response:
            if not secrets.compare_digest(bearer(request.scope).encode(), self.admin_token.encode()):
                return refusal(401, "This needs the admin token, as `Authorization: Bearer TOKEN`.")
            try:
                return await handler(request)
            except UsageError as error:
                return refusal(400, valid_text(str(error)))
            except Full as error:
                return refusal(429, str(error))
            except InfrastructureError as error:
                return refusal(503, valid_text(str(error)))

        return guarded

    async def create(self, request: Request) -> Response:
        """Start an episode, and reply with its prompt and the ways to reach it."""
        try:
            asked = NewEpisode.model_validate_json((await request.body()).removeprefix(BOM_UTF8))
        except ValidationError as error:
            raise UsageError(explain(error)) from error

        def prepare() -> tuple[Attempt, str, RpcAccess | None]:
            options = self.options.but(**asked.model_extra or {})
            episode = Episode(asked.task, asked.seed, asked.params, options=options)
            episode.check_sandbox()
            attempt = Attempt(episode, asked.agent, self.folder)
            return attempt, episode.prompt, episode.rpc_access(attempt)

        attempt, prompt, rpc = await anyio.to_thread.run_sync(prepare)
        episode, token = attempt.episode, self.sessions.add(attempt)
        id = episode_id(token)
        address = {"id": id, "url": f"{request.base_url}mcp", "token": token, "rpc_url": None, "private_key": None}
        if rpc:
            session = self.sessions.open[id]
            session.rpc = rpc
            address |= {"rpc_url": f"{request.base_url}rpc/{id}/{session.rpc_secret}", "private_key": rpc.private_key}
        facts = {"task": episode.task.id, "seed": str(episode.seed), "wallet": episode.wallet, "params": episode.params}
        return JSONResponse(address | facts | {"prompt": prompt}, 201)

    async def grade(self, request: Request) -> Response:
        """End an episode, and reply with its verdict."""
        if session := self.sessions.open.get(request.path_params["id"]):
            await session.run(session.attempt.finish)
            return JSONResponse(result_of(session.attempt))
        return await self.close(request)

    async def close(self, request: Request) -> Response:
        """Free an episode. It is graded first if the agent did anything."""
        result = await apart(partial(self.sessions.close, request.path_params["id"]))
        return JSONResponse(result) if result else refusal(404, "There is no such episode.")
