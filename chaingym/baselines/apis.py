"""OpenAI's two wire formats, Chat Completions and Responses, behind one interface."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from chaingym.env.chat import chat_tools, text_of
from chaingym.results.usage import Tokens, ToolCall

Json = dict[str, Any]

# OpenRouter says "error", DeepSeek "insufficient_system_resource" and vLLM "abort".
_BROKEN_OFF = re.compile(r"error|abort|insufficient|cancel|timeout|overload|fail", re.IGNORECASE)


class Fault(Exception):
    """A request gave no reply from the model. The message has the server's own words."""

    def __init__(self, words: object, status: object = None, retry_after: float = 0) -> None:
        super().__init__(words)
        self.status = status if isinstance(status, int) else None
        self.retry_after = retry_after


class Call(NamedTuple):
    """A tool call, as the model wrote it."""

    id: str
    name: str
    arguments: Any


@dataclass
class Answer:
    """One reply of the model."""

    text: str
    reasoning: str | None
    calls: list[Call]
    echo: list[Json]  # what the next request must hold of this reply


@dataclass
class Api(ABC):
    """A conversation in one format. `history` starts with the system message, if there is one, and the request."""

    path: ClassVar[str]
    result_key: ClassVar[str]  # where a message of the history has a tool's result

    settings: Mapping[str, Any]  # the model's name and further fields of each request, as Chat Completions names them
    tools: Sequence[Mapping[str, Any]]
    history: list[Json] = field(default_factory=list)

    @abstractmethod
    def body(self, history: list[Json]) -> Json:
        """Return the request that continues this history."""

    @abstractmethod
    def read(self, response: Json) -> Answer:
        """Return the model's reply. Raise `Fault` if the response holds an error, although its status was 200."""

    @abstractmethod
    def result(self, call: ToolCall) -> Json:
        """Return the message that gives the model this call's result."""

    def _call(self, id: object, function: Json, number: int) -> tuple[Call, Json]:
        """Return a call as the model made it, and its name and arguments as they go back to the server.

        Servers validate the history, and would refuse every later request for one malformed name or argument.
        """
        name, arguments = str(function.get("name") or "unnamed"), function.get("arguments")
        call = Call(str(id or f"{len(self.history):05}{number:04}"), name, arguments)
        return call, {"name": re.sub(r"[^A-Za-z0-9_-]", "_", name[:64]), "arguments": json.dumps(parsed(arguments))}


class ChatCompletions(Api):
    """The format that nearly every server speaks."""

    path = "/chat/completions"
    result_key = "content"

    def body(self, history: list[Json]) -> Json:
        return {**self.settings, "messages": history, "tools": chat_tools(self.tools)}

    def read(self, response: Json) -> Answer:
        choice = (response.get("choices") or [{}])[0]
        message, finish = choice.get("message") or {}, choice.get("finish_reason")
        text = text_of(message.get("content")) or text_of(message.get("refusal"))
        ending = f"finish_reason {finish} ({choice.get('native_finish_reason') or 'no details'})"
        _require_no_error(choice.get("error") or response.get("error"), ending)
        if _BROKEN_OFF.search(str(finish)):
            raise Fault(f"The reply broke off, with {ending}.")
        if not (finish or text or message.get("tool_calls")):
            raise Fault(f"There is no reply in {json.dumps(response)}")
        calls, echoes = [], []
        for number, given in enumerate(message.get("tool_calls") or ()):
            call, function = self._call(given.get("id"), given.get("function") or {}, number)
            calls.append(call)
            echoes.append(given | {"id": call.id, "type": "function", "function": function})
        thoughts = self._thoughts(message)
        reasoning = next((value for value in thoughts.values() if value and isinstance(value, str)), None)
        echo = {"role": "assistant", "content": text or None, "tool_calls": echoes, **thoughts}
        return Answer(text, reasoning, calls, [echo])

    def _thoughts(self, message: Json) -> Json:
        """Return the fields in which a server keeps or signs its reasoning, and which it wants back."""
        thoughts = {
            name: value
            for name, value in message.items()
            if name.startswith(("reasoning", "extra_content")) and value is not None
        }
        # DeepSeek wants this one in every message, even where the model did not think.
        if any("reasoning_content" in each for each in (message, *self.history)):
            thoughts.setdefault("reasoning_content", "")
        return thoughts

    def result(self, call: ToolCall) -> Json:
        return {"role": "tool", "tool_call_id": call.id, "content": call.result}


