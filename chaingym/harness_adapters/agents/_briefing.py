"""What every agent is told and given, in the same way, so that harnesses can be compared."""

import os

from chaingym.env.episode import Episode
from chaingym.env.options import FORK_URL
from chaingym.harness_adapters.agent import SKILL_FILE, Skill


def give_skill(skill: Skill | None, episode: Episode) -> str:
    """Return a skill's text for the system prompt, and put its other files into the workspace."""
    if skill is None:
        return ""
    note, folder = "", f".skills/{skill.name}"
    if skill.files.keys() - {SKILL_FILE}:
        note = f" Its files are in the workspace, under {folder}/."
        for path, data in skill.files.items():
            episode.workspace.write(f"{folder}/{path}", data)
    return f"Follow the skill {skill.name} where it applies.{note}\n\n{skill.text.strip()}"


def paragraphs(*texts: str | None) -> str:
    """Join the texts that are not empty, with a blank line between them."""
    return "\n\n".join(filter(None, texts))


def environment(episode: Episode | None = None) -> dict[str, str]:
    """Return the user's variables, less chaingym's own and any other that holds the fork's URL or the admin token."""
    secrets = [os.environ.get(name, "").strip() for name in (FORK_URL, "CHAINGYM_ADMIN_TOKEN")]
    if episode and episode.options.fork_url:
        secrets.append(episode.options.fork_url.get_secret_value())
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("CHAINGYM_") and not any(secret and secret in value for secret in secrets)
    }
    # A proxy could not reach the episode's server.
    direct = ",".join(filter(None, [kept.get("no_proxy") or kept.get("NO_PROXY"), "127.0.0.1"]))
    return kept if direct.startswith("*,") else kept | {"no_proxy": direct, "NO_PROXY": direct}
