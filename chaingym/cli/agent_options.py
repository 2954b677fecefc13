"""The flags that configure an agent."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from chaingym.harness_adapters.agent import Setup

Model = Annotated[str | None, typer.Option(metavar="NAME", help="The model, as the harness or endpoint names it.")]
Effort = Annotated[str | None, typer.Option(metavar="LEVEL", help="The reasoning effort, such as `low` or `high`.")]
SkillPath = Annotated[Path | None, typer.Option(metavar="PATH", help="A folder with a SKILL.md, or one file.")]
SystemPrompt = Annotated[str | None, typer.Option(metavar="TEXT|@FILE", help="The agent's system prompt.")]
Sampling = Annotated[list[str] | None, typer.Option(metavar="K=V", help="Such as temperature=0.6. May be repeated.")]
Endpoint = Annotated[str | None, typer.Option("--endpoint", "--base-url", metavar="URL", help="The model's server.")]
KeyName = Annotated[str | None, typer.Option(metavar="NAME", help="The environment variable that holds the API key.")]
Cmd = Annotated[str | None, typer.Option(metavar="COMMAND", help="With `--agent cmd`: the executor to run.")]


def read_setup(
    agent: str,
    model: str | None = None,
    effort: str | None = None,
    skill: Path | None = None,
    system_prompt: str | None = None,
    sampling: list[str] | None = None,
    endpoint: str | None = None,
    api_key_env: str | None = None,
    cmd: str | None = None,
) -> "Setup":
    """Turn the agent's flags into a `Setup`, reading the skill and the system prompt from their files."""
    from chaingym.harness_adapters.agent import Setup
    from chaingym.harness_adapters.setup import read_pairs, read_skill, read_system_prompt

    def given(text: str | None) -> str | None:
        return (text or "").strip() or None

    return Setup(
        name=agent.strip().lower().replace("_", "-"),
        model=given(model),
        effort=given((effort or "").lower()),
        skill=read_skill(skill) if skill else None,
        system_prompt=system_prompt and read_system_prompt(system_prompt),
        sampling=read_pairs("--sampling", sampling or ()),
        endpoint=given(endpoint),
        api_key_env=given(api_key_env),
        cmd=given(cmd),
    )
