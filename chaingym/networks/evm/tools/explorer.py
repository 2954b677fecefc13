"""What the pages of `lookup` read the chain with. A world adds its protocols to an account's page with describers."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

from chaingym.networks.evm.abi import Signature, Undecodable, checksum, word
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.errors import Reverted, TooHeavy
from chaingym.networks.evm.journal import Log, Receipt
from chaingym.networks.evm.network import EvmNetwork
from chaingym.networks.evm.rules import ZERO_ADDRESS
from chaingym.networks.evm.tools.render import Renderer, amount
from chaingym.networks.evm.transfers import TRANSFER
from chaingym.networks.evm.world import Token, World

MAX_NAME_CHARS = 400
MAX_SYMBOL_CHARS = 40
BALANCE_OF = "balanceOf(address)(uint256)"

# It yields the lines on what an address has in one protocol, or none. They are read only as far as a page needs them.
Describer = Callable[["Explorer", str], Iterable[str]]


def quoted(text: str, limit: int = MAX_NAME_CHARS) -> str:
    """Quote text from a contract, so that it cannot pass for a line of ours, nor for other letters."""
    if len(text) > limit:
        return f"{json.dumps(text[:limit])}..."
    return json.dumps(text)


def section(heading: str, entries: Iterable[str]) -> Iterator[str]:
    """Yield the entries indented under their heading, which is left out if there are none."""
    for index, entry in enumerate(entries):
        if index == 0:
            yield f"{heading}:"
        yield f"  {entry}"


def decoded(logs: Iterable[Log], event: Signature) -> Iterator[tuple[str, list[Any]]]:
    """Yield the emitter and the values of each log that is a well-formed `event`."""
    for log in logs:
        if len(log.topics) == event.topic_count and log.topics[0] == event.topic:
            with suppress(Undecodable):
                yield log.address, event.decode_log(log.topics, log.data)


class Explorer(Renderer):
    """The chain as one query sees it. It never scans: it reads the episode's own logs, and calls contracts."""

    def __init__(self, network: EvmNetwork) -> None:
        super().__init__(network)
        self.chain = network.chain
        self.chains = {name: each.chain for name, each in network.linked.items()}  # if the episode has several
        self._tokens: dict[str, Token] = {}
        self._logs: dict[str, list[Log]] = {}
        self._balances: dict[str, dict[str, int]] = {}

    @cached_property
    def receipts(self) -> list[Receipt]:
        """The receipts of all transactions since the base state, those of the task's setup included."""
        return [block.receipt for block in self.chain.blocks if block.receipt]

    def logs(self, address: str) -> list[Log]:
        """Return the logs that have `address` as a topic, oldest first."""
        if address not in self._logs:
            topic = word(address)
            self._logs[address] = [log for receipt in self.receipts for log in receipt.logs if topic in log.topics]
        return self._logs[address]

    def ask(self, contract: str, function: str, *args: object, sender: str = ZERO_ADDRESS) -> Any:
        """Call a contract and return its answer, or None if it gives none."""
        return _ask(self.chain, contract, function, args, sender)

    def entry(self, holder: str, contract: str, function: str, *args: object) -> Any:
        """Return what a listed contract has stored for `holder`, such as a balance, or None if that is all zeros.

        Use it to find out whether there is anything to describe. It makes no call where the entry was empty in the base
        state and the contract's storage has not changed since.
        """
        if contract not in self.contracts:
            return None
        if contract not in self.chain.overlay and (
            holder in self._new_accounts or _is_empty_in_base(self.world, contract, function, args)
        ):
            return None
        answer = self.ask(contract, function, *args)
        return None if _is_empty(answer) else answer

    @cached_property
    def _new_accounts(self) -> set[str]:
        """The accounts that can hold nothing in the base state. On a real chain, anyone may have been sent things."""
        if self.world.forked:
            return set()
        return {self.wallet, *(address for receipt in self.receipts for address in receipt.created)}

    def balances(self, holder: str) -> dict[str, int]:
        """Return what `holder` has of each listed token, and of each other token that it was sent."""
        if holder not in self._balances:
            listed = [contract.address for contract in self.contracts.values() if contract.token]
            found = {token: self.entry(holder, token, BALANCE_OF, holder) for token in listed}
            for token, (_, to, _) in decoded(self.logs(holder), TRANSFER):
                if to == holder and token not in found:
                    found[token] = self.ask(token, BALANCE_OF, holder)
            self._balances[holder] = {token: balance for token, balance in found.items() if balance}
        return self._balances[holder]

    def token(self, address: str) -> Token:
        """Return a listed token, or else one with the symbol, in quotes, and the decimals that its contract gives."""
        contract = self.contracts.get(address)
        if contract and contract.token:
            return contract.token
        if address not in self._tokens:
            symbol = quoted(self.ask(address, "symbol()(string)") or "", MAX_SYMBOL_CHARS)
            self._tokens[address] = Token(symbol, address, self.ask(address, "decimals()(uint8)") or 0)
        return self._tokens[address]

    def symbol(self, address: str) -> str:
        """Return a token's symbol. The address follows it, unless the symbol is the name of a listed contract."""
        symbol = self.token(address).symbol
        if symbol == self.name(address):
            return symbol
        return f"{symbol} at {checksum(address)}"

    def amount(self, address: str, raw: int) -> str:
        """Write an amount of the token at `address`, in its smallest unit and in whole tokens."""
        return amount(Token(self.symbol(address), address, self.token(address).decimals), raw)

    def time(self, timestamp: int) -> str:
        """Write a timestamp, and about how far it is from now."""
        seconds = abs(timestamp - self.chain.timestamp)
        span = f"{seconds} seconds"
        for unit, length in (("minutes", 60), ("hours", 3600), ("days", 86_400), ("years", 365 * 86_400)):
            if seconds >= 2 * length:
                span = f"{round(seconds / length)} {unit}"
        if timestamp > self.chain.timestamp:
            return f"{timestamp} (in {span})"
        return f"{timestamp} ({span} ago)"


def _ask(chain: Chain, contract: str, function: str, args: tuple[object, ...], sender: str = ZERO_ADDRESS) -> Any:
    try:
        return chain.read(contract, function, *args, sender=sender)
    except (Reverted, Undecodable, TooHeavy):
        return None


def _is_empty(answer: Any) -> bool:
    if isinstance(answer, tuple):
        return not any(answer)
    return not answer or answer == ZERO_ADDRESS


@lru_cache(maxsize=8192)
def _is_empty_in_base(world: World, contract: str, function: str, args: tuple[object, ...]) -> bool:
    return _is_empty(_ask(Chain(world), contract, function, args))
