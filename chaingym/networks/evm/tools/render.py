"""Receipts, events and results as short text for a model."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from chaingym.env.tools.tool import Failure
from chaingym.networks.evm.abi import Signature, Undecodable, checksum, parse_signature
from chaingym.networks.evm.abi.scalars import MAX_UINT256
from chaingym.networks.evm.abi.types import Param
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.journal import Log, Receipt, Transaction
from chaingym.networks.evm.network import EvmNetwork
from chaingym.networks.evm.world import Contract, Token

_ERROR = parse_signature("Error(string)")
_PANIC = parse_signature("Panic(uint256)")
_PANICS = {
    0x01: "an assertion failed",
    0x11: "arithmetic overflow or underflow",
    0x12: "division by zero",
    0x21: "invalid enum value",
    0x31: "pop from an empty array",
    0x32: "array index out of bounds",
    0x41: "too much memory allocated",
}
# A token's events and functions whose only number is an amount of that token.
_AMOUNT_EVENTS = {"Transfer", "Approval", "Deposit", "Withdrawal"}
_AMOUNT_FUNCTIONS = {"balanceOf", "allowance", "totalSupply"}


def describe_block(chain: Chain) -> str:
    """Return the sentence that gives the last block's number, time and base fee."""
    return f"Block {chain.number}, timestamp {chain.timestamp}, base fee {chain.settings.base_fee_in_gwei}."


def amount(token: Token, raw: int) -> str:
    """Write an amount in a token's smallest unit, and then in whole tokens."""
    return f"{raw} ({'unlimited' if raw == MAX_UINT256 else token.show(raw)})"


def spell(param: Param, value: Any) -> str:
    """Write a value in the spelling that `args` takes."""
    if isinstance(value, bytes):
        return "0x" + value.hex()
    if param.kind == "address":
        return checksum(value)
    if param.kind == "tuple":
        return f"({', '.join(map(spell, param.items, value))})"
    if param.kind == "array":
        return f"[{', '.join(spell(param.items[0], item) for item in value)}]"
    if param.kind in ("uint", "int"):
        return str(value)
    # Text from a contract is quoted and kept on one line, so that it cannot pass for a line of ours.
    return json.dumps(value, ensure_ascii=not str(value).isprintable())


