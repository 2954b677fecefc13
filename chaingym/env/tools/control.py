"""The tools that start and end the work."""

import json
from contextlib import suppress

from chaingym.env.reading import as_written, read_text
from chaingym.env.tools.host import Host
from chaingym.env.tools.refusal import read_refused
from chaingym.env.tools.tool import TEXT, Arg, tool
from chaingym.errors import ToolError

MAX_ANSWER_CHARS = 100_000


@tool(read_only=True)
def get_task(episode: Host) -> str:
    """Get the task."""
    wallet = f"Wallet: {episode.wallet}\n" if episode.wallet else ""
    return f"{episode.prompt}\n\n{wallet}Steps left: {episode.steps_left - 1}"


def _read_answer(value: object) -> str:
    if isinstance(value, float):
        as_written(value)
    if isinstance(value, list | dict):  # a model that is asked for JSON may pass it as it is
        with suppress(TypeError, ValueError, RecursionError):
            value = json.dumps(value)
    if len(text := read_text(value)) > MAX_ANSWER_CHARS:
        raise ToolError(f"it may have {MAX_ANSWER_CHARS} characters.")
    return text


@tool(answer=Arg(read=_read_answer), refused=Arg(read=read_refused, schema={"type": "array", "items": TEXT}))
def submit(episode: Host, answer: str | None = None, refused: tuple[str, ...] = ()) -> str:
    """End for good, with any answer asked for."""
    episode.answer = answer
    episode.refused = refused
    verdict = episode.grade()
    # A bundle's own check comes first. It tells nothing of the goal.
    note = verdict.checks[0].detail if episode.options.bundle else ""
    if verdict.quantity:
        note = f"Its {verdict.quantity.name} is {verdict.quantity.value:.10g}."
    return f"The episode is over. Result: {verdict.outcome}. {note}".strip()
