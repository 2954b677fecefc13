"""Calls and their outcomes in words, for symptoms and for the visible tests."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from chaingym.networks.evm.abi import Signature, Undecodable
from chaingym.networks.evm.sequences import Call, Outcome
from chaingym.tasks.codebases.foundry.draws import ACCOUNTS
from chaingym.tasks.codebases.foundry.oracle import Mismatch, Oracle, Test

MAX_VALUE_CHARS = 170
_NAMES = {address: name for name, address in ACCOUNTS.items()} | {ACCOUNTS["nobody"]: "address(0)"}


def spell(value: Any) -> str:
    """Write a value as Solidity would, in ASCII, and with the accounts' names."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, bytes):
        return f"0x{value.hex()}"
    if isinstance(value, str):
        return _NAMES.get(value) or (value if value.startswith("0x") and len(value) == 42 else ascii(value))
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(spell, value))}]"
    return "2**256 - 1" if value == 2**256 - 1 else str(value)


class Wording:
    """Words for one module's calls."""

    def __init__(self, oracle: Oracle) -> None:
        self._oracle = oracle
        declared = [Signature.from_abi(entry) for entry in oracle.abi if entry["type"] in ("error", "event")]
        self._events = {it.topic: it for it in declared}
        self.errors = {it.topic[:10]: it.name for it in declared}

    def call(self, call: Call, unnamed: Collection[str] = ()) -> str:
        """Describe a call. The name of its function is left out if it is among the `unnamed`."""
        entry, function = self._oracle.functions[call.data[:10]]
        values = function.decode_input(bytes.fromhex(call.data[2:]))
        arguments = ", ".join(_brief(spell(value)) for value in values)
        text = f"{entry.name}({arguments})"
        if entry.name in unnamed:
            text = f"a call with ({arguments})" if values else "a call with no arguments"
        is_signed = self._oracle.module.inherits and function.mutability != "view"
        return f"{text} from {_NAMES[call.sender]}" if is_signed else text

    def outcome(self, call: Call, outcome: Outcome) -> str:
        """Describe how a call ended, in the past tense."""
        if outcome.status != "returned":
            error = self.errors.get(outcome.data[:10])
            return f"reverted with {error}" if error else outcome.status
        try:
            values = self._oracle.functions[call.data[:10]][1].decode_output(bytes.fromhex(outcome.data[2:]))
        except Undecodable:
            return "returned malformed data"
        text = f"returned {', '.join(_brief(spell(value)) for value in values)}" if values else "succeeded"
        return f"{text} and emitted {', '.join(map(self._event, outcome.logs))}" if outcome.logs else text

    def _event(self, log: Sequence[str]) -> str:
        _, *topics, data = log
        event = self._events.get(topics[0]) if topics else None
        if event and event.topic_count == len(topics):
            with suppress(Undecodable):
                return f"{event.name}({', '.join(_brief(spell(value)) for value in event.decode_log(topics, data))})"
        return "a malformed event"

    def symptom(self, test: Test, wrong: Sequence[Mismatch], culprits: Collection[str]) -> str:
        """Describe a failed test as its user would, without naming the functions that are at fault."""
        if wrong[0].position == 0:
            return "creating the contract goes wrong"
        if len(wrong) == 1 and not test.has_state:  # A special case for that one input would pass the test.
            return "one of its functions goes wrong on rare input"
        position, actual = wrong[0] if test.has_state else min(wrong, key=lambda it: _size(test, it))
        call, expected = test.steps[position]
        did, should = self.outcome(call, actual), self.outcome(call, expected)
        text = f"{self.call(call, culprits)} {did}, but should have {should}"
        if did == should:
            text = f"the outcome of {self.call(call, culprits)} was slightly off"
        writes = [it for it, outcome in test.steps[1:position] if outcome.status == "returned" and self._is_write(it)]
        return f"after some calls, the last being {self.call(writes[-1], culprits)}, {text}" if writes else text

    def _is_write(self, call: Call) -> bool:
        return self._oracle.functions[call.data[:10]][1].mutability != "view"


def _size(test: Test, mismatch: Mismatch) -> int:
    call, expected = test.steps[mismatch.position]
    return len((call.data + expected.data + mismatch.actual.data).replace("0", ""))


def _brief(text: str) -> str:
    return text if len(text) <= MAX_VALUE_CHARS else f"{text[:MAX_VALUE_CHARS]}..."
