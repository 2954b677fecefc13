"""`chaingym score`."""

from typing import Annotated

import typer

from chaingym.cli.agent_options import Effort, SkillPath, read_setup
from chaingym.cli.options import Backend, Folders, Names, read_folders
from chaingym.cli.run_options import Attempts, Out, Retries, Secret, Seeds, SuiteName, TimeLimit, read_plan, with_secret


def score(
    model: Annotated[str, typer.Option(metavar="NAME", help="The model that will connect.")],
    harness: Annotated[str, typer.Option(metavar="NAME", help="The program that it runs in.")],
    names: Names = None,
    harness_version: Annotated[str | None, typer.Option(metavar="VERSION")] = None,
    effort: Effort = None,
    skill: SkillPath = None,
    suite: SuiteName = None,
    seeds: Seeds = None,
    secret: Secret = None,
    attempts: Attempts = 1,
    time_limit: TimeLimit = None,
    retries: Retries = 3,
    out: Out = None,
    folders: Folders = None,
    sandbox: Backend = None,
) -> None:
    """Serve a whole run over stdio MCP, to an agent that scores itself."""
    from chaingym.env.options import DEFAULTS
    from chaingym.harness_adapters.run import Runner
    from chaingym.harness_adapters.self_score import Sitting
    from chaingym.harness_adapters.setup import config_of
    from chaingym.results.config import MCP_AGENT
    from chaingym.results.run_folder import open_run, settle_secret
    from chaingym.tool_server.stdio import serve_stdio

    own, setup = read_folders(folders), read_setup(MCP_AGENT.name, model, effort, skill)
    config = config_of(setup, harness.strip(), harness_version)
    plan = read_plan(config, names or own, seeds, suite, attempts, time_limit, DEFAULTS)
    plan, out = settle_secret(with_secret(plan, secret, suite), out)
    with open_run(plan, out) as folder:
        serve_stdio(Sitting(Runner(setup, plan, folder, retries=retries)))
