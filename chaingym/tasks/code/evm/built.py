"""A submission's compiled contracts, and what is judged of them besides tests: their functions and their size."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from chaingym.networks.evm.abi import keccak
from chaingym.tasks.code.evm.cheats import Traces
from chaingym.tasks.code.evm.effects import Bytecode

MAX_RUNTIME_BYTES = 24_576  # EIP-170
MAX_CREATION_BYTES = 49_152  # EIP-3860
_CREATED = "a contract that it creates"


@dataclass(frozen=True)
class Built:
    """A compiled contract or library, linked."""

    name: str
    abi: Sequence[Mapping[str, Any]]
    creation: bytes
    runtime: bytes
    immutables: Sequence[int] = ()  # the offsets of the words of `runtime` that the constructor fills in
    libraries: Mapping[bytes, "Built"] = field(default_factory=dict)  # by address, with those that they need

    def declared(self) -> set[str]:
        """Return the names of the functions that its ABI does not mark `view` or `pure`."""
        found = set()
        for entry in self.abi:
            if entry["type"] == "function" and entry["stateMutability"] not in ("view", "pure"):
                found.add(_signature(entry))
            elif entry["type"] == "fallback" and entry["stateMutability"] == "payable":
                found.add("receive()")  # which takes over some of the fallback's calls
        return {f"{self.name}.{function}" for function in found}

    def writers(self) -> set[str]:
        """Return the names of the functions that can change state, whatever its ABI says of them."""
        libraries: dict[int, Bytecode] = {}
        for address, library in self.libraries.items():
            libraries[int.from_bytes(address)] = Bytecode(library.runtime, libraries)
        code = Bytecode(self.runtime, libraries)
        found, selectors = set(), set()
        for entry in self.abi:
            if entry["type"] == "function":
                selector = int.from_bytes(keccak(_signature(entry).encode())[:4])
                selectors.add(selector)
                if code.can_change_state(selector, payable=entry["stateMutability"] == "payable"):
                    found.add(_signature(entry))
        payable = {entry["type"] for entry in self.abi if entry.get("stateMutability") == "payable"}
        unknown = min(set(range(len(selectors) + 1)) - selectors)
        if code.can_change_state(unknown, least_size=1, payable="fallback" in payable):
            found.add("fallback()")
        if code.can_change_state(0, least_size=0, payable=bool(payable & {"receive", "fallback"})):
            has_receive = any(entry["type"] == "receive" for entry in self.abi)
            found.add("receive()" if has_receive else "fallback()")
        return {f"{self.name}.{function}" for function in found}

    def is_deployed_as(self, code: bytes) -> bool:
        """Whether `code` is the compiled runtime code. solc fills immutables in, and Vyper appends them."""
        blanked = bytearray(code)
        for offset in self.immutables:
            blanked[offset : offset + 32] = bytes(32)
        return blanked.startswith(self.runtime)


class Inspection:
    """Collects the functions that can change state and the first code that is too large, from code and from traces."""

    def __init__(self, contracts: Sequence[Built], own_code: tuple[str, ...]) -> None:
        """`own_code` is the creation code of the hidden suite's contracts."""
        self._contracts, self._own_code = contracts, own_code
        self._seen: set[tuple[str, str]] = set()
        self.writers: set[str] = set()
        self.oversize = ""
        for contract in contracts:
            self.writers |= contract.writers()
            for part in (contract, *contract.libraries.values()):
                self._measure(part.name, part.creation, part.runtime)

    def watch(self, traces: Traces) -> None:
        """Look at what one test deployed. A constructor may create more contracts, or return code of its choice."""
        for call in _creations(traces):
            if (call["data"], call["output"]) in self._seen:
                continue
            self._seen.add((call["data"], call["output"]))
            creation, runtime = bytes.fromhex(call["data"][2:]), bytes.fromhex(call["output"][2:])
            contract = next((it for it in self._contracts if creation.startswith(it.creation)), None)
            if contract:
                self._measure(contract.name, creation, runtime)
                if not contract.is_deployed_as(runtime):
                    self.writers.add(f"the code that the constructor of {contract.name} deploys in its place")
            elif not call["data"].startswith(self._own_code):
                self._measure(_CREATED.capitalize(), creation, runtime)
                writer = f"a function of {_CREATED}"
                if writer not in self.writers and Bytecode(runtime).can_change_state(None):
                    self.writers.add(writer)

    def _measure(self, name: str, creation: bytes, runtime: bytes) -> None:
        for kind, code, limit in ("runtime", runtime, MAX_RUNTIME_BYTES), ("creation", creation, MAX_CREATION_BYTES):
            if len(code) > limit and not self.oversize:
                self.oversize = f"{name} has {len(code):,} bytes of {kind} code, and Ethereum allows {limit:,}."


def _creations(traces: Traces) -> Iterator[Mapping[str, Any]]:
    for _, trace in traces:
        for node in trace["arena"]:
            call = node["trace"]
            if node["parent"] is not None and call["kind"].startswith("CREATE") and call["success"]:
                yield call


def _signature(entry: Mapping[str, Any]) -> str:
    """The canonical signature. The tools' parser would refuse some that compile, such as one with a function type."""
    return f"{entry['name']}({_types(entry['inputs'])})"


def _types(parameters: Sequence[Mapping[str, Any]]) -> str:
    return ",".join(it["type"].replace("tuple", f"({_types(it.get('components', ()))})") for it in parameters)
