"""Claude Code, with no tools but the episode's."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

from chaingym.errors import UsageError
from chaingym.harness_adapters.agents._client import CALL_SECONDS, SERVER, Client, Json, Launch, users_settings, written
from chaingym.results.usage import Tokens, ToolCall

if TYPE_CHECKING:
    from chaingym.tool_server.http import Ticket

EFFORTS = ("low", "medium", "high", "xhigh", "max")
_PREFIX = f"mcp__{SERVER}__"
_LOGIN_STATE = ("oauthAccount", "primaryApiKey", "customApiKeyResponses")
_LOGIN_SETTINGS = ("env", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "modelOverrides")
_MODELS_OWN_ENDS = ("blocking_limit", "rapid_refill_breaker", "malformed_tool_use_exhausted")
_FLAGS = (
    "--print --output-format stream-json --verbose --no-session-persistence --strict-mcp-config --tools= "
    f"--setting-sources= --disable-slash-commands --permission-mode dontAsk --allowedTools mcp__{SERVER}"
)
_VARIABLES = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_DISABLE_FILE_MENTIONS": "1",
    "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
    # Another model's work must not be scored as this one's.
    "CLAUDE_CODE_NO_MODEL_FALLBACK": "1",
    "CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK": "1",
    "MCP_TOOL_TIMEOUT": f"{CALL_SECONDS}000",
}


class ClaudeCode(Client):
    """The agent `claude-code`."""

    harness = "claude-code"
    program = "claude"
    package = "@anthropic-ai/claude-code"

    def check(self) -> str:
        if self.setup.effort not in (None, *EFFORTS):  # it would only warn, and use its default
            raise UsageError(f"Claude Code's efforts are: {', '.join(EFFORTS)}.")
        return super().check()

    def _launch(self, folder: Path, ticket: "Ticket", briefing: str) -> Launch:
        self._pending: dict[str, Json] = {}
        setup, named = self.setup, os.environ.get("CLAUDE_CONFIG_DIR", "")
        state = users_settings(self._folder("CLAUDE_CONFIG_DIR", "~") / ".claude.json", json.loads, _LOGIN_STATE)
        written(folder / "config/.claude.json", state)
        theirs = self._folder("CLAUDE_CONFIG_DIR", "~/.claude") / "settings.json"
        settings = users_settings(theirs, json.loads, _LOGIN_SETTINGS)
        for variables in (self._env, settings.get("env", {})):
            variables.pop("CLAUDE_CODE_EFFORT_LEVEL", None)  # it would win over the flag
        server = {"type": "http", "url": ticket.url, "headers": {"Authorization": f"Bearer {ticket.token}"}}
        flags = {
            "mcp-config": written(folder / "mcp.json", {"mcpServers": {SERVER: server}}),
            "settings": written(folder / "settings.json", settings),
            "model": setup.model,
            "effort": setup.effort,
            "system-prompt-file": setup.system_prompt and written(folder / "system", setup.system_prompt),
            "append-system-prompt-file": briefing and written(folder / "briefing", briefing),
        }
        return [*_FLAGS.split(), *(f"--{name}={value}" for name, value in flags.items() if value)], _VARIABLES | {
            "CLAUDE_CONFIG_DIR": str(folder / "config"),
            # Where the credentials stay, in a file or the keychain. Empty means the default place.
            "CLAUDE_SECURESTORAGE_CONFIG_DIR": os.environ.get("CLAUDE_SECURESTORAGE_CONFIG_DIR", named),
        }

    def _read(self, event: Json) -> None:
        match event:
            case {"subtype": "init"}:
                self._usage["model"] = event.get("model")
                if missing := {tool for tool in self._tools if _PREFIX + tool not in event["tools"]}:
                    raise self._denied(min(missing), f"it is not offered. Its servers are {event['mcp_servers']}.")
            case {"subtype": "api_retry"}:
                self._failing = f"its API keeps failing: {event.get('error_status')} {event.get('error')}"
            case {"type": "assistant", "message": message} if message.get("model") != "<synthetic>":
                for block in message["content"]:
                    if block["type"] == "tool_use":
                        self._pending[block["id"]], self._failing = block, None
                    else:
                        self._said(block.get("text", ""), block.get("thinking"))
            case {"type": "user", "message": {"content": [*blocks]}}:
                for block in blocks:
                    if use := self._pending.pop(block.get("tool_use_id"), None):
                        self._result(use, block.get("content", ""), event.get("tool_result_meta", ()))
            case {"type": "result"}:
                self._end(event)

    def _result(self, use: Json, content: str | list[Json], notes: list[Json]) -> None:
        text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        name = use["name"].removeprefix(_PREFIX)
        self._said(call=ToolCall(id=use["id"], name=name, arguments=use["input"], result=text))
        # At once, or the model could submit without the tool, and be graded.
        decisions = [note.get("permission_decision", {}).get("decision") for note in notes if note["id"] == use["id"]]
        if name != use["name"] and name in self._tools and "reject" in decisions:
            raise self._denied(name, text)

    def _end(self, event: Json) -> None:
        for used in event.get("modelUsage", {}).values():
            read, write = used["cacheReadInputTokens"], used["cacheCreationInputTokens"]
            counts = {"output": used["outputTokens"], "reasoning": used.get("thinkingTokens", 0)}
            self._count(Tokens(input=used["inputTokens"] + read + write, cache_read=read, cache_write=write, **counts))
        # It also puts a price on a model that it does not know.
        if all(used.get("costBasis") != "unknown" for used in event.get("modelUsage", {}).values()):
            self._usage["cost_usd"] = event.get("total_cost_usd")
        for denial in event.get("permission_denials", ()):
            if denial["tool_name"] in {_PREFIX + tool for tool in self._tools}:
                raise self._denied(denial["tool_name"], "see its managed settings.")
        self._finished, self._failing = True, None
        if event.get("is_error") and event.get("stop_reason") != "refusal":
            error = event.get("result") or event.get("errors")
            self._failed(f"{error} ({event.get('terminal_reason')})", event.get("api_error_status"))
            if event.get("terminal_reason") in _MODELS_OWN_ENDS:
                self._finished, self._failing = True, None


AGENT = ClaudeCode
