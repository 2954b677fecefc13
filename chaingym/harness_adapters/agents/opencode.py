"""opencode, with no tools but the episode's."""

import json
import re
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import json5

from chaingym.errors import InfrastructureError, UsageError
from chaingym.harness_adapters.agents._client import CALL_SECONDS, SERVER, Client, Json, Launch, users_settings, written
from chaingym.results.usage import Tokens, ToolCall
from chaingym.toolchain.process import run, scratch

if TYPE_CHECKING:
    from chaingym.tool_server.http import Ticket

MAX_OVERFLOWS = 3  # in a row. It would compact and try again without end
_PREFIX = f"{SERVER}_"
_FLAGS = f"run --pure --format json --thinking --print-logs --log-level WARN --agent {SERVER} --title {SERVER}"
_OFF = ("AUTOUPDATE", "PROJECT_CONFIG", "CLAUDE_CODE", "EXTERNAL_SKILLS", "LSP_DOWNLOAD")
_DENIAL = re.compile(r"The user (has specified a rule|rejected permission)")  # no reply of ours starts so
_THEIRS = ("OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR", "OPENCODE_CONFIG_CONTENT", "OPENCODE_PERMISSION", "OPENCODE_DB")


class Opencode(Client):
    """The agent `opencode`."""

    harness = "opencode"
    program = "opencode"
    package = "opencode-ai"
    needs = ("model",)

    def check(self) -> str:
        if "/" not in (self.setup.model or ""):
            raise UsageError("opencode takes --model PROVIDER/MODEL. `opencode models` lists them.")
        version = super().check()
        if self.setup.effort and self.setup.effort not in (variants := self._variants()):  # it would be ignored
            raise UsageError(f"opencode's efforts for {self.setup.model} are: {', '.join(variants) or 'none'}.")
        return version

    def _variants(self) -> list[str]:
        model = self.setup.model or ""
        with tempfile.TemporaryDirectory(dir=scratch()) as folder:
            variables = self._configure(Path(folder), {})
            command = [self._path(), "models", model.partition("/")[0], "--verbose", "--pure"]
            # Into a file, because it exits before a pipe has taken a long list.
            run(["/bin/sh", "-c", '"$@" > list', "sh", *command], env=self._env | variables, cwd=folder, timeout=120)
            _, found, rest = f"\n{Path(folder, 'list').read_text()}".partition(f"\n{model}\n")
        if not found:
            raise UsageError(f"opencode has no model {model}. `opencode models` lists them.")
        return list(json.JSONDecoder().raw_decode(rest)[0].get("variants", ()))

    def _configure(self, folder: Path, settings: Json) -> dict[str, str]:
        """Return the variables that give it the user's login and providers, these settings, and nothing else."""
        theirs = self._folder("XDG_DATA_HOME", "~/.local/share") / "opencode/auth.json"
        self._link_login(theirs, folder / "data/opencode/auth.json")
        home = self._folder("XDG_CONFIG_HOME", "~/.config") / "opencode"
        files = [home / name for name in ("config.json", "opencode.json", "opencode.jsonc")]
        providers: Json = {}
        for file in (*files, Path(self._env.get("OPENCODE_CONFIG", ""))):
            providers |= users_settings(file, json5.loads, ["provider"]).get("provider", {})
        for name in _THEIRS:
            self._env.pop(name, None)
        # Or it would download its plugin library for every episode.
        (folder / "config/opencode/node_modules").mkdir(parents=True)
        lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
        written(folder / "config/opencode/package-lock.json", lock)
        variables = {f"XDG_{name.upper()}_HOME": str(folder / name) for name in ("config", "data", "state")}
        variables |= {f"OPENCODE_DISABLE_{name}": "1" for name in _OFF}
        variables["OPENCODE_CONFIG"] = written(folder / "settings.json", settings | {"provider": providers})
        variables["OPENCODE_TEST_HOME"] = str(folder)  # or it would load ~/.opencode
        return variables

    def _launch(self, folder: Path, ticket: "Ticket", briefing: str) -> Launch:
        setup, self._overflows = self.setup, 0
        # A model that repeats itself is not stopped by a denial, which would count as ours.
        permission = {"*": "deny", f"{_PREFIX}*": "allow", "doom_loop": "allow"}
        agent: Json = {"mode": "primary", "permission": permission}
        if setup.system_prompt:
            agent["prompt"] = f"{{file:{written(folder / 'system', setup.system_prompt)}}}"
        server = {"type": "remote", "url": ticket.url, "oauth": False, "timeout": CALL_SECONDS * 1000}
        config = {
            "mcp": {SERVER: server | {"headers": {"Authorization": f"Bearer {ticket.token}"}}},
            "permission": permission,
            "agent": {SERVER: agent},
            "instructions": [written(folder / "briefing.md", briefing)] if briefing else [],
            "share": "disabled",
            "snapshot": False,
        }
        effort = [f"--variant={setup.effort}"] if setup.effort else []
        return [*_FLAGS.split(), f"--model={setup.model}", *effort], self._configure(folder, config)

    def _read(self, event: Json) -> None:
        part = event.get("part", {})
        match event.get("type"):
            case "text" if not part.get("synthetic"):
                self._said(part["text"])
            case "reasoning":
                self._said(reasoning=part["text"])
            case "tool_use":
                self._overflows, state, name = 0, part["state"], part["tool"].removeprefix(_PREFIX)
                text = state.get("output") or state.get("error", "")
                self._said(call=ToolCall(id=part["callID"], name=name, arguments=state.get("input"), result=text))
                if name != part["tool"] and name in self._tools and _DENIAL.match(state.get("error", "")):
                    raise self._denied(name, text)
            case "step_start":
                if not self._attempt.listed:
                    raise InfrastructureError("opencode did not connect to the episode's MCP server.")
                self._finished, self._failing = False, None
            case "step_finish":
                self._finished = part.get("reason") != "tool-calls"
                used, cache = part["tokens"], part["tokens"]["cache"]
                self._count(
                    Tokens(
                        input=used["input"] + cache["read"] + cache["write"],
                        output=used["output"] + used["reasoning"],
                        cache_read=cache["read"],
                        cache_write=cache["write"],
                        reasoning=used["reasoning"],
                    )
                )
                if part.get("cost"):  # 0 is what it says of a model whose price it does not know
                    self._usage["cost_usd"] = self._usage.get("cost_usd", 0) + part["cost"]
            case "error":
                name, data = event["error"].get("name"), event["error"].get("data", {})
                self._failed(f"{name}: {data.get('message', '')}", data.get("statusCode"))
                self._finished |= name == "MessageOutputLengthError"
                self._overflows += name == "ContextOverflowError"
                self._given_up = self._overflows >= MAX_OVERFLOWS

    def _read_log(self, line: str) -> None:
        """Only its log tells that it is waiting to try the API again."""
        if match := re.search(r'message="stream error".* error\.error=(.*)', line):
            self._failing = match[1]


AGENT = Opencode