class Renderer:
    """Writes one reply. It remembers the contracts that it names, so that the reply can give their addresses."""

    def __init__(self, network: EvmNetwork) -> None:
        self.wallet = network.key.address
        self.contracts = network.contracts
        self.world = network.chain.world

    @cached_property
    def named(self) -> dict[str, str]:
        """The address of each contract that has been named so far."""
        return {}

    def name(self, address: str) -> str:
        """Return "wallet", a listed contract's name, or else the address itself."""
        if address == self.wallet:
            return "wallet"
        if address not in self.contracts:
            return checksum(address)
        name = self.contracts[address].name
        self.named[name] = checksum(address)
        return name

    def label(self, address: str) -> str:
        """Return the address, followed by its name if it has one."""
        if address in self.contracts:
            return f"{checksum(address)} ({self.contracts[address].name})"
        return checksum(address)

    def with_addresses(self, text: str) -> str:
        """Add a line with the address of each contract that `text` gives only by name."""
        missing = [f"{name} {address}" for name, address in self.named.items() if name in text and address not in text]
        if not missing:
            return text
        return f"{text}\nAddresses: {', '.join(missing)}"

    def function(self, tx: Transaction) -> Signature | None:
        """Return the function that a transaction calls, if its contract is listed."""
        contract = self.contracts.get(tx.to or "")
        return contract.functions.get(tx.data[:4]) if contract else None

    def call(self, tx: Transaction) -> str:
        """Write what a transaction asked of a listed contract. One that failed has nothing else to tell."""
        function = self.function(tx)
        try:
            return f"Call: {self._fields(function, function.decode_input(tx.data))}" if function else ""
        except Undecodable:
            return ""

    def status(self, receipt: Receipt) -> str:
        """Say whether a transaction succeeded, and if not, why."""
        return "Success." if receipt.error is None else f"FAILED: {self.reason(receipt.error, receipt.output)}"

    def change(self, address: str, change: int) -> str:
        """Write a change of a token's balance, in its smallest unit and then in whole tokens."""
        name, contract = self.name(address), self.contracts.get(address)
        if contract and contract.token:
            return f"{change:+} ({contract.token.show(change)})"
        return f"{change:+} (of the token {name})"

    def declared(self, log: Log) -> Signature | None:
        """Return a log's event, if any listed contract declares it."""
        contract, key = self.contracts.get(log.address), (log.topics[0] if log.topics else "", len(log.topics))
        return (contract and contract.events.get(key)) or self.world.events.get(key)

    def event(self, log: Log) -> str:
        """Write a log as an event if any listed contract declares it, and otherwise in hex."""
        contract, event = self.contracts.get(log.address), self.declared(log)
        try:
            if event:
                token = contract.token if contract and event.name in _AMOUNT_EVENTS else None
                return f"{self.name(log.address)}.{self._fields(event, event.decode_log(log.topics, log.data), token)}"
        except Undecodable:
            pass
        return f"{self.name(log.address)} log: topics [{', '.join(log.topics)}], data {log.data}"

    def _fields(
        self, signature: Signature, values: Sequence[Any], token: Token | None = None, *, in_full: bool = False
    ) -> str:
        """Write a call or an event. With `in_full`, a contract's address is written beside its name."""
        fields = []
        for param, value in zip(signature.inputs, values, strict=True):
            if param.kind == "address":
                text = self.label(value) if in_full else self.name(value)
            else:
                text = amount(token, value) if token and param.kind == "uint" else spell(param, value)
            fields.append(f"{param.name}={text}" if param.name else text)
        return f"{signature.name}({', '.join(fields)})"

    def reason(self, error: str, output: bytes) -> str:
        """Say why a call failed, from the EVM's word for it and the revert data."""
        if not output:
            return "reverted with no reason (check the signature and balances)" if "revert" in error else error
        selector = output[:4]
        custom = next((c.errors[selector] for c in self.contracts.values() if selector in c.errors), None)
        try:
            if selector == _ERROR.selector:
                return f"reverted with {spell(_ERROR.inputs[0], _ERROR.decode_input(output)[0])}"
            if selector == _PANIC.selector:
                (code,) = _PANIC.decode_input(output)
                return f"reverted with Panic({code:#x}): {_PANICS.get(code, 'unknown code')}"
            if custom:
                return f"reverted with {self._fields(custom, custom.decode_input(output), in_full=True)}"
        except Undecodable:
            pass
        return f"reverted with data 0x{output.hex()}"

    def results(self, contract: Contract | None, function: Signature | None, output: bytes) -> str:
        """Write a line for each result: its name, the value as `args` would take it, and a comment."""
        if function is None or not function.outputs:
            return f"Returned: 0x{output.hex()}" if output else "The call succeeded and returned nothing."
        try:
            values = function.decode_output(output)
        except Undecodable:
            types = ",".join(param.type for param in function.outputs)
            return Failure(f"The call succeeded, but what it returned is not ({types}): 0x{output.hex()}")
        token = contract.token if contract and function.name in _AMOUNT_FUNCTIONS else None
        lines = []
        for param, value in zip(function.outputs, values, strict=True):
            line = f"{param.name or param.type}: {spell(param, value)}"
            if token and param.kind == "uint" and value:
                line += f"  # {'unlimited' if value == MAX_UINT256 else token.show(value)}"
            elif param.kind == "address" and (value == self.wallet or value in self.contracts):
                line += f"  # {self.name(value)}"
            lines.append(line)
        return "\n".join(lines)
