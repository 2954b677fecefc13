"""A stand-in for a model, on loopback: it plays a script over the Anthropic Messages, OpenAI Responses and Chat
Completions APIs.

    with ScriptedModel([call("lookup", query="USDC"), say("Done.")]) as model:
        ...  # model.url + "/v1"

A script is a list of turns, played in order, or a function from a request's body to a turn. After a list's end the
model says "Done.", unless the last turn was an error, which stays. A request that offers no tools, such as a client's
for a title or a summary, takes no turn. A turn's `delay` is in seconds, and its `with` replaces fields of the response.
"""

import json
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

INPUT_TOKENS, OUTPUT_TOKENS = 100, 10  # of every turn


def say(text, stop=None):
    """`stop` is "length" or "refusal"."""
    return {"text": text, "calls": [], "stop": stop}


def call(tool, /, **arguments):
    """A tool that the client offers under an MCP prefix gets that name."""
    return calls((tool, arguments))


def calls(*pairs):
    """Several calls in one turn. Arguments that are text are sent as they are."""
    return {"text": "", "calls": list(pairs), "stop": None}


def error(status, message, kind="invalid_request_error"):
    return {"status": status, "error": {"type": kind, "code": kind, "message": message}}


def respond(body, status=200):
    """A response exactly as a provider wrote it."""
    return {"status": status, "body": body}


def offered(body):
    """The tools of a request, as (namespace, name)."""
    inline = [tool for item in body.get("input", ()) if isinstance(item, dict) for tool in item.get("tools", ())]
    found = []
    for tool in (*(body.get("tools") or ()), *inline):
        if tool.get("type") == "namespace":
            found += [(tool["name"], inner["name"]) for inner in tool["tools"]]
        else:
            found.append((None, tool.get("function", tool).get("name") or tool["type"]))
    return found


class ScriptedModel:
    def __init__(self, script):
        self.requests = []  # the bodies of those that took a turn
        self.headers = []
        self._script = script
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def turn(self, body, headers):
        if not callable(self._script) and not offered(body):
            return say("A summary.")
        with self._lock:
            number = len(self.requests)
            self.requests.append(body)
            self.headers.append(headers)
        if callable(self._script):
            return self._script(body)
        if number < len(self._script):
            return self._script[number]
        return self._script[-1] if self._script and "error" in self._script[-1] else say("Done.")


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self._send(404, {"error": {"message": "Not found."}})

    def do_POST(self):
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        api = {"messages": _messages, "responses": _responses, "completions": _chat}
        if not (render := api.get(self.path.split("?")[0].rsplit("/", 1)[-1])):
            return self.do_GET()
        body = json.loads(data)
        headers = {name.lower(): value for name, value in self.headers.items()}
        turn = self.server.model.turn(body, headers | {":path": self.path})
        time.sleep(turn.get("delay", 0))
        if "body" in turn:
            return self._send(turn["status"], turn["body"])
        if "error" in turn:
            return self._send(turn["status"], {"type": "error", "error": turn["error"]}, turn.get("retry_after_ms", 1))
        whole, events = render(body, turn, [_named(body, *pair) for pair in turn["calls"]])
        if not body.get("stream"):
            return self._send(200, whole | turn.get("with", {}))
        lines = [(f"event: {e['type']}\n" if "type" in e else "") + f"data: {json.dumps(e)}\n\n" for e in events]
        return self._send(200, "".join(lines) + ("data: [DONE]\n\n" if render is _chat else ""))

    def _send(self, status, content, retry_after_ms=1):
        data = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream" if isinstance(content, str) else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Retry-After-Ms", str(retry_after_ms))
        self.end_headers()
        try:
            self.wfile.write(data)
        except OSError:
            self.close_connection = True


def _id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


def _named(body, tool, arguments):
    names = (tool, f"mcp__chaingym__{tool}", f"chaingym_{tool}")
    namespace, name = next((pair for pair in offered(body) if pair[1] in names), (None, tool))
    return namespace, name, arguments if isinstance(arguments, str) else json.dumps(arguments)


def _messages(body, turn, made):
    stop = {"length": "max_tokens"}.get(turn["stop"], turn["stop"]) or ("tool_use" if made else "end_turn")
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    head = {"id": _id("msg"), "type": "message", "role": "assistant", "model": body["model"], "usage": usage}
    events, blocks = [{"type": "message_start", "message": head | {"content": []}}], []

    def add(block, empty, delta):
        for kind, fields in (("start", {"content_block": block | empty}), ("delta", {"delta": delta}), ("stop", {})):
            events.append({"type": f"content_block_{kind}", "index": len(blocks), **fields})
        blocks.append(block)

    if text := turn["text"]:
        add({"type": "text", "text": text}, {"text": ""}, {"type": "text_delta", "text": text})
    for _, name, arguments in made:
        block = {"type": "tool_use", "id": _id("toolu"), "name": name, "input": json.loads(arguments)}
        add(block, {"input": {}}, {"type": "input_json_delta", "partial_json": arguments})
    events += [{"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}, {"type": "message_stop"}]
    return head | {"content": blocks, "stop_reason": stop}, events


def _responses(body, turn, made):
    items = []
    if turn["text"]:
        content = [{"type": "output_text", "text": turn["text"], "annotations": []}]
        items.append({"type": "message", "id": _id("msg"), "role": "assistant", "content": content})
    for namespace, name, arguments in made:
        item = {"type": "function_call", "id": _id("fc"), "call_id": _id("call"), "name": name, "arguments": arguments}
        items.append(item | ({"namespace": namespace} if namespace else {}))
    usage = {
        "input_tokens": INPUT_TOKENS,
        "input_tokens_details": {"cached_tokens": 0},
        "output_tokens": OUTPUT_TOKENS,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
    }
    head = {"id": _id("resp"), "object": "response", "created_at": 0, "model": body["model"]}
    whole = head | {"status": "completed", "output": items, "usage": usage}
    if turn["stop"]:
        reason = {"length": "max_output_tokens", "refusal": "content_filter"}[turn["stop"]]
        whole |= {"status": "incomplete", "incomplete_details": {"reason": reason}}
    events = [{"type": "response.created", "response": head}]
    for number, item in enumerate(items):
        events += [
            {"type": f"response.output_item.{e}", "output_index": number, "item": item} for e in ("added", "done")
        ]
    return whole, [*events, {"type": f"response.{whole['status']}", "response": whole}]


def _chat(body, turn, made):
    message = {"role": "assistant", "content": turn["text"] or None}
    if made:
        message["tool_calls"] = [
            {"index": number, "id": _id("call"), "type": "function", "function": {"name": name, "arguments": arguments}}
            for number, (_, name, arguments) in enumerate(made)
        ]
    stop = {"refusal": "content_filter"}.get(turn["stop"], turn["stop"]) or ("tool_calls" if made else "stop")
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
    usage["total_tokens"] = sum(usage.values())
    head = {"id": _id("chatcmpl"), "created": 0, "model": body["model"]}
    whole = head | {"object": "chat.completion", "usage": usage}
    chunk = head | {"object": "chat.completion.chunk"}
    return whole | {"choices": [{"index": 0, "message": message, "finish_reason": stop}]}, [
        chunk | {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": stop}], "usage": usage},
    ]
