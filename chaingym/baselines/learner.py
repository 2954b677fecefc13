"""Plays a reference solution as a model could have: it writes no address or long hex that it has not been shown."""

import json
import re
from pathlib import Path
from random import Random
from typing import Any

from chaingym.baselines.casting import Caster, hex_values
from chaingym.baselines.mistakes import Mistake, choose_mistake
from chaingym.env.chat import opening_messages
from chaingym.env.episode import Episode, Reference
from chaingym.env.script import ScriptError
from chaingym.env.tools.tool import Reply
from chaingym.networks.evm.abi import Signature, checksum
from chaingym.networks.evm.abi.recipes import Recipe, recording
from chaingym.networks.evm.abi.scalars import whole_tokens
from chaingym.networks.evm.network import EvmNetwork
from chaingym.networks.evm.script import call_arguments

_ADDRESS = re.compile(r"0x([0-9a-f]{40})(?![0-9a-f])")
_BASE58 = re.compile(r"\b[1-9A-HJ-NP-Za-km-z]{32,44}\b")
_DEPLOYED = re.compile(r"^Deployed to: (0x\w{40})", re.MULTILINE)
_CONTRACT_CALLS = ("send_transaction", "call_contract")


class Learner:
    """Makes a script's calls, and keeps them in `messages`.

    Before a call it looks up each address in it, and works out the rest of its hex in the shell. `with_mistake` adds
    one call that fails, whose message has the `weight` 0, so that a trainer can leave it out of the loss.
    """

    def __init__(self, episode: Episode, with_mistake: bool = False) -> None:
        self.episode = episode
        self.wallet = episode.wallet
        self.messages = opening_messages(episode.request, episode.rules)
        self._shown = episode.prompt.lower()
        self._is_code = bool(episode.instance.deliverables)
        self._recipes: dict[bytes, Recipe] = {}
        self._mistake: Mistake | None = None
        self._calls = 0  # that the script has made
        if not self._is_code:
            with recording() as self._recipes:
                rehearsed = Reference.of(episode).play().steps
            if with_mistake:
                self._mistake = choose_mistake(rehearsed, episode.tools, Random(episode.seed))

    def read_the_workspace(self) -> None:
        """In a code task, read the files that a model would read before it writes."""
        if self._is_code:
            self._ask("list_files", {})
            for path in sorted(self.episode.workspace.layout.files):
                if not path.endswith((".toml", ".lock", "remappings.txt")):
                    self._ask("read_file", {"path": path})

    def call(self, name: str, arguments: Any = None) -> Reply:
        """Make one of the script's calls, after whatever leads up to it. Raises `ScriptError`."""
        if self._mistake and self._mistake.before == self._calls:
            self._slip(self._mistake)
        self._calls += 1
        if name == "get_task":  # The conversation starts with it.
            return Reply(self.episode.prompt)
        if self._is_code:
            return self._ask(name, arguments)
        recipe = self._recipe_of_data(name, arguments)
        if recipe and recipe.kind == "create":
            return self._create(*recipe.inputs)
        return self._ask(name, self._prepared(name, arguments))

    def _slip(self, mistake: Mistake) -> None:
        """Make the mistake, unless it would work."""
        with self.episode.branch() as trial:
            if trial.call(mistake.tool, mistake.arguments).ok:
                return
        self._prepared(mistake.tool, mistake.meant)
        self._ask(mistake.tool, self._prepared(mistake.tool, mistake.arguments))
        self.messages[-2]["weight"] = 0

    def _recipe_of_data(self, name: str, arguments: Any) -> Recipe | None:
        if name not in _CONTRACT_CALLS or "data" not in arguments:
            return None
        return self._recipes.get(bytes.fromhex(arguments["data"].removeprefix("0x")))

    def _prepared(self, name: str, arguments: Any) -> Any:
        """Find out all that these arguments hold, and return them as a model should write them."""
        recipe = self._recipe_of_data(name, arguments)
        if recipe and recipe.kind == "calldata":
            signature, args = recipe.inputs
            arguments = {key: value for key, value in arguments.items() if key != "data"}
            arguments |= call_arguments(None, signature.canonical, args)
        text = json.dumps(arguments).lower()
        self._look_up(text)
        self._look_up_base58(json.dumps(arguments))
        self._work_out(text)
        return _as_shown(arguments) if name in _CONTRACT_CALLS else arguments

    def _look_up(self, text: str) -> None:
        """Look up the contracts that the text mentions, and then wherever its other addresses may be listed."""
        for number, (name, network) in enumerate(self.episode.networks.items()):
            if not isinstance(network, EvmNetwork):
                continue
            where = {"network": name} if number else {}
            for address, contract in network.contracts.items():
                if address[2:] in text and address[2:] not in self._shown:
                    self._ask("lookup", {"query": contract.name, **where})
        others = [digits for digits in _ADDRESS.findall(text) if int(digits, 16) > 0xFF]
        for query in ("wallet", "history", None):
            if all(digits in self._shown for digits in others):
                return
            if query is None:
                raise ScriptError("The reference uses an address that it was never shown.")
            self._ask("lookup", {"query": query})

    def _look_up_base58(self, text: str) -> None:
        """On Solana, look up the listed tokens and then the wallet's accounts, until each address has been seen."""
        if self.episode.task.network != "solana":
            return
        for query in ("world", "wallet", None):
            if all(address.lower() in self._shown for address in _BASE58.findall(text)):
                return
            if query is None:
                raise ScriptError("The reference uses an address that it was never shown.")
            self._ask("lookup", {"query": query})

    def _work_out(self, text: str) -> None:
        """Compute, in one shell command, each hex value in the text that a model could not write unaided."""
        caster = Caster(self._recipes, self._shown)
        values = [value for value in hex_values(text) if not caster.is_known(value)]
        if not values:
            return
        command = "\n".join(map(caster.command, values))
        self._look_up(command.lower())
        reply = self._ask("shell", {"command": command})
        if not set(values) <= set(hex_values(reply)):
            raise ScriptError(f"The shell did not give the reference's bytes: {reply}")

    def _create(self, source: Path, contract: str, constructor: Signature, args: Any) -> Reply:
        """Write a contract's source and deploy it with `forge`, in place of sending its compiled code."""
        self._look_up(json.dumps(call_arguments(None, "", args)).lower())
        path = f"src/{contract}.sol"
        self._ask("write_file", {"path": path, "content": source.read_text(encoding="utf-8")})
        command = Caster(self._recipes, self._shown).creation(path, contract, constructor, args)
        reply = self._ask("shell", {"command": command})
        deployed = _DEPLOYED.search(reply)
        if deployed is None:
            raise ScriptError(f"{contract} was not deployed: {reply}")
        return Reply(f"Created: {deployed[1]}")  # as `send_transaction` says it, for the script to read

    def _ask(self, name: str, arguments: object) -> Reply:
        if name not in self.episode.tools:
            raise ScriptError(f"The tool {name} is off.")
        reply = self.episode.call(name, arguments)
        id = f"call_{len(self.episode.steps)}"
        call = {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments or {})}}
        self.messages.append({"role": "assistant", "content": "", "tool_calls": [call]})
        self.messages.append({"role": "tool", "tool_call_id": id, "content": str(reply)})
        self._shown += f"\n{reply.lower()}"
        return reply


def _as_shown(arguments: dict[str, Any]) -> dict[str, Any]:
    """Spell addresses and ETH as requests and lookups do, so that a model learns to copy them and not to convert."""
    shown: dict[str, Any] = json.loads(_ADDRESS.sub(lambda match: checksum(match[0]), json.dumps(arguments)))
    if str(shown.get("value")).isdecimal():
        shown["value"] = f"{whole_tokens(int(shown['value']), 18)} ether"
    return shown
