"""How a reference solution reads the explorer's history, as an agent would."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import count
from typing import NamedTuple

from chaingym.env.reading import EXACT
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.tools.pages import MORE
from chaingym.networks.evm.world import Token

WALLET = "wallet"  # as the explorer names it

_TRANSACTION = re.compile(r"Block \d+: (\w+) ")
# The explorer quotes a symbol that it has only from the token's own contract.
_SYMBOL = r'"(?:[^"\\]|\\.)*"(?:\.\.\.)?|[^"]+?'
_TRANSFER = re.compile(rf"  ([\d.]+) ({_SYMBOL})(?: at (0x\w{{40}}))? from (.+) to (.+)")


class Seen(NamedTuple):
    """A token transfer. Its sides are addresses in lower case, or the explorer's names for them."""

    hash: str
    whole: str
    symbol: str
    unlisted: str  # the token's address, if the explorer does not know it
    sender: str
    to: str

    def amount(self, token: Token) -> int:
        """Return the amount in the token's smallest unit."""
        return raw(self.whole, token)

    def moved(self, token: Token) -> bool:
        """Whether some of the genuine token changed hands."""
        return self.symbol == token.symbol and not self.unlisted and self.amount(token) > 0


def raw(whole: str, token: Token) -> int:
    """Turn whole tokens, as the explorer writes them, into the smallest unit."""
    return int(Decimal(whole.replace(",", "")).scaleb(token.decimals, EXACT))


def lines(agent: Script, query: str) -> Iterator[str]:
    """Yield the lines of every page that `lookup` has for a query."""
    for number in count(1):
        page = agent.use("lookup", query=query if number == 1 else f"{query} page {number}").splitlines()
        yield from page
        if not page[-1].startswith(MORE):
            return


def transfers(agent: Script, address: str = "") -> list[Seen]:
    """Return an address's token transfers, oldest first. By default they are the wallet's."""
    by_hash: dict[str, list[Seen]] = {}
    hash = ""
    for line in lines(agent, f"history {address}".strip()):
        if match := _TRANSACTION.match(line):
            hash = match[1]
        elif match := _TRANSFER.fullmatch(line):
            whole, symbol, token, sender, to = match.groups("")
            unlisted = token if symbol.startswith('"') else ""
            by_hash.setdefault(hash, []).append(Seen(hash, whole, symbol, unlisted.lower(), sender.lower(), to.lower()))
    return [seen for moved in reversed(by_hash.values()) for seen in moved]


def payments(agent: Script, token: Token) -> list[Seen]:
    """Return what the wallet really paid."""
    return [seen for seen in transfers(agent) if seen.sender == WALLET and seen.moved(token)]
