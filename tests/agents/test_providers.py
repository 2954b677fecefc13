"""The tool loop, behind local stand-ins for providers. Each fault has the shape that its provider gives it."""

import json

import pytest
from scripted_model import ScriptedModel, call, calls, error, respond, say

from chaingym import Episode
from chaingym.baselines.apis import dollars_of, tokens_of
from chaingym.baselines.faults import is_models_doing
from chaingym.baselines.tool_loop import DROPPED
from chaingym.harness_adapters import job
from chaingym.harness_adapters.agent import Setup
from chaingym.harness_adapters.setup import configure
from chaingym.results.usage import Tokens

LOOK = call("get_task")
RESPONSES = {"endpoint": "MODEL_URL/v1/responses"}


def play(rig, script, setup=None, **scene):
    setup = {"name": "openai", "model": "m", "endpoint": "MODEL_URL/v1", **(setup or {})}
    return rig.play(task="send-eth", setup=setup, script=script, **scene)


def choice(finish_reason, message=None, **fields):
    message = {"role": "assistant", "content": "", **(message or {})}
    return respond({"choices": [{"message": message, "finish_reason": finish_reason, **fields}]})


# By the words that the record must have.
FAULTS = {
    "upstream gone": choice("error", error={"code": 502, "message": "upstream gone"}),
    "cut mid-reply": choice("stop", {"content": "I wi"}, error={"code": 400, "message": "cut mid-reply"}),
    "finish_reason error": choice("error", {"content": "I wi", "refusal": None}),
    "insufficient_system_resource": choice("insufficient_system_resource"),
    "abort": choice("abort"),
    "no reply": choice(None, {"refusal": None}),
    "warming up": respond({"error": {"code": 503, "message": "warming up"}}),
    "Bad gateway": respond("<html>Bad gateway</html>"),
    "Provider returned error": error(400, "Provider returned error"),
    "must be passed back": error(400, "The `reasoning_content` in the thinking mode must be passed back to the API."),
    "per minute": error(429, "Too many tokens per minute.", "insufficient_quota"),
    "Busy": error(503, "Busy."),
}


@pytest.mark.parametrize("words", FAULTS)
def test_a_providers_fault_is_retried_for_over_a_minute_and_is_then_unscored(rig, payment, words):
    got = play(rig, [LOOK, *[FAULTS[words]] * 20])
    assert got["verdict"]["outcome"] == "unscored" and words in got["verdict"]["cause"]
    assert 60 < sum(got["waits"]) < 150
    recovered = play(rig, [LOOK, *[FAULTS[words]] * len(got["waits"]), payment])
    assert recovered["verdict"]["reward"] == 1


def test_a_routers_upstream_is_retried_on_the_first_request_too(rig, payment):
    assert play(rig, [FAULTS["Provider returned error"], payment])["verdict"]["reward"] == 1


def test_a_full_context_is_seen_through_a_router(rig, payment):
    routed = {"message": "Provider returned error", "metadata": {"raw": "prompt is too long: 9 tokens > 8 maximum"}}
    got = play(rig, [LOOK, respond({"error": routed}, 400), payment])
    assert got["requests"][2]["messages"][-1]["content"] == DROPPED and got["verdict"]["reward"] == 1


def test_the_wait_that_a_server_asks_for_is_kept(rig, payment):
    assert play(rig, [error(429, "Slow down.") | {"retry_after_ms": 45_000}, payment])["waits"] == [45]


def test_a_providers_failures_take_none_of_the_models_time(rig, payment):
    got = play(rig, [*[error(503, "Busy.") | {"delay": 0.5}] * 7, payment], seconds=3)
    assert (got["verdict"]["reward"], got["timed_out"]) == (1, False)


@pytest.mark.parametrize(
    "words",
    [
        "This model's maximum context length is 32768 tokens. However, you requested 65535 output tokens",
        "Unsupported parameter: 'max_tokens'",
        "The prompt triggered the content management policy",
        "There is no such model.",
    ],
)
def test_a_refusal_of_the_first_request_is_unscored_at_once(rig, words):
    got = play(rig, [error(400, words)])
    assert got["verdict"]["outcome"] == "unscored" and words in got["verdict"]["cause"] and not got["waits"]


