"""What the page tells of one episode, cut to its share of the page."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic import JsonValue

from chaingym.results.record import Record, Step, named_arguments
from chaingym.results.report.decoding import Decoder, Entry, change
from chaingym.results.usage import Message

SHORTEST_CUT = 200  # no text is cut to less, so names, tags and hashes stay whole


def untold(*notes: str) -> Entry:
    """Return the story of an episode of which nothing is known but these notes."""
    parts = ("checks", "wallet", "moves", "files", "steps", "messages")
    return {"notes": [*filter(None, notes)]} | {part: [] for part in parts}


def story(record: Record, decoder: Decoder, stale: bool, room: int) -> Entry:
    """Tell an episode. Its longest texts lose their middles until it has about `room` characters."""
    told: Entry = {
        "notes": list(_notes(record, stale)),
        "checks": [check.model_dump() for check in record.verdict.checks],
        "prompt": record.prompt,
        "command": record.agent.cmd,
        "refused": "\n".join(decoder.refused(record)),
        "wallet": decoder.wallet(record),
        "moves": decoder.moves(record),
        "files": list(decoder.files(record, stale)),
        "steps": [_step(step) for step in record.steps],
        "answer": record.answer,
        "messages": [_message(message) for message in record.usage.transcript] if record.usage else [],
    }
    lengths = sorted(map(len, _texts(told)))
    for at, length in enumerate(lengths):
        if length > (share := max(room // (len(lengths) - at), SHORTEST_CUT)):
            return dict(_cut(told, share))
        room -= length
    return told


def _notes(record: Record, stale: bool) -> Iterator[str]:
    if record.verdict.cause:
        yield f"Unscored: {record.verdict.cause}"
    if record.timed_out:
        yield "It reached the time limit, and was graded as it stood."
    if stale:
        yield f"Its task has changed since chaingym {record.chaingym} made this record."
    if record.own_tools == "unknown":
        yield "The agent may have had tools of its own, with which it could have read the solutions."
    if record.model_judged:
        yield f"A model gave this verdict: {record.judge or 'none was set'}."
    if record.deliverables is None:
        yield "Its files were over the size limit, and were not kept."
    for earlier in record.earlier:
        yield f"An earlier try was not scored: {earlier.cause}"


def _step(step: Step) -> Entry:
    arguments = _arguments(step.arguments)
    edit = ""
    if step.name == "edit_file" and step.ok and all(isinstance(arguments.get(name), str) for name in ("old", "new")):
        edit = change(str(arguments.pop("old")), str(arguments.pop("new")))
    return {
        "title": _spelt(step.name),
        "tag": None if step.ok else ("fail", "failed"),
        "fields": [*_fields(arguments), ("→ reply", step.observation)],
        "change": edit,
    }


def _message(message: Message) -> Entry:
    fields = [("reasoning", message.reasoning), ("text", message.text)]
    for call in message.calls:
        fields += [("→ call", call.name), *_fields(_arguments(call.arguments))]
    return {"title": message.source, "fields": fields}


def _arguments(given: JsonValue) -> dict[str, JsonValue]:
    named = named_arguments(given)
    return {"arguments": given} if named is None else named


def _fields(arguments: dict[str, JsonValue]) -> list[tuple[str, str]]:
    return [(name, _spelt(value)) for name, value in arguments.items() if value is not None]


def _spelt(value: JsonValue) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _cut(value: Any, most: int) -> Any:
    if isinstance(value, dict):
        return {name: _cut(item, most) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_cut(item, most) for item in value]
    if isinstance(value, str) and len(value) > most:
        half = most // 2
        return f"{value[:half]}\n[… {len(value) - 2 * half:,} more characters are in the record …]\n{value[-half:]}"
    return value
