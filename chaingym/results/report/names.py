"""Spells calls, events and revert reasons for a reader, with no episode behind them."""

import textwrap
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from chaingym.networks.evm.abi import Signature, Undecodable
from chaingym.networks.evm.abi.types import Param
from chaingym.networks.evm.journal import Log, Transaction
from chaingym.networks.evm.tools.render import Renderer, amount, spell
from chaingym.networks.evm.world import Contract, Token

_LINE_CHARS = 100  # A longer call or struct gets a line for each field.
_AMOUNTS = {"transfer", "transferFrom", "approve", "Transfer", "Approval", "Deposit", "Withdrawal"}


class Names(Renderer):
    """Spells with the names and ABIs of `contracts`. Those in `unplaced` give only ABIs, as their addresses are unsure.

    What an unlisted contract was asked or has emitted is read by its selector alone.
    """

    def __init__(self, wallet: str, contracts: Iterable[Contract] = (), unplaced: Iterable[Contract] = ()) -> None:
        self.wallet = wallet.lower()
        self.contracts = {contract.address: contract for contract in contracts}
        self._known = [*unplaced, *self.contracts.values()]

    def token(self, address: str | None) -> Token | None:
        contract = self.contracts.get(address or "")
        return contract.token if contract else None

    def calls(self, tx: Transaction) -> list[str]:
        """Spell the call, and then those that a `multicall` makes. The list is empty if it cannot be decoded."""
        selector = tx.data[:4]
        for contract in self._candidates(tx.to):
            if function := contract.functions.get(selector):
                with suppress(Undecodable):
                    return self._call(tx, function, function.decode_input(tx.data))
        return []

    def event(self, log: Log) -> str:
        key = (log.topics[0] if log.topics else "", len(log.topics))
        for contract in self._candidates(log.address):
            if event := contract.events.get(key):
                with suppress(Undecodable):
                    values = event.decode_log(log.topics, log.data)
                    return f"{self.name(log.address)}.{self._named(event, values, self.token(log.address))}"
        return f"{self.name(log.address)} log: topics [{', '.join(log.topics)}], data {log.data}"

    def _candidates(self, address: str | None) -> list[Contract]:
        if address is None:
            return []
        if address in self.contracts:
            return [self.contracts[address], *self._known]
        return self._known

    def _call(self, tx: Transaction, function: Signature, values: Sequence[Any]) -> list[str]:
        if function.name != "multicall" or [param.type for param in function.inputs[-1:]] != ["bytes[]"]:
            return [self._named(function, values, self.token(tx.to))]
        *others, inner = values
        lines = [self._named(replace(function, inputs=function.inputs[:-1]), others)]
        for data in inner:
            is_nested = data[:4] == function.selector  # which stays hex, since a sender can nest without end
            spelt = [] if is_nested else self.calls(tx._replace(data=data))
            lines += [textwrap.indent(line, "  ") for line in spelt or [f"0x{data.hex()}"]]
        return lines

    def _named(self, signature: Signature, values: Sequence[Any], token: Token | None = None) -> str:
        token = token if signature.name in _AMOUNTS else None
        return signature.name + self._struct(signature.inputs, values, token)

    def _struct(self, params: Sequence[Param], values: Sequence[Any], token: Token | None = None) -> str:
        fields = []
        for param, value in zip(params, values, strict=True):
            text = amount(token, value) if token and param.kind == "uint" else self._value(param, value)
            fields.append(f"{param.name}={text}" if param.name else text)
        return _enclosed("(", fields, ")")

    def _value(self, param: Param, value: Any) -> str:
        if isinstance(value, bytes):  # An event holds only the hash of an indexed struct or array.
            return spell(param, value)
        if param.kind == "address":
            return self.name(value)
        if param.kind == "tuple":
            return self._struct(param.items, value)
        if param.kind == "array":
            return _enclosed("[", [self._value(param.items[0], item) for item in value], "]")
        return spell(param, value)


def _enclosed(opening: str, items: list[str], closing: str) -> str:
    line = ", ".join(items)
    if len(line) <= _LINE_CHARS and "\n" not in line:
        return f"{opening}{line}{closing}"
    lines = textwrap.indent(",\n".join(items), "  ")
    return f"{opening}\n{lines}\n{closing}"