@pytest.mark.parametrize(
    "ending",
    [choice("error", native_finish_reason="MALFORMED_FUNCTION_CALL"), error(500, "error parsing tool call: raw='{'")],
)
def test_a_call_that_the_server_cannot_parse_is_the_models_failure_and_the_record_says_so(rig, ending):
    got = play(rig, [ending])
    assert got["verdict"]["outcome"] == "fail" and len(got["requests"]) == 1
    assert "call" in got["usage"]["transcript"][-1]["text"].lower()


@pytest.mark.parametrize(
    ("text", "status", "spoke", "expected"),
    [
        ("the request exceeds the available context size", 400, True, True),
        ("the request exceeds the available context size", 400, False, False),
        ("The input token count (9) exceeds the maximum number of tokens allowed (8).", 400, True, True),
        ("Failed to parse input at pos 7", 500, False, True),
        ("Invalid 'messages[2].tool_calls[0].function.name'", 400, True, True),
        ("Incomplete response returned, reason: content_filter", None, False, True),
        ("Extra inputs are not permitted: 'refusal'", 400, True, False),
        ("Your credit balance is too low", 400, True, False),
        ("request_too_large on tokens per minute: rate_limit_exceeded", 413, True, False),
        ("Too many tokens, please wait", 429, True, False),
        ("Your account was flagged under our usage policy", 403, True, False),
        ("413 Request Entity Too Large", 413, True, True),
        ("Overloaded", 529, True, False),
    ],
)
def test_whose_doing_an_error_is(text, status, spoke, expected):
    assert is_models_doing(text, status, spoke) == expected


def test_the_history_has_what_servers_want_back_and_nothing_that_they_refuse(rig):
    signed = {"id": "c", "function": {"name": "get task!", "arguments": ""}, "extra_content": {"signature": "s"}}
    thoughts = [{"reasoning_content": ""}, {"reasoning_content": "Hm."}, {"reasoning_content": None}, {}]
    got = play(rig, [choice("tool_calls", {"tool_calls": [signed], **each}) for each in thoughts])
    echoes = [message for message in got["requests"][-1]["messages"] if message["role"] == "assistant"]
    assert [message["reasoning_content"] for message in echoes] == ["", "Hm.", "", ""]
    clean = {"type": "function", "function": {"name": "get_task_", "arguments": "{}"}}
    assert echoes[0]["tool_calls"] == [signed | clean]
    assert "reasoning_content" not in json.dumps(play(rig, [LOOK])["requests"])


@pytest.mark.parametrize(
    ("completion", "reasoning", "total"),
    [(50, 40, 150), (10, 40, 150), (10, None, 150), (10, 40, None)],
    ids=["openai", "xai", "gemini", "no-total"],
)
def test_reasoning_is_counted_once_as_output(completion, reasoning, total):
    usage = {"prompt_tokens": 100, "completion_tokens": completion, "total_tokens": total}
    usage["completion_tokens_details"] = {"reasoning_tokens": reasoning}
    assert tokens_of({"usage": usage}) == Tokens(input=100, output=50, reasoning=40)


@pytest.mark.parametrize(
    ("cost", "own_key", "upstream", "expected"),
    [
        (2, False, 2, 2),
        (0, False, 0, 0),
        (0, True, 3, 3),
        (1, True, 3, 4),
        (0, True, None, None),
        (0, None, None, None),
    ],
)
def test_the_cost_with_the_users_own_key_is_the_providers_bill_or_unknown(cost, own_key, upstream, expected):
    usage = {"cost": cost, "is_byok": own_key, "cost_details": {"upstream_inference_cost": upstream}}
    assert dollars_of({"usage": usage}) == expected


