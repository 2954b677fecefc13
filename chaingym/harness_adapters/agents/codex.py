"""Codex, with no tools that reach files or the web but the episode's."""

import json
import re
import threading
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING

import tomli_w

from chaingym.harness_adapters.agents._client import CALL_SECONDS, SERVER, Client, Json, Launch, users_settings, written
from chaingym.results.usage import Tokens, ToolCall
from chaingym.toolchain.process import run

if TYPE_CHECKING:
    from chaingym.tool_server.http import Ticket

_LOGIN_SETTINGS = ("model_provider", "model_providers", "openai_base_url", "chatgpt_base_url")
_OFF = (
    "shell_tool unified_exec shell_snapshot view_image image_generation browser_use computer_use apps plugins hooks "
    "goals tool_suggest sleep_tool daemon_auto_start unbounded_connection_retries"
)
_SETTINGS: Json = {
    "approval_policy": "never",
    "sandbox_mode": "read-only",
    "web_search": "disabled",
    "project_doc_max_bytes": 0,
    "agents": {"enabled": False},
    "skills": {"include_instructions": False, "bundled": {"enabled": False}},
    # In code mode an amount would pass through a JavaScript number.
    "features": dict.fromkeys(_OFF.split(), False) | {"code_mode": {"direct_only_tool_namespaces": [f"mcp__{SERVER}"]}},
}

_catalogues: dict[tuple[str, str], Json] = {}
_listing = threading.Lock()


class Codex(Client):
    """The agent `codex`."""

    harness = "codex"
    program = "codex"
    package = "@openai/codex"

    def _launch(self, folder: Path, ticket: "Ticket", briefing: str) -> Launch:
        setup, theirs, home = self.setup, self._folder("CODEX_HOME", "~/.codex"), folder / "home"
        variables = {"CODEX_HOME": str(home)}
        self._link_login(theirs / "auth.json", home / "auth.json")
        login = users_settings(theirs / "config.toml", tomllib.loads, _LOGIN_SETTINGS)
        written(home / "config.toml", tomli_w.dumps(login))
        catalogue = self._catalogue(theirs, self._env | variables, folder)
        first = min(catalogue["models"], key=lambda model: (model["visibility"] != "list", model["priority"]))
        self._usage["model"] = model = setup.model or first["slug"]
        server = {
            "url": ticket.url,
            "http_headers": {"Authorization": f"Bearer {ticket.token}"},
            "required": True,
            "default_tools_approval_mode": "approve",
            "startup_timeout_sec": 120,
            "tool_timeout_sec": CALL_SECONDS,
        }
        ours = {
            "model": model,
            "model_reasoning_effort": setup.effort,
            "model_catalog_json": written(folder / "models.json", catalogue),
            "model_instructions_file": setup.system_prompt and written(folder / "system", setup.system_prompt),
            "developer_instructions": briefing,
            "mcp_servers": {SERVER: server},
        }
        written(home / "config.toml", tomli_w.dumps(login | _SETTINGS | {k: v for k, v in ours.items() if v}))
        return ["exec", "--strict-config", "--json", "--skip-git-repo-check", "--ephemeral", "-"], variables

    def _catalogue(self, theirs: Path, env: dict[str, str], folder: Path) -> Json:
        """Return its models without `apply_patch`. No setting turns that off, and its errors show host files."""
        with _listing:
            if (key := (self._path(), str(theirs))) not in _catalogues:
                models = json.loads(run([self._path(), "debug", "models"], env=env, cwd=folder, timeout=120))["models"]
                bare: Json = {"apply_patch_tool_type": None, "experimental_supported_tools": []}
                _catalogues[key] = {"models": [model | bare for model in models]}
            return _catalogues[key]

    def _read(self, event: Json) -> None:
        match event:
            case {"type": "item.completed", "item": {"type": "agent_message", "text": text}}:
                self._said(text)
            case {"type": "item.completed", "item": {"type": "reasoning", "text": text}}:
                self._said(reasoning=text)
            case {"type": "item.completed", "item": {"type": "mcp_tool_call"} as item}:
                error = (item.get("error") or {}).get("message", "")  # the client's own, never the tool's
                text = "".join(part.get("text", "") for part in (item.get("result") or {}).get("content", ()))
                self._said(
                    call=ToolCall(id=item["id"], name=item["tool"], arguments=item["arguments"], result=error or text)
                )
                if item["tool"] in self._tools and re.match(
                    r"MCP tool call (requires|blocked)|user (cancel|reject)", error
                ):
                    raise self._denied(item["tool"], error)
            case {"type": "error", "message": error} | {"type": "turn.failed", "error": {"message": error}}:
                # It gives the status of any error but a bad request, whose body it passes on.
                status = re.search(r"status:? (\d{3})", error)
                if status:
                    self._failed(error, int(status[1]))
                else:
                    self._failed(error, 400 if error.startswith("{") else None)
            case {"type": "turn.completed", "usage": used}:
                self._finished, self._failing = True, None
                self._count(
                    Tokens(
                        input=used["input_tokens"],
                        output=used["output_tokens"],
                        cache_read=used.get("cached_input_tokens", 0),
                        cache_write=used.get("cache_write_input_tokens", 0),
                        reasoning=used.get("reasoning_output_tokens", 0),
                    )
                )


AGENT = Codex
