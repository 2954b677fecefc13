"""What the agent CLIs share: each runs headless in a folder of its own, and reports in lines of JSON."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from chaingym.baselines.faults import is_models_doing
from chaingym.env.chat import closing_call
from chaingym.errors import InfrastructureError, UsageError
from chaingym.harness_adapters.agent import Agent, Setting, Setup, Turn
from chaingym.harness_adapters.agents._briefing import environment, give_skill, paragraphs
from chaingym.harness_adapters.agents._program import lines, started
from chaingym.results.redaction import MARK
from chaingym.results.usage import Message, Tokens, ToolCall, Usage
from chaingym.toolchain.process import run, scratch

if TYPE_CHECKING:
    from chaingym.tool_server.http import Ticket

SERVER = "chaingym"
CALL_SECONDS = 3600  # a shell command may take 600, and a grader longer
MARGIN_SECONDS = 1.0  # an API that is still failing this close to the deadline has taken the model's time

_HOW_TO_PLAY = f"Use the tools of the MCP server {SERVER}. Nobody will answer a question."
# A server may quote the key of a login, which only the client knows.
_KEY_LIKE = re.compile(r"(?=[\w-]*\d)(?=[\w-]*[A-Za-z0-9]{12})[\w-]{20,}")

Json = dict[str, Any]
Launch = tuple[list[str], dict[str, str]]  # the arguments, and the variables to add


class Client(Agent):
    """An agent CLI that plays over MCP. A subclass says how to launch it, and how to read its events."""

    takes: ClassVar[tuple[Setting, ...]] = ("model", "effort", "skill", "system_prompt")
    program: ClassVar[str]
    package: ClassVar[str]  # on npm

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._env = environment()
        self._logins: dict[Path, Path] = {}

    def check(self) -> str:
        if self.setup.system_prompt is not None and not self.setup.system_prompt.strip():
            raise UsageError(f"{self.program} cannot run with an empty --system-prompt.")
        with tempfile.TemporaryDirectory(dir=scratch()) as home:
            empty = {"PATH": os.environ.get("PATH", ""), "HOME": home}
            output = run([self._path(), "--version"], env=empty, cwd=home, timeout=120).decode(errors="replace")
        version = re.search(r"\d+\.\d+\S*", output)
        return version[0] if version else output.strip()

    @abstractmethod
    def _launch(self, folder: Path, ticket: "Ticket", briefing: str) -> Launch:
        """Write its configuration into `folder`, with `briefing` added to its system prompt.

        No secret may be an argument, since anyone can read those.
        """

    @abstractmethod
    def _read(self, event: Json) -> None:
        """Take in one event. Raise `InfrastructureError` as soon as it shows that the client cannot play."""

    def _read_log(self, line: str) -> None:
        """Take in a line that is no event."""

    def play(self, turn: Turn) -> None:
        episode = turn.attempt.episode
        self._attempt = turn.attempt
        self._tools = set(episode.listed)
        self._env = environment(episode)
        self._transcript: list[Message] = []
        self._usage: Json = {}  # further fields of `Usage`
        self._reply = ""
        self._finished = False  # whether the model came to an end of its own
        self._given_up = False  # whether there is no use in waiting for more
        self._failing: str | None = None  # the API's error, until the model is heard from again
        with tempfile.TemporaryDirectory(dir=scratch(), ignore_cleanup_errors=True) as name:
            folder = Path(name)
            (work := folder / "work").mkdir()
            try:
                briefing = paragraphs(episode.rules, give_skill(self.setup.skill, episode))
                arguments, variables = self._launch(folder, turn.serve(), briefing)
                prompt = paragraphs(episode.request, _HOW_TO_PLAY)
                if briefing:
                    self._transcript.append(Message(source="system", text=briefing))
                self._transcript.append(Message(source="user", text=prompt))
                env = self._env | variables | {"PWD": str(work)}
                with started([self._path(), *arguments], prompt, env=env, cwd=work) as process:
                    self._follow(process, turn)
            finally:
                self._return_logins()
                turn.usage = Usage(transcript=tuple(self._transcript), **self._usage)
        if not turn.over and self._reply.strip():
            turn.attempt.call(**closing_call(self._reply))

    def _follow(self, process: "subprocess.Popen[bytes]", turn: Turn) -> None:
        log = ""

        def hopeless() -> bool:
            if self._failing and turn.seconds_left < MARGIN_SECONDS and turn.attempt.record is None:
                self._finished, self._given_up = False, True
            return self._given_up

        for is_output, line in lines(process, turn, hopeless):
            if is_output and line.startswith("{") and line.rstrip().endswith("}"):
                with suppress(json.JSONDecodeError, RecursionError):
                    self._read(json.loads(line))
            elif line.strip():
                log = f"{log}{line}\n"[-1000:]
                self._read_log(line)
        if not (self._finished or turn.over):
            cause = self._failing or re.sub(r"\x1b\[[\d;]*m", "", log).strip() or "it gave no reason"
            raise InfrastructureError(f"{self.program} stopped: {_KEY_LIKE.sub(MARK, cause)[:1000]}")

    # For reading events

    def _said(self, text: str = "", reasoning: str | None = None, call: ToolCall | None = None) -> None:
        self._failing = None
        self._reply = text or ("" if call else self._reply)
        self._transcript.append(Message(source="agent", text=text, reasoning=reasoning, calls=(call,) if call else ()))

    def _count(self, tokens: Tokens) -> None:
        self._usage["tokens"] = self._usage.get("tokens", Tokens()) + tokens

    def _failed(self, error: str, status: int | None) -> None:
        """Note an error that ends the conversation, unless more is heard."""
        spoke = any(message.source == "agent" for message in self._transcript)
        self._finished = is_models_doing(error, status, spoke)
        self._failing = None if self._finished else error

    def _denied(self, tool: str, why: object) -> InfrastructureError:
        return InfrastructureError(f"{self.program} denied the episode's own tool {tool}: {why}")

    # For launching

    def _path(self) -> str:
        if path := shutil.which(self.program):
            return str(Path(path).absolute())
        raise UsageError(
            f"`{self.program}` is not on PATH. Install it with `npm install -g {self.package}`, and log in."
        )

    def _folder(self, variable: str, default: str) -> Path:
        return Path(os.environ.get(variable) or default).expanduser().absolute()

    def _link_login(self, theirs: Path, ours: Path) -> None:
        """Link to the user's login. It is no copy, since a refreshed token must replace the user's old one."""
        ours.parent.mkdir(parents=True, exist_ok=True)
        if theirs.is_file():
            ours.symlink_to(theirs)
            self._logins[ours] = theirs

    def _return_logins(self) -> None:
        for ours, theirs in self._logins.items():
            if ours.is_file() and not ours.is_symlink():  # the client put a new file in the link's place
                theirs.write_bytes(ours.read_bytes())


def users_settings(path: Path, parse: Callable[[str], Any], names: Sequence[str]) -> Json:
    """Read the user's settings of these `names` only. Hooks, servers and instructions would change the score."""
    try:
        text = path.read_text("utf-8-sig") if path.is_file() else ""
        settings = parse(text) if text.strip() else {}
        return {name: settings[name] for name in names if settings.get(name) is not None}
    except (OSError, ValueError, AttributeError) as error:
        raise UsageError(f"Could not read {path}: {error}") from None


def written(path: Path, content: str | Mapping[str, Any]) -> str:
    """Write text or JSON to a file, and return its path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return str(path)
