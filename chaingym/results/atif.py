"""A record as a trajectory in Harbor's Agent Trajectory Interchange Format."""

from collections.abc import Iterator, Mapping
from typing import Any

from chaingym.env.chat import chat_tools
from chaingym.env.registry import load_task, task_ids
from chaingym.env.tools.tool import Tool
from chaingym.env.toolset import tool_schemas, tools_for
from chaingym.results.record import Record, named_arguments
from chaingym.results.usage import Message, Tokens, ToolCall, Usage
from chaingym.tasks.world import ethereum

SCHEMA = "ATIF-v1.8"
_EXTRA = {"task", "seed", "attempt", "fingerprint", "timed_out", "refused", "own_tools"}


def trajectory(record: Record) -> dict[str, Any]:
    """Return a record as a trajectory. Its steps are the agent's own transcript, or else the episode's calls."""
    agent, usage = record.agent, record.usage or Usage()
    messages = list(usage.transcript or _received(record))
    if not any(message.source == "user" for message in messages):
        after = next((at for at, message in enumerate(messages) if message.source != "system"), len(messages))
        messages.insert(after, Message(source="user", text=record.prompt or ""))
    totals = {f"total_{name}": count for name, count in _metrics(usage.tokens).items()}
    return {
        "schema_version": SCHEMA,
        "session_id": f"{agent.id}.{record.task}.{record.seed}.{record.attempt}",
        "agent": _present(
            name=agent.name,
            version=agent.harness_version or "unknown",
            model_name=agent.model or usage.model,
            tool_definitions=chat_tools(tool_schemas(_tools(record))),
            extra=agent.model_dump(mode="json", exclude_defaults=True),
        ),
        "steps": [_step(number, message, agent.effort or usage.effort) for number, message in enumerate(messages, 1)],
        "final_metrics": _present(**totals, total_cost_usd=usage.cost_usd, total_steps=len(messages)),
        # ATIF has no field for a reward.
        "extra": record.model_dump(mode="json", include=_EXTRA) | record.verdict.model_dump(mode="json"),
    }


def _received(record: Record) -> Iterator[Message]:
    for number, step in enumerate(record.steps, 1):
        call = ToolCall(id=f"call_{number}", name=str(step.name), arguments=step.arguments, result=step.observation)
        yield Message(source="agent", calls=(call,))


def _step(number: int, message: Message, effort: str | None) -> dict[str, Any]:
    step = {"step_id": number, "source": message.source, "message": message.text}
    if message.source != "agent":
        return step
    results = [{"source_call_id": call.id, "content": call.result} for call in message.calls if call.result is not None]
    return step | _present(
        reasoning_effort=effort,
        reasoning_content=message.reasoning,
        tool_calls=[_call(call) for call in message.calls] or None,
        observation={"results": results} if results else None,
        metrics=_metrics(message.tokens) or None,
    )


def _call(call: ToolCall) -> dict[str, Any]:
    """ATIF's arguments are an object. Any that are not one are kept in `extra`."""
    arguments = named_arguments(call.arguments)
    named = {"tool_call_id": call.id, "function_name": call.name}
    if arguments is not None:
        return named | {"arguments": arguments}
    return named | {"arguments": {}, "extra": {"raw_arguments": call.arguments}}


def _metrics(tokens: Tokens | None) -> dict[str, int]:
    if tokens is None:
        return {}
    return {"prompt_tokens": tokens.input, "completion_tokens": tokens.output, "cached_tokens": tokens.cache_read}


def _present(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _tools(record: Record) -> Mapping[str, Tool]:
    """A task that has gone, or whose folder was not given, is taken to have had the usual tools."""
    if record.task in task_ids():
        return load_task(record.task).listed(record.options)
    return tools_for(record.options, (ethereum(),))
