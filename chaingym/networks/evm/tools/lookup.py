"""The block explorer: from a query to the page that answers it."""

import json
import re
from collections.abc import Iterable
from itertools import chain

from chaingym.env.reading import quote
from chaingym.env.tools.tool import Arg, Failure, tool
from chaingym.errors import ToolError
from chaingym.networks.evm.abi import checksum
from chaingym.networks.evm.abi.scalars import read_address
from chaingym.networks.evm.network import EvmNetwork
from chaingym.networks.evm.tools.accounts import account, headline, listed_contract
from chaingym.networks.evm.tools.explorer import Explorer, section
from chaingym.networks.evm.tools.functions import brief_signatures, called, function_names, starting_with
from chaingym.networks.evm.tools.history import history, last_transaction, transaction
from chaingym.networks.evm.tools.pages import MORE, page
from chaingym.networks.evm.tools.render import describe_block
from chaingym.networks.evm.world import Contract

MAX_QUERY_CHARS = 300
MAX_QUERIES = 10
MAX_PAGE_CHARS = 10_000
HISTORY_PAGE_CHARS = 6_000  # about 20 transactions
MAX_DESCRIBED = 40  # a search that finds more contracts gives only their names and addresses

_HEX = re.compile(r"0x[0-9a-f]+", re.IGNORECASE)
_PAGE = re.compile(r"\bpage[\s:=#]*(-?[0-9]+)\b", re.IGNORECASE)
_NEXT_QUERY = re.compile(r";(?!\s*page\b)", re.IGNORECASE)
_MEMBERS = re.compile(r"(.+)\.([A-Za-z_]\w*(?:[ ,]+[A-Za-z_]\w*)*)(?:\(.*\))?")  # as in "AavePool.supply,borrow"
_HUMP = re.compile(r"(?<=[a-z0-9])[A-Z]|(?<=[A-Z])[A-Z](?=[a-z])")
_WALLET = {"wallet", "me", "my", "balance", "balances", "approval", "approvals", "allowance", "allowances"}
_HOLDINGS = {"positions", "nfts", "holdings", "portfolio"}
_HISTORY = {"history", "transactions", "transfers"}
_LAST = {"last", "my", "your", "tx", "transaction", "receipt"}
_ABI = {"abi", "functions"}
_BLOCK = {"block", "latest", "time", "timestamp", "now", "gas", "chain"}
_FILLER = {"the", "of", "a", "an", "on", "for", "address", "addresses", "contract", "contracts", "token", "all"}
_FILLER |= {"abi", "functions", "decimals", "mainnet", "ethereum", "s"}  # the last is what remains of "Safe's"


@tool(query=Arg(required=True), read_only=True)
def lookup(network: EvmNetwork, query: str) -> str:
    """Explore a name, address, hash, wallet, history [address], last (your receipt), block or contracts. Signatures:
    NAME.f,g or NAME abi. Join queries with ;"""
    if len(query) > MAX_QUERY_CHARS:
        raise ToolError(f"A query may have {MAX_QUERY_CHARS} characters.")
    queries = [part.strip() for part in _NEXT_QUERY.split(query) if part.strip()]
    if len(queries) < 2:
        return _look_up(network, query, network.options.max_observation_chars)
    if len(queries) > MAX_QUERIES:
        raise ToolError(f"One call may have {MAX_QUERIES} queries.")
    return _look_up_each(network, queries)


def _look_up_each(network: EvmNetwork, queries: list[str]) -> str:
    """Answer as many queries as fit one observation, each as if it had come alone, and name those that are left."""
    limit = network.options.max_observation_chars
    answers: list[str] = []
    for index, query in enumerate(queries):
        try:
            answer = _look_up(network, query, limit)
        except ToolError as error:
            answer = Failure(f"Error: {error}")
        if answers and len("\n\n".join([*answers, answer])) > limit - MAX_QUERY_CHARS - 50:
            answers.append(f"{MORE} {json.dumps('; '.join(queries[index:]), ensure_ascii=False)}.")
            break
        answers.append(answer)
    text = "\n\n".join(answers)
    return Failure(text) if any(isinstance(answer, Failure) for answer in answers) else text


def _look_up(network: EvmNetwork, query: str, limit: int) -> str:
    query, number = _without_page(query)
    words = set(_words(query)) - _FILLER
    limit = min(limit, HISTORY_PAGE_CHARS if words & _HISTORY else MAX_PAGE_CHARS)
    if not network.linked:
        explorer = Explorer(network)
        return page(explorer, _answer(explorer, query, words), query, number, limit)
    name = _chain_meant(network, query)
    explorer = Explorer(network.linked[name])
    lines = chain([f"On {name}:"], _answer(explorer, query, words - network.linked.keys()))
    return page(explorer, lines, query, number, limit)


def _chain_meant(network: EvmNetwork, query: str) -> str:
    """Return the one chain that a query names, as "USDC on base" does, or else the one that it was put to."""
    named = [name for name in network.linked if name in _words(query)]
    if len(named) == 1:
        return named[0]
    return next(name for name, each in network.linked.items() if each is network)


