"""The base state that episodes start from, and what an explorer would know of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import orjson

from chaingym.networks.evm import rules
from chaingym.networks.evm.abi import Signature
from chaingym.networks.evm.abi.scalars import whole_tokens
from chaingym.networks.evm.executor import Executor
from chaingym.networks.evm.journal import Block, Transaction

KEPT_SETUPS = 128


@dataclass(frozen=True)
class Token:
    """A token. It equals any other with its symbol and address, whatever a subclass adds, which the ledger needs."""

    symbol: str
    address: str
    decimals: int

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Token) and self.address == other.address and self.symbol == other.symbol

    def __hash__(self) -> int:
        return hash(self.address)

    def __init_subclass__(cls) -> None:
        for name in ("__eq__", "__hash__"):  # `dataclass` would replace inherited ones
            setattr(cls, name, getattr(Token, name))

    def whole(self, raw: int) -> str:
        """Write a raw amount in whole tokens, such as "1.5"."""
        return whole_tokens(raw, self.decimals)

    def show(self, raw: int) -> str:
        """Write a raw amount in whole tokens with the symbol, such as "1.5 USDC"."""
        return f"{whole_tokens(raw, self.decimals)} {self.symbol}"


ETH = Token("ETH", rules.ZERO_ADDRESS, 18)


@lru_cache(maxsize=4096)
def _signature(entry: bytes) -> Signature:
    """Read an entry of an ABI from its JSON. Each episode's setup lists its contracts anew."""
    return Signature.from_abi(orjson.loads(entry))


@dataclass(frozen=True, eq=False)
class Contract:
    """A contract whose name and ABI the agent can look up."""

    name: str  # short and unique, such as "USDC" or "SwapRouter02"
    address: str
    abi: Sequence[Mapping[str, Any]] = field(repr=False)
    about: str = ""  # one line for `lookup`, which also searches it
    stand_in: bool = False  # our own code in place of the protocol's
    token: Token | None = None

    def _signatures(self, kind: str) -> list[Signature]:
        return [_signature(orjson.dumps(entry)) for entry in self.abi if entry["type"] == kind]

    @cached_property
    def functions(self) -> dict[bytes, Signature]:
        """Its functions, by selector."""
        return {function.selector: function for function in self._signatures("function")}

    @cached_property
    def events(self) -> dict[tuple[str, int], Signature]:
        """Its events, by first topic and number of topics, which tells ERC-20's `Transfer` from ERC-721's."""
        return {(event.topic, event.topic_count): event for event in self._signatures("event")}

    @cached_property
    def errors(self) -> dict[bytes, Signature]:
        """Its custom errors, by selector."""
        return {error.selector: error for error in self._signatures("error")}


class World:
    """A base state, which `executor` holds, and its known contracts. Its last block has `number` and `timestamp`."""

    forked = False  # whether it is a real chain's state, whose contracts and prices a task must take as they are
    describers: Callable[[], Sequence[Callable[..., Iterable[str]]]] = tuple  # gives the parts of `lookup`'s pages

    def __init__(
        self,
        hash: str,
        executor: Executor,
        contracts: Iterable[Contract],
        number: int = rules.BASE_BLOCK,
        timestamp: int = rules.BASE_TIMESTAMP,
        settings: rules.Settings = rules.ETHEREUM,
    ) -> None:
        self.hash = hash
        self.contracts = {contract.address: contract for contract in contracts}
        self.number = number
        self.timestamp = timestamp
        self.executor = executor
        self.settings = settings
        self._entered: dict[tuple[str, bytes], set[str]] = {}
        self.base = lru_cache(maxsize=4096)(self._base)
        # Gives the list that keeps the blocks of a wallet's latest setup. An instance's rollouts have the same wallet.
        self.last_setup: Callable[[str], list[Block]] = lru_cache(KEPT_SETUPS)(lambda wallet: [])

    def entered(self, tx: Transaction) -> set[str] | None:
        """Return the contracts that the function of `tx` has called in any episode, or None if it is not listed."""
        contract, selector = self.contracts.get(tx.to or ""), tx.data[:4]
        if contract and selector in contract.functions:
            return self._entered.setdefault((contract.address, selector), {contract.address})
        return None

    def _base(self, method: str, *params: str) -> str:
        """Read a field of the base state, which never changes."""
        value: str = self.executor.read_base(method, *params, "latest")
        return value

    @cached_property
    def events(self) -> dict[tuple[str, int], Signature]:
        """The events of all listed contracts, with which those of any other contract are decoded."""
        return {key: event for contract in reversed(self.contracts.values()) for key, event in contract.events.items()}
