"""The `lookup` queries by which a model comes to know the contracts and the functions that a reference uses."""

import json
import re
from collections.abc import Iterable, Sequence

from chaingym.env.tools.tool import Step
from chaingym.networks.evm.abi import Signature
from chaingym.networks.evm.tools.functions import ERC20, is_shown
from chaingym.networks.evm.world import Contract


class Exploring:
    """Plans the queries on one network, from the `request` and the `steps` of the reference.

    It names a function in a query only after the request or a reply has. Everyone knows those of ERC-20.
    """

    def __init__(self, contracts: Iterable[Contract], request: str, steps: Sequence[Step]) -> None:
        self._contracts = list(contracts)
        self._words = set(re.findall(r"\w+", request.lower()))
        self._calls = [json.dumps(step.arguments).lower() for step in steps]
        self._met: list[Contract] = []  # those that have been looked up

    def for_addresses(self, text: str, shown: str) -> list[str]:
        """Return a query for each contract in `text` that has not been shown. Both texts are in lower case.

        Other contracts that the request names, and that will be needed, are asked for along with them.
        """
        unseen = [contract for contract in self._contracts if contract.address[2:] not in shown]
        due = [contract for contract in unseen if contract.address[2:] in text]
        if due:
            named = [contract for contract in unseen if contract.name.lower() in self._words and contract not in due]
            due += [contract for contract in named if any(contract.address in call for call in self._calls)]
        self._met += due
        return list(map(self._first_query, due))

    def for_functions(self, text: str, shown: str) -> list[str]:
        """Return the queries for the signatures that `text` uses, of the contracts that have been looked up."""
        queries = []
        for contract in self._met:
            needed = _used(contract, [text])
            if all(is_shown(function, shown) for function in needed):
                continue
            if text.startswith("{") and not _is_call_of(contract, text):
                continue
            wanted = [f for f in (*needed, *self._planned(contract)) if not is_shown(f, shown)]
            names = list(dict.fromkeys(function.name for function in wanted))
            if all(re.search(rf"\b{re.escape(name.lower())}\b", shown) for name in names):
                queries.append(f"{contract.name}.{','.join(names)}")
            else:
                queries.append(f"{contract.name} abi")
        return queries

    def _first_query(self, contract: Contract) -> str:
        """Where the request's own words name all that is needed, as "supply" does, the list of names is spared."""
        words = [re.split("(?<=[a-z])[A-Z0-9]", function.name)[0].lower() for function in self._planned(contract)]
        if words and " " not in contract.name and self._words.issuperset(words) and min(map(len, words)) > 3:
            return " ".join([contract.name, *dict.fromkeys(words)])
        return contract.name

    def _planned(self, contract: Contract) -> list[Signature]:
        return _used(contract, [call for call in self._calls if _is_call_of(contract, call)])


def _is_call_of(contract: Contract, arguments: str) -> bool:
    return f'"to": "{contract.address}"' in arguments


def _used(contract: Contract, texts: Sequence[str]) -> list[Signature]:
    """Return the contract's functions that these texts quote by signature, or give as the start of raw calldata."""
    used = []
    for function in contract.functions.values():
        spelling = function.canonical.lower()
        marks = (f'"{spelling}', f"'{spelling}", f'"data": "0x{function.selector.hex()}')
        if not (contract.token and function.name in ERC20) and any(mark in text for mark in marks for text in texts):
            used.append(function)
    return used
