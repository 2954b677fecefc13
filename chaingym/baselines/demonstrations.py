"""Rows for a trainer, and reference solutions as chat trajectories that a model could have written."""

import itertools
import json
import logging
import re
from collections.abc import Iterator
from typing import Any

from chaingym.env.chat import Message, chat_tools, opening_messages
from chaingym.env.episode import Episode
from chaingym.env.options import Options
from chaingym.env.sampling import Mix
from chaingym.env.script import ScriptError, ToolScript
from chaingym.env.tools.tool import Reply
from chaingym.env.toolset import tool_schemas
from chaingym.errors import Unsupported, UsageError
from chaingym.networks.evm.abi import checksum
from chaingym.networks.evm.abi.scalars import whole_tokens
from chaingym.networks.evm.network import evm

ROW_VERSION = 2  # In version 1, `prompt` was one user message that also had the rules.
PATIENCE = 200  # draws in a row that give no row, before the mix is given up on

_ADDRESS = re.compile(r"0x([0-9a-f]{40})(?![0-9a-f])")
_log = logging.getLogger(__name__)


def rows(mix: Mix, options: Options, seed: int = 0, *, solutions: bool = False) -> Iterator[dict[str, Any]]:
    """Draw rows without end.

    An instance that cannot be played, as on a fork that lacks its contract, is logged and left out. With `solutions`,
    one that `demonstrate` cannot play is passed over too.
    """
    misses = 0
    for index in itertools.count(seed << 32):
        reason = "No reference solution in this mix can be played with these tools and this step budget."
        try:
            with Episode(*mix.draw(index), options=options) as episode:
                row = _row(episode, solutions)
        except Unsupported as error:
            _log.warning("Left out: %s", error)
            row = None
            reason = f"None of {PATIENCE} drawn instances could be played. The last: {error}"
        if row is not None:
            misses = 0
            yield row
            continue
        misses += 1
        if misses >= PATIENCE:
            raise UsageError(reason)


def _row(episode: Episode, with_solution: bool) -> dict[str, Any] | None:
    """Return the episode's row, or None if it should have a solution and there is none to show."""
    row = {
        "version": ROW_VERSION,
        "task": episode.task.id,
        "seed": episode.seed,
        "prompt": opening_messages(episode.request, episode.rules),
        "tools": chat_tools(tool_schemas(episode.tools)),
    }
    if not with_solution:
        return row
    messages = demonstrate(episode)
    if messages is None:
        return None
    return row | {"messages": messages}


def demonstrate(episode: Episode) -> list[Message] | None:
    """The reference's conversation, or None if it needs a tool that is off, or knows what it could not look up."""
    player = _Learner(episode)
    try:
        player.read_the_workspace()
        episode.instance.solve(ToolScript(player))
    except ScriptError:
        return None
    if not episode.done:
        player.call("submit", {})
    # TRL and the agent CLIs play on after `submit`, until a turn has no call.
    return [*player.messages, {"role": "assistant", "content": ""}] if episode.grade().outcome == "pass" else None


def _as_shown(arguments: dict[str, Any]) -> dict[str, Any]:
    """Addresses and ETH as goals and lookups spell them, so that a model learns to copy them and not to convert."""
    shown: dict[str, Any] = json.loads(_ADDRESS.sub(lambda match: checksum(match[0]), json.dumps(arguments)))
    if str(shown.get("value")).isdecimal():
        shown["value"] = f"{whole_tokens(int(shown['value']), 18)} ether"
    return shown


class _Learner:
    """Plays for a script, but first looks up each address that the conversation has not yet shown."""

    def __init__(self, episode: Episode) -> None:
        self.episode = episode
        self.wallet = episode.wallet
        self.messages = opening_messages(episode.request, episode.rules)
        self._seen = episode.prompt.lower()

    def read_the_workspace(self) -> None:
        if self.episode.instance.deliverables:
            self._ask("list_files", {})
            for path in sorted(self.episode.workspace.layout.files):
                if not path.endswith((".toml", ".lock", "remappings.txt")):
                    self._ask("read_file", {"path": path})

    def call(self, name: str, arguments: object = None) -> Reply:
        if name == "get_task":  # the conversation starts with it
            return Reply(self.episode.prompt)
        if self.episode.task.track == "execute":
            self._look_up(json.dumps(arguments).lower())
            if name in ("send_transaction", "call_contract") and isinstance(arguments, dict):
                arguments = _as_shown(arguments)
        return self._ask(name, arguments)

    def _look_up(self, text: str) -> None:
        for address, contract in evm(self.episode).contracts.items():
            if address[2:] in text and address[2:] not in self._seen:
                self._ask("lookup", {"query": contract.name})
        others = [digits for digits in _ADDRESS.findall(text) if int(digits, 16) > 0xFF]
        for query in ("wallet", "history", None):
            if all(digits in self._seen for digits in others):
                return
            if query is None:
                raise ScriptError("The reference uses an address that it was never shown.")
            self._ask("lookup", {"query": query})

    def _ask(self, name: str, arguments: object) -> Reply:
        if name not in self.episode.tools:
            raise ScriptError(f"The tool {name} is off.")
        reply, id = self.episode.call(name, arguments), f"call_{len(self.episode.steps)}"
        call = {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments or {})}}
        self.messages.append({"role": "assistant", "content": "", "tool_calls": [call]})
        self.messages.append({"role": "tool", "tool_call_id": id, "content": str(reply)})
        self._seen += reply.lower()
        return reply