def _without_page(query: str) -> tuple[str, int]:
    """Return the query itself, and the number of the page that it asks for."""
    numbers = [int(number) for number in _PAGE.findall(query)]
    query = " ".join(_PAGE.sub(" ", query).split()).strip(",;")
    if not numbers:
        return query, 1
    if not query:
        raise ToolError('Say what it is a page of, as in "history page 2".')
    if len(numbers) > 1 or numbers[0] < 1:
        raise ToolError("Ask for one page. The first is page 1.")
    return query, numbers[0]


def _answer(explorer: Explorer, query: str, words: set[str]) -> Iterable[str]:
    if lines := _signatures(explorer, query):
        return lines
    if "last" in words and words <= _LAST:
        return last_transaction(explorer)
    if match := _HEX.search(query):
        if len(match[0]) == 66:
            return transaction(explorer, match[0].lower())
        if words & _HISTORY:
            return history(explorer, read_address(match[0]))
        contract = explorer.contracts.get(read_address(match[0]))
        if contract and _ABI.intersection(_words(query)):
            return _whole_abi(contract)
        return account(explorer, read_address(match[0]))
    if words & _HISTORY:
        named = _named(explorer, words - _HISTORY)
        return history(explorer, named[0].address if named else explorer.wallet)
    if words & (_WALLET | _HOLDINGS):
        # "Safe balances" asks what the task's Safe holds, but "USDC balance" what the wallet does.
        for contract in _named(explorer, words - _WALLET - _HOLDINGS):
            if not contract.token and contract.address not in explorer.world.contracts:
                return account(explorer, contract.address)
    if words & _WALLET or words == {"eth"} or (words and words <= _HOLDINGS):
        return account(explorer, explorer.wallet)
    if words and words <= _BLOCK | {"current", "last", "number", "price", "id"} and words & _BLOCK:
        return [f"Chain id {explorer.chain.settings.chain_id}. {describe_block(explorer.chain)}"]
    return _search(explorer, query, words)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:\.[0-9]+)?", text.lower())


def _from_each_word(text: str) -> list[str]:
    """The words, and their tails from each part in camel case on: "router" finds SwapRouter, "ens" not OpenSea."""
    return _words(text) + [word for hump in _HUMP.finditer(text) for word in _words(text[hump.start() :])[:1]]


def _named(explorer: Explorer, words: set[str]) -> list[Contract]:
    if not words:
        return []
    return [contract for contract in explorer.contracts.values() if set(_words(contract.name)) == words]


def _contract(explorer: Explorer, text: str) -> Contract | None:
    """Return the listed contract that has this name or this address."""
    named = _named(explorer, set(_words(text)))
    return named[0] if named else explorer.contracts.get(text.strip().lower())


def _whole_abi(contract: Contract) -> list[str]:
    return [headline(contract), *section("Functions", map(str, contract.functions.values()))]


def _signatures(explorer: Explorer, query: str) -> list[str]:
    """Answer a query such as "AavePool.supply,borrow" with those signatures alone, and any other with nothing."""
    match = _MEMBERS.fullmatch(query)
    contract = _contract(explorer, match[1]) if match else None
    if not match or not contract:
        return []
    functions = called(contract, re.findall(r"\w+", match[2]))
    if not functions:
        raise ToolError(f"{contract.name} has no function {quote(match[2])}. {' '.join(function_names(contract))}")
    return brief_signatures(functions)


def _with_functions(explorer: Explorer, query: str, words: set[str]) -> list[str]:
    """Answer a query such as "AavePool supply" with the contract and those functions, and any other with nothing."""
    name, _, rest = query.partition(" ")
    contract, starts = _contract(explorer, name), words.intersection(_words(rest))
    if not contract or not starts or not all(starting_with(contract, [start]) for start in starts):
        return []
    return [headline(contract), *brief_signatures(starting_with(contract, starts))]


def _search(explorer: Explorer, query: str, words: set[str]) -> Iterable[str]:
    found = _named(explorer, words)
    if not found and (lines := _with_functions(explorer, query, words)):
        return lines
    if not found:
        contracts = list(explorer.contracts.values())
        starts = [_from_each_word(f"{c.name} {c.about}") for c in contracts]
        hits = [sum(any(start.startswith(word) for start in own) for word in words) for own in starts]
        best = max(hits, default=0)
        found = [c for c, count in zip(contracts, hits, strict=True) if count == best and (best or not words)]
    if not found:
        raise ToolError(f'Nothing matches {quote(query)}. The query "contracts" lists every name.')
    if len(found) == 1 and _ABI.intersection(_words(query)):
        return _whole_abi(found[0])
    if len(found) == 1:
        # One who asks for a protocol's contract by name wants to call it, and not to know what it holds.
        is_the_tasks = found[0].address not in explorer.world.contracts
        return listed_contract(explorer, found[0], with_holdings=is_the_tasks, with_creation=False)
    if len(found) > MAX_DESCRIBED:
        lines = [f"{contract.name}: {checksum(contract.address)}" for contract in found]
    else:
        lines = [headline(contract) for contract in found]
    return [*lines, "Look up a name or an address for its functions."]
