"""What runs in the container beside the agent's: one episode over MCP, and its grading when the agent is done."""

import hashlib
import math
import signal
import threading
from contextlib import suppress
from pathlib import Path
from tempfile import gettempdir
from typing import Literal, Self

import requests
import typer

from chaingym.env.episode import Episode
from chaingym.env.options import Options
from chaingym.env.sandbox import start_sandbox
from chaingym.env.sandbox.supervised import GUEST
from chaingym.errors import Unsupported, UsageError
from chaingym.results.attempt import Attempt
from chaingym.results.config import MCP_AGENT
from chaingym.results.files import Model
from chaingym.results.record import VERSION
from chaingym.tool_server.http import HttpServer
from chaingym.tool_server.sessions import episode_id
from chaingym.toolchain.userland import USERLAND

SERVICE, PORT = "chaingym", 8765
# In the temporary folder, which is /tmp in the container.
OUT = "chaingym"  # Harbor carries this folder to the verifier, and keeps it with the trial
RESULT = f"{OUT}/result.json"
_ADMIN_TOKEN = "chaingym-admin-token"

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


class Spec(Model):
    """What a task folder says of its episode."""

    version: Literal[1] = 1
    chaingym: str = VERSION
    task: str
    task_digest: str | None
    seed: int
    options: Options
    prompt_sha256: str

    @classmethod
    def of(cls, episode: Episode) -> Self:
        """Return the spec from which the sidecar can rebuild this episode."""
        task, prompt = episode.task, hashlib.sha256(episode.prompt.encode()).hexdigest()
        return cls(
            task=task.id, task_digest=task.digest, seed=episode.seed, options=episode.options, prompt_sha256=prompt
        )


@app.command()
def install() -> None:
    """Fill the cache while the image is built, so that no trial waits for a world or a shell's tools."""
    for task in ("send-eth", "solana-send-sol"):
        with suppress(Unsupported), Episode(task) as episode:
            episode.call("lookup", {"query": "wallet"})
            USERLAND.path()
            for mount in (GUEST, *episode.instance.layout().toolchain.mounts):
                mount.source()


@app.command()
def serve(spec: str) -> None:
    """Serve the episode that this JSON spec names, until the container is stopped."""
    asked = Spec.model_validate_json(spec)
    episode = Episode(asked.task, asked.seed, options=asked.options)
    if Spec.of(episode) != asked:  # the agent would read one goal and be graded on another
        raise UsageError("This image has another chaingym or task than the export had. Build it, or export, again.")
    # If no sandbox can start, the trial fails now, and not only when an agent asks for a shell.
    start_sandbox(toolchain=episode.workspace.layout.toolchain).close()
    if episode.instance.deliverables:  # The grader installs what it lacks now, since the network closes for the agent.
        with episode.branch() as untouched:
            untouched.grade()
    out = Path(gettempdir(), OUT)
    attempt = Attempt(episode, MCP_AGENT, out)
    attempt.begin()
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    server = HttpServer(out, host="0.0.0.0", port=PORT, allowed_hosts=[SERVICE], idle_seconds=math.inf, max_episodes=1)
    server.sessions.add(attempt, public=True)  # only this trial's containers are on its network
    Path(gettempdir(), _ADMIN_TOKEN).write_text(server.admin_token)
    with server:
        while not stop.wait(0.5):
            pass


@app.command()
def finish() -> None:
    """Grade the episode as it stands, and leave the verdict for the verifier."""
    headers = {"Authorization": f"Bearer {Path(gettempdir(), _ADMIN_TOKEN).read_text()}"}
    with requests.Session() as session:
        session.trust_env = False  # no proxy
        response = session.delete(f"http://127.0.0.1:{PORT}/episodes/{episode_id('')}", headers=headers)
    response.raise_for_status()
    Path(gettempdir(), RESULT).write_bytes(response.content)


if __name__ == "__main__":
    app()
