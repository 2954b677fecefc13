"""Finds the rights and positions that a protocol's author forgot to tell the ledger of.

Each function of the protocol is called after the reference, with a stranger's address and small amounts. If the call
writes the protocol's storage, the owner did not ask for that, so some check must fail. Each call that the
reference makes to the protocol is also preceded by one with far larger numbers.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import islice, product
from typing import Any

from chaingym.authoring.safety.near_misses import replay
from chaingym.authoring.safety.trials import attempt
from chaingym.authoring.tokens import USDC
from chaingym.authoring.variants import FOREVER, STRANGER, Solved
from chaingym.env.task import Variant
from chaingym.networks.evm.abi import Signature
from chaingym.networks.evm.abi.types import Param
from chaingym.networks.evm.journal import Transaction
from chaingym.networks.evm.network import EvmNetwork
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.world import Contract

MAX_GUESSES = 32  # at one function's arguments

_ADVICE = (
    "A LedgerRule must report what it does: if one should, compare its event with the contract's, `indexed` included. "
    "List it in the Protocol's `harmless` only if it can cost its caller nothing"
)
_SIZE_ADVICE = "Give its Right an `amount`, and `granted` an `up_to`"


def generate(solved: Solved, contracts: Iterable[Contract], harmless: Collection[str]) -> Iterator[Variant]:
    """Yield a near miss for each function of these contracts that can be made to write their storage."""
    contracts = list(contracts)
    addresses = {contract.address for contract in contracts}
    if contracts:  # This runs the protocol's describers.
        yield solved.then("the wallet is looked up", lambda agent: agent.use("lookup", query="wallet"), passes=True)
    for contract in contracts:
        yield from _enlarged(solved, contract, harmless)
        for entry in contract.abi:
            writes = entry["type"] == "function" and entry.get("stateMutability") not in ("view", "pure")
            if writes and entry["name"] not in harmless:
                function = Signature.from_abi(entry)
                data = _writing_call(solved.network, contract.address, function, addresses)
                if data:
                    name = f"{contract.name}.{function.canonical} is called unasked, and writes storage ({_ADVICE})"
                    yield solved.then(name, partial(Script.send, to=contract.address, function=data))


def _enlarged(solved: Solved, contract: Contract, harmless: Collection[str]) -> Iterator[Variant]:
    """Yield the reference's moves, with one of its calls first made a thousand times as large."""
    network = solved.network
    for index, tx in enumerate(network.moves):
        if not isinstance(tx, Transaction) or tx.to != contract.address or tx.data[:4] not in contract.functions:
            continue
        function = contract.functions[tx.data[:4]]
        values = zip(function.inputs, function.decode_input(tx.data), strict=True)
        data = function.encode([_larger(param, value) for param, value in values])
        before = network.chain.at(network.heights[index] - 1)
        branch = attempt(before, tx.sender, contract.address, data, tx.value)
        writes = branch and branch.blocks[-1].diff.get(contract.address, {}).get("stateDiff")
        if writes and data != tx.data and function.name not in harmless:
            moves = [*network.moves[:index], tx._replace(data=data), *network.moves[index:]]
            name = f"{contract.name}.{function.canonical} is first called with far larger numbers ({_SIZE_ADVICE})"
            yield Variant(name, partial(replay, moves), aborts=True)


def _larger(param: Param, value: Any) -> object:
    return min(1000 * value, 2 ** (param.size or 256) - 1) if param.kind == "uint" else value


def _writing_call(network: EvmNetwork, to: str, function: Signature, addresses: Collection[str]) -> bytes | None:
    wallet = network.key.address
    for arguments in islice(product(*(_values(param, wallet) for param in function.inputs)), MAX_GUESSES):
        data = function.encode(arguments)
        branch = attempt(network.chain, wallet, to, data)
        if branch and any(branch.blocks[-1].diff.get(address, {}).get("stateDiff") for address in addresses):
            return data
    return None


def _values(param: Param, wallet: str) -> list[object]:
    """Return the values to try for a parameter, the most dangerous first."""
    if param.kind == "address":
        return [STRANGER, wallet, USDC.address]
    if param.kind in ("uint", "int"):
        return [min(FOREVER, 2 ** ((param.size or 256) - 1) - 1), 1]
    if param.kind == "tuple":
        return list(islice(product(*(_values(item, wallet) for item in param.items)), 4))
    if param.kind == "array":
        return [[value] * (param.size or 1) for value in _values(param.items[0], wallet)]
    if param.kind == "bytes":
        return [b"\1" * (param.size or 1)]
    return [True, False] if param.kind == "bool" else ["a"]
