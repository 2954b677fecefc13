"""Plays a reference solution as a model could have: it writes no address or long hex that it has not been shown."""

import json
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from chaingym.baselines.casting import Caster, hex_values
from chaingym.baselines.exploring import Exploring
from chaingym.baselines.mistakes import Mistake, choose_mistake
from chaingym.env.chat import opening_messages
from chaingym.env.episode import Episode, Reference
from chaingym.env.script import ScriptError
from chaingym.env.tools.tool import Reply, Step
from chaingym.networks.evm.abi import Signature, checksum, parse_signature
from chaingym.networks.evm.abi.recipes import Recipe, recording
from chaingym.networks.evm.abi.scalars import MAX_UINT256, whole_tokens
from chaingym.networks.evm.network import EvmNetwork
from chaingym.networks.evm.script import call_arguments
from chaingym.networks.evm.tools.functions import ERC20, is_shown
from chaingym.networks.evm.tools.lookup import MAX_QUERIES, MAX_QUERY_CHARS
from chaingym.networks.evm.tools.transactions import MAX_MORE_CALLS

_ADDRESS = re.compile(r"0x([0-9a-f]{40})(?![0-9a-f])")
_BASE58 = re.compile(r"\b[1-9A-HJ-NP-Za-km-z]{32,44}\b")
_DEPLOYED = re.compile(r"^Deployed to: (0x\w{40})", re.MULTILINE)
_NUMBERED = re.compile(r"^\[[0-9]+\] ", re.MULTILINE)
_CONTRACT_CALLS = ("send_transaction", "call_contract")