def test_the_record_has_what_every_response_was_billed(rig, payment):
    usage = {"usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 150, "cost": 1}}
    broken = respond(FAULTS["upstream gone"]["body"] | usage)
    got = play(rig, [broken, payment | {"with": usage}, say("Paid.") | {"with": usage}])["usage"]
    assert (got["tokens"]["output"], got["cost_usd"]) == (150, 3)


# The Responses API

NO_TOOLS_HERE = error(400, "Function tools with reasoning_effort are not supported for m. Use /v1/responses.")
THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": [{"text": "Look first."}], "encrypted_content": "sealed"}


@pytest.mark.parametrize(("setup", "refusals"), [(RESPONSES, []), ({}, [NO_TOOLS_HERE])], ids=["named", "told"])
def test_a_reasoning_model_plays_over_the_responses_api(rig, payment, setup, refusals):
    look = {"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "get_task", "arguments": "{}"}
    script = [*refusals, say("") | {"with": {"output": [THOUGHT, look]}}, payment, say("Paid.")]
    got = play(rig, script, setup | {"effort": "high", "sampling": {"max_tokens": 99}})
    assert (got["verdict"]["reward"], got["answer"], got["usage"]["tokens"]["input"]) == (1, "Paid.", 300)
    assert got["usage"]["transcript"][2]["reasoning"] == "Look first."
    last = got["requests"][-1]
    assert got["headers"][-1][":path"] == "/v1/responses"
    assert last.keys() == {"model", "input", "tools", "store", "include", "reasoning", "max_output_tokens"}
    assert (last["reasoning"], last["max_output_tokens"], last["store"]) == ({"effort": "high"}, 99, False)
    assert {tool["strict"] for tool in last["tools"]} == {False}
    result = {"type": "function_call_output", "call_id": "call_1", "output": got["steps"][0]["observation"]}
    assert last["input"][2:5] == [THOUGHT, look, result]


def test_the_responses_api_has_the_same_outcomes(rig, payment):
    failed = respond({"status": "failed", "error": {"code": "server_error", "message": "It broke."}, "output": []})
    assert "It broke." in play(rig, [failed] * 20, RESPONSES)["verdict"]["cause"]
    assert play(rig, [say("I wi", "length")], RESPONSES)["verdict"]["outcome"] == "fail"
    got = play(rig, [LOOK, failed, error(400, "Too long.", "context_length_exceeded"), payment], RESPONSES)
    assert got["verdict"]["reward"] == 1 and got["requests"][-1]["input"][3]["output"] == DROPPED


# Silent truncation


def ollama(context, fingerprint, script):
    """A stand-in that truncates as Ollama's `chatPrompt` does, with a token for every four characters."""

    def turn(body):
        system, *rest = body["messages"]

        def count():
            return len(json.dumps([body["tools"], system, rest])) // 4

        number = sum(message["role"] == "assistant" for message in rest)
        while count() > context and len(rest) > 1:
            del rest[0]
        whole = count() <= context and rest[0]["role"] == "user"
        usage = {"prompt_tokens": count() if count() <= context else context // 2 + 2, "completion_tokens": 5}
        reply = script[number] if whole else say("How can I help?")
        return reply | {"with": {"usage": usage, "system_fingerprint": fingerprint}}

    return turn


def play_here(script, folder, **settings):
    with ScriptedModel(script) as model:
        setup = Setup("openai", "m", endpoint=model.url, **settings)
        return job.play(job.Job(setup, configure(setup), "send-eth", 0, folder)).verdict, model.requests


def note(chars):
    return calls(("write_file", {"path": "note", "content": "x" * chars}))


@pytest.mark.parametrize("fingerprint", ["fp_ollama", None])
@pytest.mark.parametrize(("context", "outcome"), [(4096, "unscored"), (32768, "pass")])
@pytest.mark.parametrize("long", ["prompt", "conversation"])
def test_a_context_that_drops_the_task_is_unscored(tmp_path, payment, fingerprint, context, outcome, long):
    script = [LOOK, note(16_000), payment, say("Paid.")]
    settings = {"system_prompt": "Take care. " * 1500} if long == "prompt" else {}
    verdict, _ = play_here(ollama(context, fingerprint, script), tmp_path, **settings)
    assert verdict.outcome == outcome
    assert outcome == "pass" or "OLLAMA_CONTEXT_LENGTH" in verdict.cause


def test_it_is_noticed_when_ollama_drops_the_task_and_nothing_else(tmp_path, payment):
    _, requests = play_here([note(0), say("Done.")], tmp_path / "measure")
    room = 4 * 4096 - len(json.dumps([requests[1]["tools"], requests[1]["messages"]]))
    with Episode("send-eth") as episode:
        overflow = len(episode.request) // 2
    script = [note(room + overflow), payment, say("Paid.")]
    assert play_here(ollama(4096, "fp_ollama", script), tmp_path / "play")[0].outcome == "unscored"


def test_an_honest_count_that_happens_to_be_round_is_no_truncation(rig, payment):
    def counted(turn, count):
        return turn | {"with": {"usage": {"prompt_tokens": count}}}

    got = play(rig, [counted(payment, 2048), counted(payment, 2057), counted(say("Paid."), 2500)])
    assert (got["verdict"]["reward"], len(got["moves"])) == (1, 1)
