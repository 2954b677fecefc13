"""A contract as a policy, and the checks on it. The grader uses this same file.

The market never enters the EVM. A round is an `eth_call` that holds only what each path has already shown.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from chaingym.tasks.optimize.strategy.simulator import Array, Market, simulate

EthCall = Callable[[Mapping[str, Any], Mapping[str, Any]], str]  # given a call and state overrides

SOURCE = "src/Strategy.sol"
DELIVERABLE = "strategy.hex"
MAX_CODE_BYTES = 24_576
MAX_FAILED_SHARE = 0.01
MAX_SHARE_OF_IDLE = 0.95

_STRATEGY, _DRIVER = "0x" + "51" * 20, "0x" + "d1" * 20
_BATCH_GAS = 30_000_000
_BATCH_BYTES = 120_000
_CALLING_GAS = 120  # what the driver measures beyond the strategy's own gas
_WORKED, _REVERTED, _WRONG_LENGTH, _ACTION_TOO_LARGE = range(4)
_PANICS = {0x01: "a failed assert", 0x11: "an overflow", 0x12: "a division by zero", 0x32: "an index out of bounds"}
_DRIVER_CODE = (  # a small loop that makes the calls, compiled from Driver.yul
    "0x3033146100645760803560051b8060403560031b019060603560031b0180601001918060a00191829360a05f803760a0915b3683106100"
    "44575050509003609f190190f35b9091936010828592838860a03785818a5f305afa50010194019190610031565b6060358060051b608035"
    "60051b80926008600160fe1b039060031b16019081601001926050830192610096828561014f565b73515151515151515151515151515151"
    "51515151513b1561014d575f805a9287735151515151515151515151515151515151515151602035fa905a900360c01b6008521561013957"
    "3d91830182118383101761013357825f853e6050836010959201015b80821061010d575050819003913e6101a1565b909384518060070b81"
    "1861012d5760c01b815260080193602001906100fa565b86610199565b84610191565b61014485913d6101a8565b5f60103e610189565bfe"
    "5b905f3560e01b8252600482018180360360a05b81811061017157508237010390565b803560c01d84526020909301928492506008016101"
    "62565b60016007535ffd5b60026007535ffd5b60036007535ffd5b5f6007535ffd5b91908281106101b45750565b915056"
)


class Invalid(Exception):
    """The strategy fails the check that is named first, for the reason that is second."""

    def __str__(self) -> str:
        return "It fails the check '{}': {}".format(*self.args)


class Program(NamedTuple):
    """A strategy's runtime code and the selector of its `act`, in hex."""

    code: str
    selector: str


class ContractPolicy:
    """Calls `act` for each path, and keeps the path's memo between rounds."""

    def __init__(self, program: Program, eth_call: EthCall, market: Market) -> None:
        self._selector = int(program.selector, 16)
        self._overrides = {_STRATEGY: {"code": "0x" + program.code}, _DRIVER: {"code": _DRIVER_CODE}}
        self._eth_call = eth_call
        self._market = market
        self._actions = market.idle().shape[1]
        self._memos = np.zeros((market.paths, 32 * market.memo_words), np.uint8)
        self.gas: list[Array] = []  # by round and path
        self.failures = 0
        self.first_failure = ""

    def __call__(self, seen: Array) -> Array:
        market = self._market
        records = np.hstack([np.ascontiguousarray(seen, ">i8").view(np.uint8), self._memos])
        batch = min(_BATCH_GAS // (market.call_gas + 60 * records.shape[1] + 10_000), _BATCH_BYTES // records.shape[1])
        replies = np.vstack([self._ask(records[at : at + batch], seen.shape[1]) for at in range(0, len(seen), batch)])
        memo_start = 16 + 8 * self._actions
        numbers = np.ascontiguousarray(replies[:, :memo_start]).view(">i8")
        outcome, gas, action = numbers[:, 0], numbers[:, 1] - _CALLING_GAS, numbers[:, 2:]
        worked = outcome == _WORKED
        self._memos[worked] = replies[worked, memo_start:]
        self.gas.append(gas)

        if not self.failures and not worked.all():
            path = worked.argmin()
            cause = self._cause(outcome[path], gas[path], replies[path, 16:].tobytes())
            self.first_failure = f"The first, in round {market.round}, {cause}."
        self.failures += int((~worked).sum())
        calls = market.paths * market.rounds
        if self.failures > MAX_FAILED_SHARE * calls:
            raise Invalid("answers", f"Over {MAX_FAILED_SHARE:.0%} of the {calls} calls failed. {self.first_failure}")
        return np.where(worked[:, None], action, market.idle())

    def _ask(self, records: Array, observations: int) -> Array:
        words = (self._selector, self._market.call_gas, observations, self._actions, self._market.memo_words)
        data = "0x" + "".join(f"{word:064x}" for word in words) + records.tobytes().hex()
        reply = self._eth_call({"to": _DRIVER, "data": data, "gas": hex(_BATCH_GAS)}, self._overrides)
        return np.frombuffer(bytes.fromhex(reply[2:]), np.uint8).reshape(len(records), -1)

    def _cause(self, outcome: int, gas: int, data: bytes) -> str:
        if outcome == _WRONG_LENGTH:
            return f"did not return {self._actions} actions and then at most {self._market.memo_words} words of memo"
        if outcome == _ACTION_TOO_LARGE:
            return "returned an action that does not fit in an int64"
        if gas >= self._market.call_gas:
            return f"ran out of its {self._market.call_gas} gas, or wrote to the state"
        if data.startswith(bytes.fromhex("4e487b71")):
            return f"reverted with {_PANICS.get(data[35], f'the panic {data[35]:#x}')}"
        if data.startswith(bytes.fromhex("08c379a0")):
            return f"reverted with the reason {data[68:].rstrip(bytes(1)).decode(errors='replace')!r}"
        return "reverted. That also happens if `act` takes more words than it is given, or a type too narrow for one"


def read_program(deliverable: bytes) -> Program:
    """Return the strategy in the deliverable. Raises `Invalid`."""
    parts = [part.removeprefix("0x") for part in deliverable.decode("utf-8-sig", "replace").lower().split()]
    selector, code = "".join(parts[:1]), "".join(parts[1:])
    if not re.fullmatch("[0-9a-f]{8}", selector) or not re.fullmatch("[0-9a-f]+", code) or len(code) % 2:
        raise Invalid("builds", f"{DELIVERABLE} must hold a selector and runtime code, as `python score.py` writes it.")
    if len(code) > 2 * MAX_CODE_BYTES:
        raise Invalid("builds", f"Its code is {len(code) // 2} bytes, and the limit is {MAX_CODE_BYTES}.")
    if code.startswith("ef"):
        raise Invalid("builds", "Its code starts with the byte 0xEF, which EIP-3541 forbids.")
    return Program(code, selector)


def require_better_than_idle(cost: float, market: Market) -> None:
    """Given a cost and a fresh run of the same paths, raise `Invalid` unless it is clearly below that of idling."""
    idle_cost = simulate(market, lambda _: market.idle()).mean()
    if not cost <= MAX_SHARE_OF_IDLE * idle_cost:
        raise Invalid("beats idling", f"Its cost is {cost:.2f}, and idling costs {idle_cost:.2f}.")
