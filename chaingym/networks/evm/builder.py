"""Builds a base state by deploying and calling contracts."""

from typing import Any

from chaingym.errors import InfrastructureError
from chaingym.networks.evm import rules, traces
from chaingym.networks.evm.abi import keccak, parse_signature, word
from chaingym.networks.evm.artifact import Abi, Artifact
from chaingym.networks.evm.executor.anvil import EMPTY_CHAIN, Anvil, setters
from chaingym.networks.evm.journal import Receipt, State, Transaction, merge
from chaingym.networks.evm.world import Contract, Token

_HEADER = {"number": hex(rules.BASE_BLOCK), "time": hex(rules.BASE_TIMESTAMP), "baseFee": "0x0"}


def account(label: str) -> str:
    """Return an address whose key nobody has, for an owner or a depositor."""
    return "0x" + keccak(f"chaingym account {label}".encode())[12:].hex()


ADMIN = account("admin")


class StateBuilder:
    """Builds a base state. All happens in one block with free gas, on an Anvil of its own."""

    def __init__(self, settings: rules.Settings = rules.ETHEREUM) -> None:
        self.state: State = {}
        self.contracts: dict[str, Contract] = {}
        self._anvil = Anvil([*EMPTY_CHAIN, "--no-mining"], settings)

    def close(self) -> None:
        """Stop its Anvil."""
        self._anvil.close()

    # Contracts

    def place(self, address: str, artifact: Artifact, *args: object, sender: str = ADMIN, nonce: int = 1) -> None:
        """Deploy at any address: run the init code there, then install what it returns.

        Immutables come out right. Unlike in a real creation, the constructor sees code at its own address.
        """
        self.patch({address: {"code": "0x" + artifact.init_code(*args).hex(), "nonce": hex(nonce)}})
        self.set_code(address, self.send(address, b"", sender=sender).output)

    def create(self, artifact: Artifact, *args: object, sender: str = ADMIN) -> str:
        """Deploy by a real creation, at the address that follows from the sender and its nonce."""
        return self.send(None, artifact.init_code(*args), sender=sender).created[0]

    def register(
        self, name: str, address: str, abi: Abi, about: str, *, stand_in: bool = False, token: Token | None = None
    ) -> None:
        """List a contract, so that `lookup` finds it and its events and errors are decoded."""
        if address != address.lower() or self.state.get(address, {}).get("code", "0x") == "0x":
            raise ValueError(f"{name}: {address} must be in lower case, and have code.")
        if any(other.name == name or other.address == address for other in self.contracts.values()):
            raise ValueError(f"{name}, or its address, is listed twice.")
        self.contracts[address] = Contract(name, address, abi, about, stand_in, token)

    # Calls

    def send(
        self, to: str | None, function: str | bytes, *args: object, sender: str = ADMIN, value: int = 0
    ) -> Receipt:
        """Transact as any account, which is given the `value`. It must succeed. Only a creation uses up a nonce."""
        if value:
            self.add_ether(sender, value)
        receipt, diff = self._trace(sender, to, function, args, value)
        if to is not None and int(diff.get(sender, {}).get("nonce", "0x0"), 16) == receipt.tx.nonce + 1:
            del diff[sender]["nonce"]
        self.patch({address: change for address, change in diff.items() if change})
        return receipt

    def read(self, to: str, function: str, *args: object, sender: str = ADMIN) -> Any:
        """Call a function such as "balanceOf(address)(uint256)". Several results come as a tuple."""
        values = parse_signature(function).decode_output(self._trace(sender, to, function, args, 0)[0].output)
        return values[0] if len(values) == 1 else values

    def _trace(
        self, sender: str, to: str | None, function: str | bytes, args: tuple[object, ...], value: int
    ) -> tuple[Receipt, State]:
        data = function if isinstance(function, bytes) else parse_signature(function).encode(args)
        nonce = int(self.state.get(sender, {}).get("nonce", "0x0"), 16)
        tx = Transaction(sender, to, value, data, nonce, rules.BLOCK_GAS_LIMIT, 0, 0)
        calls = [
            ("debug_traceCall", (traces.as_call(tx), "latest", {"blockOverrides": _HEADER} | tracer))
            for tracer in (traces.CALL_TRACER, traces.DIFF_TRACER)
        ]
        calls_made, changes = self._anvil.batch(calls)
        receipt, diff = traces.read_traces(tx, calls_made, changes, 0)
        if not receipt.ok:
            what = function if isinstance(function, str) else "the call or constructor"
            raise InfrastructureError(f"Building the world: {what} at {to} failed: {receipt.error} {receipt.output!r}")
        return receipt, diff

    # State

    def patch(self, diff: State) -> None:
        """Write balances, nonces, code and storage directly."""
        if calls := setters(diff):
            self._anvil.batch(calls)
        merge(self.state, diff)

    def set_code(self, address: str, code: bytes) -> None:
        """Put runtime code at an address, without running a constructor."""
        nonce = self.state.get(address, {}).get("nonce", "0x1")
        self.patch({address: {"code": "0x" + code.hex(), "nonce": nonce}})

    def set_nonce(self, address: str, nonce: int) -> None:
        """Set an account's nonce, which decides where its next creation goes."""
        self.patch({address: {"nonce": hex(nonce)}})

    def storage(self, address: str, slot: int | str) -> int:
        """Return what a slot holds."""
        return int(self.state.get(address, {}).get("stateDiff", {}).get(word(slot), "0x0"), 16)

    def set_storage(self, address: str, slot: int | str, value: int | str) -> None:
        """Write a number or an address into a slot."""
        self.patch({address: {"stateDiff": {word(slot): word(value)}}})

    def add_ether(self, holder: str, wei: int) -> None:
        """Add to an account's balance of ether."""
        self.patch({holder: {"balance": hex(int(self.state.get(holder, {}).get("balance", "0x0"), 16) + wei)}})
