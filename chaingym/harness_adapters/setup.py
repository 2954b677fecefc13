"""From what the user typed to an agent's setup, and from that to the configuration that is stored."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import get_args
from urllib.parse import urlsplit

from pydantic import JsonValue

from chaingym.env.options import is_web_address
from chaingym.errors import UsageError
from chaingym.harness_adapters.agent import SKILL_FILE, Setting, Setup, Skill
from chaingym.harness_adapters.agents import find_agent
from chaingym.results.config import AgentConfig
from chaingym.results.redaction import known_secrets, redacted
from chaingym.tasks.saved import files_in, read_file, read_text

MAX_SKILL_BYTES = 16 * 2**20


def configure(setup: Setup) -> AgentConfig:
    """Check a setup and return its stored form. Raises `UsageError` if the agent cannot play with it."""
    agent = find_agent(setup.name)
    for setting in get_args(Setting):
        given, flag = getattr(setup, setting) not in (None, {}), f"--{setting.replace('_', '-')}"
        if given and setting not in (*agent.takes, *agent.needs):
            raise UsageError(f"The agent {setup.name} has no use for {flag}.")
        if not given and setting in agent.needs:
            raise UsageError(f"The agent {setup.name} needs {flag}.")
    if setup.api_key_env and not os.environ.get(setup.api_key_env, "").strip():
        raise UsageError("--api-key-env takes the name of a variable that holds the key. That one is not set.")
    if setup.endpoint:
        _public(setup.endpoint)
    return config_of(setup, agent.harness, agent(setup).check())


def config_of(setup: Setup, harness: str, version: str | None) -> AgentConfig:
    """Return the setup as records store it, with its secrets taken out."""
    given_text = {"system_prompt": setup.system_prompt, "sampling": dict(setup.sampling), "cmd": setup.cmd}
    endpoint = setup.endpoint and _public(setup.endpoint)
    return AgentConfig(
        name=setup.name,
        model=setup.model,
        harness=harness,
        harness_version=version,
        skill=setup.skill.name if setup.skill else None,
        skill_digest=setup.skill.digest if setup.skill else None,
        effort=setup.effort,
        **redacted(given_text | {"endpoint": endpoint}, secrets_of(setup)),
    )


def secrets_of(setup: Setup) -> list[str]:
    """Return the keys that this setup holds or names, which no record may show."""
    return known_secrets([setup.api_key_env or ""], f"{setup.cmd or ''} {(setup.endpoint or '').replace('&', ' ')}")


def _public(endpoint: str) -> str:
    if not is_web_address(endpoint):
        raise UsageError("--endpoint must start with http:// or https://, and name a host.")
    parts = urlsplit(endpoint)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"


def read_skill(given: Path) -> Skill:
    """Read a folder that has a SKILL.md, that file itself, or any other file of instructions."""
    path = Path(os.path.realpath(given.expanduser()))
    try:
        root = path if path.is_dir() else path.parent
        if path.is_file() and path.name != SKILL_FILE:
            name, paths = path.stem, {SKILL_FILE: path}
        elif (root / SKILL_FILE).is_file() and path.exists():
            name, paths = root.name, {at: file for at, file in files_in(root).items() if "/." not in f"/{at}"}
        else:
            raise UsageError(f"--skill takes a file, or a folder with a {SKILL_FILE}, and {given} is neither.")
        if sum(file.stat().st_size for file in paths.values()) > MAX_SKILL_BYTES:
            raise UsageError(f"The skill in {given} is over {MAX_SKILL_BYTES // 2**20} MB.")
        files = {at: read_file(file) for at, file in paths.items()}
        return Skill(name, files | {SKILL_FILE: _instructions(paths[SKILL_FILE]).encode()})
    except OSError as error:
        raise UsageError(f"Could not read the skill in {given}: {error.strerror}.") from error


def read_system_prompt(given: str) -> str:
    """Return the text as it was given, or the text of the file that `@FILE` names."""
    if not given.startswith("@"):
        if os.path.isfile(given):  # noqa: PTH113  # pathlib raises on a long text
            raise UsageError(f"--system-prompt takes text. To read that file, write @{given}.")
        return given
    return _instructions(Path(given[1:]).expanduser())


def _instructions(path: Path) -> str:
    if not (text := read_text(path)).strip():
        raise UsageError(f"{path}: it is empty.")
    return text


def read_pairs(flag: str, given: Iterable[str]) -> dict[str, JsonValue]:
    """Read flags of the form `K=V` or `K=V,K=V`. A value is JSON if it can be, and text otherwise."""
    pairs: dict[str, JsonValue] = {}
    for pair in (pair for each in given for pair in re.split(r",(?=\s*[\w-]+\s*=)", each)):
        name, _, text = (part.strip() for part in pair.partition("="))
        if not (name and text):
            raise UsageError(f"{flag} takes NAME=VALUE, not {pair!r}.")
        try:
            value = json.loads(re.sub(r"^\.(?=\d+$)", "0.", text), parse_constant=str)
        except ValueError:
            value = text
        value = int(value) if isinstance(value, float) and value.is_integer() else value
        if pairs.setdefault(name.replace("-", "_"), value) != value:
            raise UsageError(f"{flag} {name} is given twice, with different values.")
    return pairs