class Responses(Api):
    """The format in which OpenAI's reasoning models take tools. The server is asked to store nothing."""

    path = "/responses"
    result_key = "output"

    def body(self, history: list[Json]) -> Json:
        settings = {"store": False, "include": ["reasoning.encrypted_content"], **self.settings}
        for name in ("max_tokens", "max_completion_tokens"):
            if name in settings:
                settings["max_output_tokens"] = settings.pop(name)
        if "reasoning_effort" in settings:
            settings["reasoning"] = {"effort": settings.pop("reasoning_effort"), **settings.get("reasoning", {})}
        # A strict schema, which is the default here, would make every optional argument a required one.
        tools = [{"type": "function", "strict": False, **tool} for tool in self.tools]
        return {**settings, "input": history, "tools": tools}

    def read(self, response: Json) -> Answer:
        status = response.get("status")
        _require_no_error(response.get("error"), f"status {status}")
        if status not in ("completed", "incomplete") and (status or not response.get("output")):
            raise Fault(f"There is no reply in a response with the status {status}.")
        texts, thoughts, calls, echo = [], [], list[Call](), []
        for item in response.get("output") or ():
            changes: Json = {}
            if item.get("type") == "message":
                texts.append(text_of(item.get("content")))
            elif item.get("type") == "reasoning":
                thoughts.append(text_of(item.get("content")) or text_of(item.get("summary")))
            elif item.get("type") == "function_call":
                call, function = self._call(item.get("call_id"), item, len(calls))
                calls.append(call)
                changes = {"call_id": call.id, **function}
            echo.append(item | changes)
        return Answer("\n\n".join(texts), "\n\n".join(thoughts).strip() or None, calls, echo)

    def result(self, call: ToolCall) -> Json:
        return {"type": "function_call_output", "call_id": call.id, "output": call.result}


def parsed(arguments: object) -> Json:
    """Return a call's arguments as an object, which is empty if they are malformed."""
    try:
        value = json.loads(arguments, parse_constant=str) if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def tokens_of(response: Json) -> Tokens | None:
    """Read the token counts of a response in either format."""
    usage = response.get("usage") or {}
    read, written = ("prompt", "completion") if "prompt_tokens" in usage else ("input", "output")
    prompt = usage.get(f"{read}_tokens")
    if prompt is None:
        return None
    output = usage.get(f"{written}_tokens") or 0
    reasoning = (usage.get(f"{written}_tokens_details") or {}).get("reasoning_tokens") or 0
    # Gemini and xAI bill reasoning as output, but leave it out of that count. It shows in the total.
    uncounted = max(0, (usage.get("total_tokens") or 0) - prompt - output)
    if not uncounted and reasoning > output:
        uncounted = reasoning
    cache = usage.get(f"{read}_tokens_details") or {}
    return Tokens(
        input=prompt,
        output=output + uncounted,
        cache_read=cache.get("cached_tokens") or usage.get("prompt_cache_hit_tokens") or 0,
        cache_write=cache.get("cache_write_tokens") or 0,
        reasoning=reasoning or uncounted,
    )


def dollars_of(response: Json) -> float | None:
    """Read what a response cost, as OpenRouter reports it. None is unknown."""
    usage = response.get("usage") or {}
    cost, own_key = usage.get("cost"), usage.get("is_byok")
    if not isinstance(cost, int | float):
        return None
    if own_key or (own_key is None and cost == 0):
        # With the user's own provider key, `cost` is only the router's fee. The provider bills the rest.
        upstream = (usage.get("cost_details") or {}).get("upstream_inference_cost")
        return cost + upstream if upstream else None
    return cost


def _require_no_error(error: object, ending: str) -> None:
    if error:
        raise Fault(f"{error}, with {ending}", error.get("code") if isinstance(error, dict) else None)