class Learner:
    """Makes a script's calls, and keeps them in `messages`.

    Before a call it looks up each address and function in it, and works out the rest of its hex in the shell.
    `with_mistake` adds one call that fails, whose message has the `weight` 0, so that a trainer can leave it out of the
    loss.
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
        self._rehearsed: Sequence[Step] = ()  # the script's calls in a run of its own
        self._read_ahead: list[tuple[Any, Reply]] = []  # its next reads, with the replies that `more` has given
        self._exploring: dict[str, Exploring] = {}
        if not self._is_code:
            with recording() as self._recipes:
                self._rehearsed = Reference.of(episode).play().steps
            for name, network in episode.networks.items():
                if isinstance(network, EvmNetwork):
                    self._exploring[name] = Exploring(network.contracts.values(), episode.request, self._rehearsed)
            if with_mistake:
                self._mistake = choose_mistake(self._rehearsed, episode.tools, Random(episode.seed))

    def read_the_workspace(self) -> None:
        """In a code task, read the files that a model would read before it writes."""
        if self._is_code:
            self._ask("list_files", {})
            for path in self.episode.instance.reading():
                self._ask("read_file", {"path": path})

    def call(self, name: str, arguments: Any = None) -> Reply:
        """Make one of the script's calls, after whatever leads up to it. Raises `ScriptError`."""
        if self._mistake and self._mistake.before == self._calls:
            self._slip(self._mistake)
        self._calls += 1
        ahead, self._read_ahead = self._read_ahead, []
        if name == "call_contract" and ahead and ahead[0][0] == arguments:
            self._read_ahead = ahead[1:]
            return ahead[0][1]
        if name == "get_task":  # The conversation starts with it.
            return Reply(self.episode.prompt)
        if self._is_code:
            return self._ask(name, arguments)
        recipe = self._recipe_of_data(name, arguments)
        if recipe and recipe.kind == "create":
            return self._create(*recipe.inputs)
        if name == "call_contract":
            return self._read(self._prepared(name, arguments))
        return self._ask(name, self._prepared(name, arguments))

    def _read(self, arguments: dict[str, Any]) -> Reply:
        """Make a read, and in the same call those after it that owe nothing to its result."""
        later = []
        if self._calls <= len(self._rehearsed) and self._rehearsed[self._calls - 1].reply.ok:
            for step in self._rehearsed[self._calls :][:MAX_MORE_CALLS]:
                if not self._could_be_asked_now(step, arguments.get("network")):
                    break
                later.append(step.arguments)
        if not later:
            return self._ask("call_contract", arguments)
        more = []
        for read in (self._briefly(_as_shown(each)) for each in later):
            to = [] if read["to"] == arguments["to"] else [read["to"]]
            more.append(shlex.join([*to, read["function"], *read.get("args", ())]))
        reply = self._ask("call_contract", arguments | {"more": more})
        if not reply.ok:
            raise ScriptError(f"A read that worked in the rehearsal failed: {reply}")
        first, *others = (Reply(part.removesuffix("\n")) for part in _NUMBERED.split(reply)[1:])
        self._read_ahead = list(zip(later, others, strict=True))
        return first

    def _could_be_asked_now(self, step: Step, network: str | None) -> bool:
        """Tell whether a step is a read that takes only addresses, and needs nothing that has not been shown."""
        if step.name != "call_contract" or not step.reply.ok or step.arguments.get("network") != network:
            return False
        if "function" not in step.arguments or "value" in step.arguments:
            return False
        values = [str(value).lower() for value in (step.arguments["to"], *step.arguments.get("args", ()))]
        if not all(_ADDRESS.fullmatch(value) and value in self._shown for value in values):
            return False
        text = json.dumps(step.arguments).lower()
        return not any(exploring.for_functions(text, self._shown) for exploring in self._exploring.values())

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
        return self._briefly(_as_shown(arguments)) if name in _CONTRACT_CALLS else arguments

    def _briefly(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """Write a function by its name alone where the explorer has made that enough, and long numbers in short."""
        if "(" not in arguments.get("function", ""):
            return arguments
        written = parse_signature(arguments["function"])
        brief = dict(arguments)
        if "args" in arguments and "string" not in written.canonical:
            brief["args"] = _with_short_numbers(arguments["args"])
        network = self.episode.networks[arguments.get("network") or next(iter(self.episode.networks))]
        contract = network.contracts.get(arguments["to"].lower()) if isinstance(network, EvmNetwork) else None
        listed = contract.functions.get(written.selector) if contract else None
        if not contract or not listed or sum(each.name == listed.name for each in contract.functions.values()) > 1:
            return brief
        is_known = (contract.token and listed.name in ERC20) or is_shown(listed, self._shown)
        outputs = [[param.type for param in each.outputs or ()] for each in (written, listed)]
        if is_known and (written.outputs is None or outputs[0] == outputs[1]):
            brief["function"] = listed.name
        return brief

    def _look_up(self, text: str) -> None:
        """Look up the contracts that the text mentions, and then wherever its other addresses may be listed."""
        for number, (name, exploring) in enumerate(self._exploring.items()):
            where = {"network": name} if number else {}
            self._query(exploring.for_addresses(text, self._shown), where)
            self._query(exploring.for_functions(text, self._shown), where)
        others = [digits for digits in _ADDRESS.findall(text) if int(digits, 16) > 0xFF]
        for query in ("wallet", "history", None):
            if all(digits in self._shown for digits in others):
                return
            if query is None:
                raise ScriptError("The reference uses an address that it was never shown.")
            self._ask("lookup", {"query": query})

    def _query(self, queries: list[str], where: dict[str, str]) -> None:
        """Put these queries to the explorer, in one call if it takes them all."""
        joined = "; ".join(queries)
        fits = 0 < len(queries) <= MAX_QUERIES and len(joined) <= MAX_QUERY_CHARS
        for query in [joined] if fits else queries:
            self._ask("lookup", {"query": query, **where})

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


def _with_short_numbers(value: Any) -> Any:
    """Write 6100000000000000000 as 6.1e18, which copies a request's 6.1, and the largest uint256 by its name."""
    if isinstance(value, list):
        return list(map(_with_short_numbers, value))
    if value == str(MAX_UINT256):
        return "type(uint256).max"
    if isinstance(value, str) and re.fullmatch(r"[1-9][0-9]{3,}0{12}", value):
        return f"{whole_tokens(int(value), 18)}e18"
    return value
