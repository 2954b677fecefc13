"""Writes the folders. The agent's container has only a client: the episode and its oracle are in a sidecar."""

import json
import re
import shlex
import shutil
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from chaingym.baselines.scripted import reference
from chaingym.env.episode import Episode
from chaingym.env.options import Options
from chaingym.env.seeds import TEST_SEEDS, draw_seed, secret_or_default
from chaingym.env.task import Task
from chaingym.env.toolset import tool_schemas
from chaingym.errors import InfrastructureError, UsageError
from chaingym.harness_adapters.harbor.sidecar import OUT, PORT, RESULT, SERVICE, Spec
from chaingym.results.attempt import Attempt
from chaingym.results.config import AgentConfig
from chaingym.results.record import VERSION
from chaingym.tasks.world.notices import write_notices
from chaingym.toolchain.progress import progress

IMAGE = f"chaingym-harbor:{VERSION}"

_templates = Environment(
    loader=PackageLoader(__package__, "task"), undefined=StrictUndefined, keep_trailing_newline=True
)
_templates.filters |= {"json": json.dumps, "quote": shlex.quote}


def export(
    tasks: Sequence[Task],
    seeds: int,
    options: Options,
    out: Path,
    image: str,
    base_image: str,
    public_network: bool = False,
    secret: str | None = None,
) -> Path:
    """Make `out`, whole or not at all, and return the path of its job file.

    Each task gets this many hidden `seeds`. A folder is numbered from 0, since its name reaches the agent's container.
    With `public_network` the agent can reach any host, and so can download chaingym with its hidden tests.
    """
    secret = secret_or_default(secret)
    for name in (image, base_image):
        if not re.fullmatch(r"\w[\w.:/@-]*", name, re.ASCII):
            raise UsageError(f"{name[:100]!r} is not the name of an image.")
    out = out.absolute()
    try:
        out.mkdir(parents=True)
    except OSError as error:
        raise UsageError(f"Cannot create {out}: {error.strerror}.") from error
    try:
        with progress("Playing the references", len(tasks) * seeds) as advance:
            for task, number in product(tasks, range(seeds)):
                seed = draw_seed(secret, TEST_SEEDS, task.id, number)
                with Episode(task, seed, options=options) as episode:
                    _write_task(out / f"{task.id}-{number}", episode, image, base_image, public_network)
                advance()
        write_notices(out / "NOTICES.md")
        metric = shutil.copy(Path(__file__).with_name("metric.py"), out)
        metrics = [{"type": "uv-script", "kwargs": {"script_path": str(metric)}}]
        (out / "job.yaml").write_text(yaml.safe_dump({"datasets": [{"path": str(out)}], "metrics": metrics}))
    except BaseException:
        shutil.rmtree(out)  # half a dataset would pass for a whole one
        raise
    return out / "job.yaml"


def _write_task(folder: Path, episode: Episode, image: str, base_image: str, public_network: bool) -> None:
    if episode.instance.image or episode.task.model_judged:
        raise UsageError(f"{episode.task.id} needs an image of its own or a model as judge, which a sidecar lacks.")
    # To enforce an allowlist, Harbor puts all of a task's containers in one network namespace. There a service's name
    # no longer resolves, and loopback is always allowed.
    host = SERVICE if public_network else "127.0.0.1"
    values = {
        "task": episode.task,
        "episode": episode,
        "spec": Spec.of(episode),
        "tools": tool_schemas(episode.listed),
        "solution": _solution(episode),
        "image": image,
        "base_image": base_image,
        "service": SERVICE,
        "port": PORT,
        "url": f"http://{host}:{PORT}/mcp",
        "public_network": public_network,
        "out": f"/tmp/{OUT}",
        "result": f"/tmp/{RESULT}",
    }
    for name in _templates.list_templates():
        text = _templates.get_template(name).render(values)
        path = folder / name.removesuffix(".jinja")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        path.chmod(0o755 if text.startswith("#!") else 0o644)


def _solution(episode: Episode) -> list[tuple[str, object]]:
    """Return the reference's calls. The same calls give the same reward, so a shell script can play them again."""
    with episode.branch() as played, TemporaryDirectory() as folder:
        reference(Attempt(played, AgentConfig(name="reference"), Path(folder)))
        if played.grade().outcome != "pass":
            kind = UsageError if episode.options.tools or episode.options.max_steps else InfrastructureError
            raise kind(f"The reference fails {episode.task.id}, seed {episode.seed}, with these tools and steps.")
        return [(step.name, step.arguments or {}) for step in played.steps]
