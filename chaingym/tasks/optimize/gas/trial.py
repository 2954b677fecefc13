"""Testing runtime code and measuring its gas. The grader runs this too, with a secret seed."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any, ClassVar

from .evm import Contract, keccak

DELIVERABLE = "runtime.hex"
PROBLEM_FILE = "problem.json"
MAX_CODE_BYTES = 24_576


class Undeployable(Exception):
    """The deliverable is not runtime code within the limit on size."""


class Wrong(Exception):
    """The contract answered a call wrongly, or used too much gas."""


class Trial(ABC):
    """One problem's specification and cases, given the contents of problem.json."""

    gas_limit: ClassVar[int]  # of a call
    work_limit: ClassVar[int] = 80_000_000  # gas of all calls together, outside storage
    rounds: ClassVar[int]  # Code whose scored calls have used a quarter of the limit on work is given no more.
    signatures: Sequence[str]

    def __init__(self, problem: dict[str, Any]) -> None:
        self.problem = problem
        self.code_limit: int = problem.get("code_limit", MAX_CODE_BYTES)

    @abstractmethod
    def probe(self, contract: Contract, random: Random) -> None:
        """Try one round of edge cases, whose gas is not scored. Raises `Wrong`."""

    @abstractmethod
    def probe_boundaries(self, contract: Contract, random: Random) -> None:
        """Try the cases that are aimed at the problem's own limits, once after the rounds. Raises `Wrong`.

        The contract is a new one, so their gas does not add to the work of the rounds.
        """

    @abstractmethod
    def workload(self, contract: Contract, random: Random) -> list[int]:
        """Try one round of the workload, and return the gas of each call. Raises `Wrong`."""

    def details(self) -> list[str]:
        """Return lines that break down the score that was just measured."""
        return []

    def measure(self, code: bytes, random: Random) -> float:
        """Return the mean gas of a call in the workload. Raises `Wrong`."""
        contract = Contract(code, self.gas_limit)
        scored: list[int] = []
        scored_work = 0
        for _ in range(self.rounds):
            self.probe(contract, random)
            before = contract.work
            scored += self.workload(contract, random)
            scored_work += contract.work - before
            if scored_work > self.work_limit // 4:  # Wasting gas on probes must not shorten the test.
                break
        self.probe_boundaries(Contract(code, self.gas_limit), random)
        return sum(scored) / len(scored)

    def read_code(self, deliverable: bytes) -> bytes:
        """Return the code in the deliverable. Raises `Undeployable`."""
        digits = b"".join(deliverable.split()).lower().removeprefix(b"0x")
        if len(digits) % 2 or not re.fullmatch(rb"[0-9a-f]+", digits):
            raise Undeployable(f"{DELIVERABLE} must hold runtime code as pairs of hex digits.")
        if len(digits) > 2 * self.code_limit:
            raise Undeployable(f"The code has {len(digits) // 2:,} bytes, and may have {self.code_limit:,}.")
        return bytes.fromhex(digits.decode())

    @cached_property
    def selectors(self) -> list[bytes]:
        """The selector of each of `signatures`."""
        return [keccak(signature.encode())[:4] for signature in self.signatures]

    def ask(self, contract: Contract, *arguments: int, function: int = 0) -> tuple[int, int]:
        """Call a function that returns one word. Return that word and the gas."""
        output, gas, cause = contract.call(self.selectors[function] + b"".join(a.to_bytes(32) for a in arguments))
        if contract.work > self.work_limit:
            raise Wrong(f"The calls together used over {self.work_limit:,} gas outside storage.")
        if output is not None and len(output) == 32:
            return int.from_bytes(output), gas
        ending = f"ended with {cause}" if output is None else f"returned {len(output)} bytes"
        raise Wrong(f"{self.show(arguments, function)} {ending}, but must return 32 bytes.")

    def expect(self, contract: Contract, expected: int, *arguments: int, function: int = 0) -> int:
        """Call a function that must return `expected`, and return the gas."""
        answer, gas = self.ask(contract, *arguments, function=function)
        if answer != expected:
            raise Wrong(f"{self.show(arguments, function)} returned {answer}, and not {expected}.")
        return gas

    def show(self, arguments: Sequence[int], function: int = 0) -> str:
        """Write a call as a message shows it."""
        return f"{self.signatures[function].partition('(')[0]}({', '.join(map(str, arguments))})"


def read_problem() -> dict[str, Any]:
    """Return the workspace's problem."""
    problem: dict[str, Any] = json.loads(Path(PROBLEM_FILE).read_text())
    return problem
