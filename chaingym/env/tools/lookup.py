"""The block explorer."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from chaingym.env.abi import checksum, word
from chaingym.env.abi.scalars import quote, read_address
from chaingym.env.chain.chain import DELEGATION_PREFIX
from chaingym.env.chain.transfers import APPROVAL
from chaingym.env.chain.world import ETH, Contract
from chaingym.env.tools.history import ask, history, self_description, transaction, unlisted_holdings
from chaingym.env.tools.render import amount, describe_block
from chaingym.env.tools.tool import Arg, tool
from chaingym.errors import ToolError

if TYPE_CHECKING:
    from chaingym.env.episode import Episode

MAX_QUERY_CHARS = 300

_HEX = re.compile(r"0x[0-9a-f]+", re.IGNORECASE)
_HUMP = re.compile(r"(?<=[a-z0-9])[A-Z]|(?<=[A-Z])[A-Z](?=[a-z])")
_WALLET = {"wallet", "me", "my", "balance", "balances", "approval", "approvals", "allowance", "allowances"}
_HISTORY = {"history", "transactions", "transfers"}
_BLOCK = {"block", "latest", "time", "timestamp", "now", "gas", "chain"}
_FILLER = {"the", "of", "a", "an", "on", "for", "address", "addresses", "contract", "contracts", "token", "all"}
_FILLER |= {"abi", "functions", "decimals", "mainnet", "ethereum"}


@tool(
    query=Arg(
        'A name, such as "USDC" or "uniswap v3", for addresses. An address, for its functions or balances. '
        'A transaction hash. "wallet" for your balances and approvals, "history" for your transactions and '
        'token transfers, "history 0x..." for those of any address, '
        '"block" for the time, or "contracts" for every name.',
        required=True,
    ),
    read_only=True,
)
def lookup(episode: "Episode", query: str) -> str:
    """Look something up, as in a block explorer: addresses, functions, decimals, balances, approvals, the block."""
    if len(query) > MAX_QUERY_CHARS:
        raise ToolError(f"A query may have {MAX_QUERY_CHARS} characters.")
    words = set(_words(query)) - _FILLER
    if match := _HEX.search(query):
        if len(match[0]) == 66:
            return transaction(episode, match[0].lower())
        return (history if words & _HISTORY else _address)(episode, read_address(match[0]))
    if words & _HISTORY:
        named = (c.address for c in episode.contracts.values() if set(_words(c.name)) == words - _HISTORY)
        return history(episode, next(named, episode.key.address))
    if words & _WALLET or words == {"eth"}:
        return _address(episode, episode.key.address)
    if words and words <= _BLOCK | {"current", "number", "price", "id"} and words & _BLOCK:
        return f"Chain id 1. {describe_block(episode.chain)}"
    return _search(episode, query, words)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:\.[0-9]+)?", text.lower())


def _from_each_word(text: str) -> list[str]:
    """The words, and their tails from each part in camel case on: "router" finds SwapRouter, "ens" not OpenSea."""
    return _words(text) + [word for hump in _HUMP.finditer(text) for word in _words(text[hump.start() :])[:1]]


def _search(episode: "Episode", query: str, words: set[str]) -> str:
    contracts = list(episode.contracts.values())
    found = [c for c in contracts if set(_words(c.name)) == words]
    if not found:
        starts = [_from_each_word(f"{c.name} {c.about}") for c in contracts]
        hits = [sum(any(start.startswith(word) for start in own) for word in words) for own in starts]
        best = max(hits, default=0)
        found = [c for c, count in zip(contracts, hits, strict=True) if count == best and (best or not words)]
    if not found:
        raise ToolError(f'Nothing matches {quote(query)}. The query "contracts" lists every name.')
    if len(found) == 1:
        return _address(episode, found[0].address)
    if len(found) > 40:
        return f"Look up a name for its address and functions: {', '.join(c.name for c in found)}"
    return "\n".join([*map(_headline, found), "Look up a name or an address for its functions."])


def _headline(contract: Contract) -> str:
    notes = [contract.about.rstrip(".")] if contract.about else []
    if contract.token:
        notes.append(f"{contract.token.decimals} decimals")
    if contract.stand_in:
        notes.append("a stand-in with the real contract's interface")
    return f"{contract.name}: {checksum(contract.address)}" + (f" ({'; '.join(notes)})" if notes else "")


def _address(episode: "Episode", address: str) -> str:
    chain, wallet = episode.chain, episode.key.address
    if contract := episode.contracts.get(address):
        lines = [_headline(contract)]
        if contract.token:
            lines.append(
                f"Your balance: {amount(contract.token, _read(episode, address, 'balanceOf(address)', wallet))}"
            )
        return "\n".join([*lines, "Functions:", *(f"  {function}" for function in contract.functions.values())])
    code = chain.code(address)
    if code.startswith(DELEGATION_PREFIX):
        kind = f"an account delegated to {checksum('0x' + code[8:])}"
    else:
        kind = "an account" if code == "0x" else f"an unverified contract of {len(code) // 2 - 1} bytes"
        kind += self_description(episode, address) if code != "0x" else ""
    lines = [f"{checksum(address)}: {'your wallet, ' * (address == wallet)}{kind}, nonce {chain.nonce(address)}"]
    lines += ["Balances:", f"  {amount(ETH, chain.balance(address))}"]
    tokens = [c.token for c in episode.contracts.values() if c.token]
    if address == wallet and not chain.world.forked:  # it is new, so it has only tokens whose storage has changed
        tokens = [token for token in tokens if token.address in chain.overlay]
    for token in tokens:
        if balance := _read(episode, token.address, "balanceOf(address)", address):
            lines.append(f"  {amount(token, balance)} at {checksum(token.address)}")
    lines += unlisted_holdings(episode, address)
    if approvals := list(_approvals(episode, address)):
        lines += ["Token approvals:", *approvals]
    return "\n".join(lines)


def _approvals(episode: "Episode", owner: str) -> Iterable[str]:
    logs = (log for block in episode.chain.blocks if block.receipt for log in block.receipt.logs)
    wanted = (APPROVAL.topic, word(owner))
    granted = {(log.address, "0x" + log.topics[2][26:]): 0 for log in logs if log.topics[:-1] == wanted}
    for address, spender in granted:
        token = contract.token if (contract := episode.contracts.get(address)) else None
        if token and (allowance := _read(episode, address, "allowance(address,address)", owner, spender)):
            name = f" ({episode.contracts[spender].name})" if spender in episode.contracts else ""
            yield f"  {token.symbol} to {checksum(spender)}{name}: {amount(token, allowance)}"


def _read(episode: "Episode", token: str, function: str, *args: str) -> int:
    return int(ask(episode, token, f"{function}(uint256)", *args) or 0)
