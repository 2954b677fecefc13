"""Running a sequence of calls to one new contract, on an empty chain that has no cheatcodes and keeps nothing."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

import rlp

from chaingym.errors import InfrastructureError
from chaingym.networks.evm.abi import keccak
from chaingym.networks.evm.executor.anvil import RpcError
from chaingym.networks.evm.executor.node import Node

CALL_GAS = 3_000_000
CREATION_GAS = 500_000_000
BASE_GAS = 21_000
BALANCE = 1_000_000  # the wei that the contract starts with
FACTORY = "0x" + "fa" * 20
_FACTORY_CODE = "0x365f5f37365f5ff0600e575f5ffd5b"  # creates a contract from its calldata, and reverts if that fails
_CREATOR = "0x" + "fb" * 20


@lru_cache(maxsize=4096)
def created_by(creator: str, nonce: int) -> str:
    """Return the address of the contract that an account creates with this nonce."""
    return "0x" + keccak(rlp.encode([bytes.fromhex(creator[2:]), nonce]))[12:].hex()


CONTRACT = created_by(FACTORY, 0)


class Call(NamedTuple):
    """A call to the contract, which is created at the start of block 1. There, `block.number` is 0."""

    sender: str
    data: str
    block: int = 1


class Outcome(NamedTuple):
    """How a call ended. Each log is its address, its topics and its data."""

    status: Literal["returned", "reverted", "ran out of gas"]
    data: str
    logs: tuple[tuple[str, ...], ...]
    gas: int  # without what every transaction costs


def timestamp(block: int) -> int:
    """Return the time of a block."""
    return 1_000_000 + 100 * block


def run_sequence(creation_code: str, calls: Sequence[Call]) -> list[Outcome]:
    """Return the outcome of creating the contract, and then of each call. Raises `TooHeavy` for too much output."""
    blocks: list[dict[str, Any]] = [
        {"blockOverrides": {"time": hex(timestamp(number)), "baseFeePerGas": "0x0"}, "calls": []}
        for number in range(1, calls[-1].block + 1 if calls else 2)
    ]
    blocks[0]["stateOverrides"] = {FACTORY: {"code": _FACTORY_CODE}, CONTRACT: {"balance": hex(BALANCE)}}
    blocks[0]["calls"].append({"from": _CREATOR, "to": FACTORY, "data": f"0x{creation_code}", "gas": hex(CREATION_GAS)})
    gas = hex(CALL_GAS)
    for call in calls:
        blocks[call.block - 1]["calls"].append({"from": call.sender, "to": CONTRACT, "data": call.data, "gas": gas})
    try:
        results = _node().request("eth_simulateV1", {"blockStateCalls": blocks}, "latest")
    except RpcError as error:
        raise InfrastructureError(f"Anvil could not run a sequence of calls: {error}") from error
    return [_outcome(result) for block in results for result in block["calls"]]


def _outcome(result: Mapping[str, Any]) -> Outcome:
    gas = int(result["gasUsed"], 16) - BASE_GAS
    if result["status"] == "0x1":
        logs = tuple((log["address"], *log["topics"], log["data"]) for log in result["logs"])
        return Outcome("returned", result["returnData"], logs, gas)
    return Outcome("ran out of gas" if gas + BASE_GAS >= CALL_GAS else "reverted", result["returnData"], (), gas)


@cache
def _node() -> Node:
    return Node(["--timestamp", "1", "--disable-code-size-limit"])
