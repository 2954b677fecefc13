"""`chaingym serve`."""

import json
import os
import signal
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chaingym.cli.options import (
    Backend,
    Bundle,
    Folders,
    ForkBlock,
    ForkUrl,
    Pins,
    Seed,
    read_folders,
    read_options,
    read_pins,
)
from chaingym.errors import UsageError

if TYPE_CHECKING:
    from chaingym.results.attempt import Attempt
    from chaingym.tool_server.http import HttpServer

ADMIN_TOKEN = "CHAINGYM_ADMIN_TOKEN"


def serve(
    task: Annotated[str | None, typer.Argument(metavar="[TASK]")] = None,
    seed: Seed = 0,
    pins: Pins = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where records go.")] = Path("runs/mcp"),
    http: Annotated[bool, typer.Option("--http", help="Serve many episodes over HTTP, with a control API.")] = False,
    host: Annotated[str, typer.Option(help="With --http: the address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="With --http: 0 picks a free port.")] = 8765,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="With --http: a name by which clients reach the server.")
    ] = None,
    idle_timeout: Annotated[
        float, typer.Option(min=0.1, metavar="SECONDS", help="With --http: when an unused episode is closed.")
    ] = 1800,
    max_episodes: Annotated[int, typer.Option(min=1, help="With --http: how many may be open at once.")] = 10_000,
    bundle: Bundle = False,
    folders: Folders = None,
    fork_url: ForkUrl = None,
    fork_block: ForkBlock = None,
    sandbox: Backend = None,
) -> None:
    """Serve one episode over stdio MCP, or many over HTTP."""
    from chaingym.env.episode import Episode
    from chaingym.results.attempt import Attempt
    from chaingym.results.config import MCP_AGENT
    from chaingym.results.folder import shared_folder
    from chaingym.tool_server.session import Session
    from chaingym.tool_server.stdio import serve_stdio

    if task is None and (seed or pins or not http):
        raise UsageError("Name a task, as in `chaingym serve send-eth`. Only a plain `serve --http` needs none.")
    read_folders(folders)
    folder, options = shared_folder(out), read_options(fork_block, bundle=bundle)
    episode = None if task is None else Episode(task, seed, read_pins(pins), options=options)
    attempt = Attempt(episode, MCP_AGENT, folder) if episode else None
    if attempt and not http:
        serve_stdio(Session(attempt))
        return

    from chaingym.tool_server.http import HttpServer

    token = os.environ.pop(ADMIN_TOKEN, "").strip()
    server = HttpServer(
        folder,
        host=host.strip("[] ") or "127.0.0.1",
        port=port,
        admin_token=token,
        allowed_hosts=allow_host or (),
        idle_seconds=idle_timeout,
        max_episodes=max_episodes,
        options=options,
    )
    _serve_http(server, attempt, show_token=not token)


def _serve_http(server: "HttpServer", attempt: "Attempt | None", show_token: bool) -> None:
    from chaingym.tool_server.stdio import STOP_SIGNALS

    stop = threading.Event()
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: stop.set())
    with server:
        line: dict[str, object] = {"url": server.url}
        if show_token:
            line["admin_token"] = server.admin_token
        if attempt:
            line["episode"] = server.add(attempt)._asdict()
        print(json.dumps(line), flush=True)
        while not stop.wait(0.5):  # a signal that another thread took is handled only when this one wakes
            pass
