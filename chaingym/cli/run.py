"""`chaingym run` and `chaingym rerun`."""

from pathlib import Path
from typing import Annotated

import typer

from chaingym.cli.agent_options import (
    Cmd,
    Effort,
    Endpoint,
    KeyName,
    Model,
    Sampling,
    SkillPath,
    SystemPrompt,
    read_setup,
)
from chaingym.cli.options import (
    Backend,
    Bundle,
    Folders,
    ForkBlock,
    ForkUrl,
    Names,
    Pins,
    read_folders,
    read_options,
    read_pins,
)
from chaingym.cli.output import complain
from chaingym.cli.run_options import (
    Attempts,
    Concurrency,
    MaxCost,
    Out,
    Price,
    Ray,
    Retries,
    Secret,
    Seeds,
    SuiteName,
    TimeLimit,
    playable_sample,
    read_plan,
    read_prices,
    with_pins,
    with_secret,
)
from chaingym.env.registry import load_task
from chaingym.errors import UsageError


def run(
    agent: Annotated[str, typer.Option(metavar="NAME", help="Such as `reference`, `claude-code` or `openai`.")],
    names: Names = None,
    seeds: Seeds = None,
    pins: Pins = None,
    suite: SuiteName = None,
    secret: Secret = None,
    attempts: Attempts = 1,
    out: Out = None,
    model: Model = None,
    effort: Effort = None,
    skill: SkillPath = None,
    system_prompt: SystemPrompt = None,
    sampling: Sampling = None,
    endpoint: Endpoint = None,
    api_key_env: KeyName = None,
    cmd: Cmd = None,
    time_limit: TimeLimit = None,
    concurrency: Concurrency = None,
    retries: Retries = 3,
    max_cost: MaxCost = None,
    price: Price = None,
    bundle: Bundle = False,
    folders: Folders = None,
    fork_url: ForkUrl = None,
    fork_block: ForkBlock = None,
    sandbox: Backend = None,
    ray: Ray = None,
) -> None:
    """Run an agent on tasks (default: a quick sample). The same command resumes a run."""
    from chaingym.cli.running import execute
    from chaingym.env.no_sandbox import playable_options
    from chaingym.harness_adapters.setup import configure
    from chaingym.results.run_folder import settle_secret

    own, prices = read_folders(folders), read_prices(price)
    setup = read_setup(agent, model, effort, skill, system_prompt, sampling, endpoint, api_key_env, cmd)
    options = read_options(fork_block, bundle=bundle)
    config = configure(setup)
    chosen = names or own
    if not (chosen or suite or ray):
        chosen = list(playable_sample())
    plan = read_plan(config, chosen, seeds, suite, attempts, time_limit, options)
    plan = with_pins(plan, read_pins(pins), suite)
    if not ray:  # A run that has no shell must say so in its plan, or it would be compared with runs that had one.
        offered = {name for id in plan.tasks for name in load_task(id).offered(plan.options)}
        plan = plan.model_copy(update={"options": playable_options(plan.options, offered)})
    plan, out = settle_secret(with_secret(plan, secret, suite), out)
    execute(setup, plan, out, concurrency, retries, prices, max_cost, ray)


def rerun(
    path: Annotated[Path, typer.Argument(metavar="CARD", help="A card, or its folder.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Default: a folder that follows from the card.")
    ] = None,
    skill: SkillPath = None,
    endpoint: Endpoint = None,
    api_key_env: KeyName = None,
    cmd: Cmd = None,
    concurrency: Concurrency = None,
    retries: Retries = 3,
    max_cost: MaxCost = None,
    folders: Folders = None,
    fork_url: ForkUrl = None,
    sandbox: Backend = None,
    ray: Ray = None,
) -> None:
    """Run a card again, with the same tasks, seeds and budgets."""
    from dataclasses import replace

    from chaingym.cli.running import execute
    from chaingym.harness_adapters.setup import configure
    from chaingym.results.config import MCP_AGENT, digest
    from chaingym.results.gather import find_run
    from chaingym.results.plan import Planned
    from chaingym.results.run_folder import default_folder

    read_folders(folders)
    card = find_run(path).card
    was, then = card.plan, card.plan.agent
    if then.name == MCP_AGENT.name:
        raise UsageError("This card is of an agent that connected by itself. `chaingym score` serves such a run.")
    # A card may come from anyone, so it never chooses what is executed, or where a key is sent.
    for flag, recorded, given in (("cmd", then.cmd, cmd), ("endpoint", then.endpoint, endpoint)):
        if recorded and not given:
            raise UsageError(f"The card's {flag} is {recorded!r}. If you trust it, give it as --{flag}.")
    setup = read_setup(then.name, then.model, then.effort, skill, None, None, endpoint, api_key_env, cmd)
    if (setup.skill and setup.skill.digest) != then.skill_digest:
        wanted = f"the skill {then.skill}. Give its files, unchanged, with --skill" if then.skill else "no skill"
        raise UsageError(f"The card was made with {wanted}.")
    setup = replace(setup, system_prompt=then.system_prompt, sampling=then.sampling)
    options = was.options
    if options.fork_block is not None:
        options = options.but(fork_url=read_options(str(options.fork_block)).fork_url)
    tasks = {id: Planned.of(load_task(id), task.seeds, task.max_steps, task.params) for id, task in was.tasks.items()}
    plan = was.model_copy(update={"agent": configure(setup), "options": options, "tasks": tasks})
    if changed := plan.differences(was):
        complain(f"This run differs from the card's in {', '.join(changed)}.")
    out = out or Path(f"{default_folder(plan)}-rerun-{digest(card.started.isoformat())[:6]}")
    execute(setup, plan, out, concurrency, retries, card.prices, max_cost, ray)
