"""One episode over stdio. However the connection ends, the episode is graded before the process does."""

import os
import signal
import sys
from contextlib import suppress
from typing import Any, NoReturn

import anyio

from chaingym.errors import InfrastructureError
from chaingym.tool_server.session import Session, apart

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
LINGER_SECONDS = 0.5


def serve_stdio(session: Session) -> None:
    """Serve until the client leaves or a signal comes, and then end the process."""
    anyio.run(_serve, session)


async def _serve(session: Session) -> None:
    # Imported here, so that the SDK loads while the session prepares its episode.
    from mcp.server.stdio import stdio_server

    from chaingym.tool_server.server import build_server

    server = build_server(lambda _: session)
    with anyio.open_signal_receiver(*STOP_SIGNALS) as signals:

        async def stop_on_signal() -> None:
            await anext(signals)
            await _stop(session)

        async with anyio.create_task_group() as group:
            group.start_soon(stop_on_signal)
            async with stdio_server() as (reader, writer):
                inlet, outlet = anyio.create_memory_object_stream[Any]()

                async def forward() -> None:
                    """The server drops its requests when its input ends, so the last ones get a moment first."""
                    async with inlet:
                        async for message in reader:
                            await inlet.send(message)
                        with anyio.move_on_after(LINGER_SECONDS):
                            await anyio.sleep(0.05)
                            while session.busy:
                                await anyio.sleep(0.05)

                group.start_soon(forward)
                try:
                    await server.run(outlet, writer, server.create_initialization_options())
                finally:  # also when a reply finds the pipe closed
                    with anyio.CancelScope(shield=True):
                        await _stop(session)


async def _stop(session: Session) -> NoReturn:
    """The exit is abrupt because the thread that reads stdin cannot be interrupted."""
    status, message = 0, "No tool was called, so nothing is recorded."
    try:
        if session.prompt.done() and (record := await apart(session.attempt.close)):
            message = f"{record.task}: {record.verdict.outcome}. The record is {session.attempt.path}"
    except InfrastructureError as error:
        status, message = 1, str(error)
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)
    os._exit(status)
