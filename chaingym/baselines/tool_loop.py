"""The baseline for any model: a tool loop over an endpoint that speaks one of OpenAI's two formats."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from time import monotonic, sleep
from typing import Protocol

import openai

from chaingym.baselines import truncation
from chaingym.baselines.apis import Answer, Api, ChatCompletions, Fault, Json, Responses, dollars_of, parsed, tokens_of
from chaingym.baselines.faults import is_full_context, is_models_doing
from chaingym.env.chat import closing_call, unparsed_call
from chaingym.errors import InfrastructureError
from chaingym.results.attempt import Attempt
from chaingym.results.usage import Message, Tokens, ToolCall, Usage

PATIENCE_SECONDS = 90  # how long one request is retried, which outlasts a quota that is counted by the minute
LEAST_RETRIES = 2  # however long the failures took
LONGEST_WAIT_SECONDS = 30  # unless the server asks for more
DROPPED = "[This result was dropped to make room.]"


class Clock(Protocol):
    """The model's time limit. The loop moves it back by the time that the provider's failures take."""

    deadline: float  # on the monotonic clock


class _Ended(Exception):
    """The conversation cannot go on, by the model's own doing or because its time is up."""


@dataclass
class ToolLoop:
    """One conversation. Only what the model did ends it in a grade: any other failure is retried, then `unscored`."""

    client: openai.OpenAI
    api: Api
    clock: Clock
    _transcript: list[Message] = field(default_factory=list)
    _billed: list[tuple[Tokens | None, float | None]] = field(default_factory=list)  # for each response
    _reported: str | None = None  # the model's name
    _prompt_tokens: int = 0  # of the last request, or 0 if the next cannot be compared with it
    _added_chars: int = 0  # to the history since then

    @property
    def usage(self) -> Usage:
        """The transcript so far. Its tokens and cost are None unless every response reported them."""
        tokens = [tokens for tokens, _ in self._billed if tokens is not None]
        costs = [cost for _, cost in self._billed if cost is not None]
        return Usage(
            tokens=sum(tokens, Tokens()) if 0 < len(tokens) == len(self._billed) else None,
            cost_usd=sum(costs) if 0 < len(costs) == len(self._billed) else None,
            model=self._reported,
            transcript=tuple(self._transcript),
        )

    def play(self, attempt: Attempt, system: str) -> None:
        """Talk to the model until the episode ends. Each turn takes a step, so the step budget bounds the loop."""
        if system:
            self._transcript.append(Message(source="system", text=system))
        self._transcript.append(Message(source="user", text=attempt.episode.request))
        self.api.history += [{"role": message.source, "content": message.text} for message in self._transcript]
        while attempt.record is None:
            try:
                answer, response = self._ask()
                self._require_whole_prompt(response)
            except _Ended as ended:
                self._transcript.append(Message(source="system", text=f"The conversation ended: {ended}"))
                return
            self._act(attempt, answer, tokens_of(response))

    def _act(self, attempt: Attempt, answer: Answer, tokens: Tokens | None) -> None:
        said = Message(source="agent", text=answer.text, reasoning=answer.reasoning, tokens=tokens)
        self._transcript.append(said)
        if not answer.calls:
            self._answer_text(attempt, answer.text)
            return
        made = []
        for call in answer.calls:
            result = attempt.call(call.name, call.arguments)
            arguments = parsed(call.arguments) or call.arguments
            made.append(ToolCall(id=call.id, name=call.name, arguments=arguments, result=result))
        self._transcript[-1] = said.model_copy(update={"calls": tuple(made)})
        self.api.history += [*answer.echo, *map(self.api.result, made)]
        # Reasoning is left out, since many chat templates drop it.
        self._added_chars = len(answer.text) + sum(len(f"{call.name} {call.arguments} {call.result}") for call in made)

    def _answer_text(self, attempt: Attempt, text: str) -> None:
        """Submit a message that has no call, unless it was meant as one. Then the model is told, and may try again."""
        unparsed = unparsed_call(text)
        if unparsed is None:
            attempt.call(**closing_call(text))
            return
        error = str(attempt.call(**unparsed))
        self._transcript.append(Message(source="user", text=error))
        self.api.history += [{"role": "assistant", "content": text}, {"role": "user", "content": error}]
        self._added_chars = len(error)

    def _ask(self, padded: bool = False) -> tuple[Answer, Json]:
        """Return the model's next reply and the response that holds it."""
        failures, lost = 0, 0.0
        while True:
            started = monotonic()
            try:
                return self._post(truncation.padded(self.api.history) if padded else self.api.history)
            except Fault as error:
                fault = error
            cause = str(fault)[:1000].strip()
            spoke = any(message.source == "agent" for message in self._transcript)
            if not spoke and isinstance(self.api, ChatCompletions) and "v1/responses" in cause:
                self.api = Responses(self.api.settings, self.api.tools, self.api.history)
            elif is_models_doing(str(fault), fault.status, spoke):
                if not (is_full_context(str(fault)) and self._make_room()):
                    raise _Ended(cause)
            elif _is_lasting(fault, spoke) or (lost >= PATIENCE_SECONDS and failures >= LEAST_RETRIES):
                raise InfrastructureError(f"The model's endpoint failed: {cause}")
            else:
                wait = max(fault.retry_after, min(0.5 * 2**failures, LONGEST_WAIT_SECONDS))
                taken = monotonic() - started + wait
                self.clock.deadline += taken
                lost += taken
                failures += 1
                sleep(wait)

    def _post(self, history: list[Json]) -> tuple[Answer, Json]:
        """Make one request. Raise `Fault` if it gives no reply."""
        left = self.clock.deadline - monotonic()
        if left <= 0:
            raise _Ended("the time limit was reached.")
        client = self.client.with_options(max_retries=0, timeout=openai.Timeout(left, connect=10))
        try:
            response = client.post(self.api.path, body=self.api.body(history), cast_to=object)
        except openai.APIStatusError as error:
            # The whole object, since a router puts its upstream's words beside the message.
            words = f"HTTP {error.status_code}: {error.body}" if isinstance(error.body, dict) else error.message
            raise Fault(words, error.status_code, _retry_after(error.response.headers)) from None
        except (openai.APIConnectionError, ValueError) as error:
            if monotonic() >= self.clock.deadline:
                raise _Ended("the time limit was reached.") from None
            raise Fault(f"{error} {error.__cause__ or ''}") from None
        if not isinstance(response, dict):
            raise Fault(f"There is no reply in {response!r}")
        bill = tokens_of(response), dollars_of(response)
        try:
            answer = self.api.read(response)
        except Fault:
            if bill[0] and bill[0].output:  # A reply that broke off is billed too.
                self._billed.append(bill)
            raise
        self._billed.append(bill)
        self._reported = response.get("model")
        return answer, response

    def _require_whole_prompt(self, response: Json) -> None:
        """Leave the episode `unscored` if the server answered without having read the task."""
        count, previous = _prompt_tokens(response), self._prompt_tokens
        self._prompt_tokens = count
        is_ollama = response.get("system_fingerprint") == "fp_ollama"
        if not count or not truncation.is_suspect(count, previous, self._added_chars, is_ollama):
            return
        left = self.clock.deadline - monotonic()
        try:
            _, second = self._ask(padded=True)
        except _Ended:
            return
        self.clock.deadline = monotonic() + left  # Our own question takes none of the model's time.
        if self._prompt_tokens and not truncation.saw_padding(count, _prompt_tokens(second)):
            raise InfrastructureError(
                f"The server truncated the conversation to {count} tokens, so the model did not see the whole task. "
                "Give the model a longer context. For Ollama, set OLLAMA_CONTEXT_LENGTH when you start the server."
            )

    def _make_room(self) -> bool:
        """Drop the older half of the results that are left. Return False if there are none."""
        key = self.api.result_key
        results = [each for each in self.api.history if "tool_call_id" in each or "output" in each]
        kept = [each for each in results if len(each[key]) > len(DROPPED)]
        for message in kept[: (len(kept) + 1) // 2]:
            message[key] = DROPPED
        self._prompt_tokens = 0
        return bool(kept)


def _is_lasting(fault: Fault, spoke: bool) -> bool:
    """Tell whether waiting is of no use: the key, the account, the model's name or the settings are wrong."""
    if "Provider returned error" in str(fault):  # A router may pick another provider next time.
        return False
    return fault.status in (401, 402, 403) or (not spoke and fault.status in (400, 404, 405, 413, 422))


def _prompt_tokens(response: Json) -> int:
    tokens = tokens_of(response)
    return tokens.input if tokens else 0


def _retry_after(headers: Mapping[str, str]) -> float:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        text = headers.get(name, "")
        if text.replace(".", "", 1).isdecimal():
            return min(float(text) * unit, PATIENCE_SECONDS)
    return 0
