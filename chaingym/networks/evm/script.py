"""A scripted agent with shorthands for the tools of an EVM chain."""

import copy
import json
import re
from typing import Any, Self

from chaingym.env.script import Player, ScriptError, ToolScript
from chaingym.env.tools.tool import Reply
from chaingym.networks.evm.abi import parse_signature
from chaingym.networks.evm.abi.scalars import read_bytes
from chaingym.networks.evm.abi.values import read_value

_RESULT = re.compile(r"^[^:\n]*: (.*?)(?:  # .*)?$", re.MULTILINE)
_CREATED = re.compile(r"^Created: (0x\w{40})", re.MULTILINE)


class Script(ToolScript):
    """What a reference solution plays with. Each method is one call of the agent's tools."""

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self.wallet = player.wallet.lower()

    def on(self, network: str) -> Self:
        """Return a script whose calls go to one of an episode's several networks."""
        there = copy.copy(self)
        there.attempt = lambda tool, arguments: self.attempt(tool, {"network": network} | arguments)
        return there

    def send(self, to: str | None, function: str | bytes = b"", *args: object, value: int = 0, **options: str) -> Reply:
        """Send a transaction. `function` is a signature to encode `args` with, or raw calldata. It must succeed."""
        return self.use("send_transaction", **call_arguments(to, function, args, value), **options)

    def deploy(self, init_code: bytes) -> str:
        """Create a contract, and return its address."""
        if not (created := _CREATED.search(self.send(None, init_code))):
            raise ScriptError("No contract was created.")
        return created[1].lower()

    def read(self, to: str, function: str, *args: object) -> Any:
        """Call a function whose signature gives its outputs. Several results come as a tuple."""
        lines = _RESULT.findall(self.use("call_contract", **call_arguments(to, function, args)))
        values = tuple(map(read_value, parse_signature(function).outputs or (), lines))
        return values[0] if len(values) == 1 else values

    def sign(self, domain: dict[str, Any], types: dict[str, dict[str, str]], message: dict[str, Any]) -> bytes:
        """Return an EIP-712 signature. `types` maps each struct to its fields' types, the primary one first."""
        return self.sign_typed_data(typed_data(domain, types, message))

    def sign_typed_data(self, given: dict[str, Any]) -> bytes:
        """Return an EIP-712 signature of typed data in its standard form."""
        return read_bytes(_RESULT.findall(self.use("sign_typed_data", typed_data=json.dumps(given)))[0])


def typed_data(domain: dict[str, Any], types: dict[str, dict[str, str]], message: dict[str, Any]) -> dict[str, Any]:
    """Write the arguments of `Script.sign` as typed data in its standard form."""
    structs = {name: [{"name": n, "type": t} for n, t in fields.items()] for name, fields in types.items()}
    return dict(_as_json({"types": structs, "primaryType": next(iter(types)), "domain": domain, "message": message}))


def call_arguments(to: str | None, function: str | bytes, args: object = (), value: int = 0) -> dict[str, Any]:
    """Return the arguments of a tool call as a model would write them."""
    arguments = {
        "to": to,
        "value": value,
        "data" if isinstance(function, bytes) else "function": function,
        "args": args,
    }
    return {name: _as_json(given) for name, given in arguments.items() if given}


def _as_json(value: object) -> Any:
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, bytes):
        return "0x" + value.hex()
    return value if isinstance(value, bool | str) else str(value)
