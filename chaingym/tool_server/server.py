"""The tools as an MCP server. It is the low-level one, so that the episode's validator is the only validator."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import anyio
from mcp import types
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.lowlevel import Server

from chaingym.env.tools.tool import Failure, Reply, Tool
from chaingym.results.record import VERSION
from chaingym.results.values import valid_text
from chaingym.tool_server.session import Session

# Claude Code gives up on a call that has shown no progress for five minutes, and a shell command may take ten.
PROGRESS_SECONDS = 15.0

Context = ServerRequestContext[Any, Any]


def listed(tool: Tool) -> types.Tool:
    """Describe a tool as `tools/list` does."""
    hints = types.ToolAnnotations(
        read_only_hint=tool.read_only, destructive_hint=not tool.read_only, open_world_hint=False
    )
    return types.Tool(name=tool.name, description=tool.description, input_schema=tool.schema(), annotations=hints)


def result_of(reply: Reply) -> types.CallToolResult:
    """Write a tool's reply as the result of `tools/call`."""
    return types.CallToolResult(content=[types.TextContent(text=valid_text(reply))], is_error=not reply.ok)


async def _report_progress(context: Context) -> None:
    """Tell the client, if it asked for progress, that its call is still running."""
    for beat in itertools.count(1):
        await anyio.sleep(PROGRESS_SECONDS)
        await context.session.report_progress(beat, message="The call is still running.")


def build_server(session_of: Callable[[Context], Session]) -> Server[Any]:
    """Return an MCP server that sends each request to the session that `session_of` finds for it."""

    async def list_tools(context: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        session = session_of(context)
        session.attempt.listed = True
        return types.ListToolsResult(tools=list(map(listed, session.tools().values())))

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        # Or it might run after the `lookup` by which its sender, on another connection, asks whether it ran.
        if context.request is not None and await context.request.is_disconnected():
            return result_of(Failure("The client had hung up, so nothing was done."))
        async with anyio.create_task_group() as group:
            group.start_soon(_report_progress, context)
            reply = await session_of(context).call(params.name, (params.arguments or {})["given"])
            group.cancel_scope.cancel()
        return result_of(reply)

    async def adapt(ctx: Context, call_next: CallNext) -> HandlerResult:
        if ctx.method == "tools/call" and ctx.params:
            # Boxed, because the SDK would refuse arguments that are JSON text or a list before the episode saw them.
            boxed = {"given": ctx.params.get("arguments")}
            ctx = replace(ctx, params={**ctx.params, "arguments": boxed})
        result = await call_next(ctx)
        if ctx.method in ("initialize", "server/discover") and isinstance(result, dict):
            return result | {"instructions": await session_of(ctx).instructions()}
        return result

    server: Server[Any] = Server("chaingym", version=VERSION, on_list_tools=list_tools, on_call_tool=call_tool)
    server.middleware.append(adapt)
    return server
