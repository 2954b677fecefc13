"""What the explorer says of a listed contract's functions: their names, and on request their signatures."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from chaingym.networks.evm.abi import Signature
from chaingym.networks.evm.abi.types import Param
from chaingym.networks.evm.world import Contract

ERC20 = {"name", "symbol", "decimals", "totalSupply", "balanceOf", "allowance", "approve", "transfer", "transferFrom"}
MAX_TOKEN_NAMES = 12  # A token with more has them left out, since most are for its issuer alone.
MIN_REPEATED_FIELDS = 4  # A shorter struct or list of parameters is spelt out each time.

_CALLBACK = re.compile(r"\w+Callback|onERC\w+Received")


def function_names(contract: Contract) -> Iterator[str]:
    """Yield the line that names a contract's functions, but for its constants and the callbacks that contracts call."""
    every = list(dict.fromkeys(function.name for function in contract.functions.values()))
    names = [name for name in every if not name.isupper() and not _CALLBACK.fullmatch(name)] or every
    if contract.token:
        names = ["ERC-20", *(name for name in names if name not in ERC20)]
    if contract.token and len(names) > MAX_TOKEN_NAMES:
        yield f'Functions: ERC-20, and more in "{contract.name} abi"'
    elif names:
        yield f"Functions: {' '.join(names)}"


def brief_signatures(functions: Sequence[Signature]) -> list[str]:
    """Write signatures in brief. A long list of parameters that an earlier function has too is given by that name."""
    names = [function.name for function in functions]
    first_with: dict[str, str] = {}
    lines = []
    for function in functions:
        line, parameters = _brief_signature(function), _spelt(function.inputs)
        if len(function.inputs) >= MIN_REPEATED_FIELDS and names.count(function.name) == 1:
            first = first_with.setdefault(parameters, function.name)
            if first != function.name:
                line = line.replace(parameters, f"(as in {first})", 1)
        lines.append(line)
    return lines


def _spelt(params: Iterable[Param]) -> str:
    return f"({', '.join(map(str, params))})"


def _brief_signature(function: Signature) -> str:
    """Write a signature in which a large struct is spelt out once, and after that given by its first name.

    Only a read keeps its return types. A transaction's results are not shown, and `call_contract` decodes them anyway.
    """
    text = str(function)
    if function.mutability not in ("view", "pure"):
        text = text.partition(" returns (")[0]
    for name, struct in _structs(function.inputs):
        if name and len(struct.items) >= MIN_REPEATED_FIELDS:
            spelling = _spelt(struct.items)
            before, first, after = text.partition(spelling)
            text = before + first + after.replace(spelling, f"(as in {name})")
    return text


def is_shown(function: Signature, text: str) -> bool:
    """Tell whether a text in lower case has this signature, in full or in brief."""
    forms = (str(function), _brief_signature(function), f"\n{function.name}(as in ")
    return any(form.lower() in text for form in forms)


def _structs(params: Iterable[Param]) -> Iterator[tuple[str, Param]]:
    """Yield each struct, or array's struct, with its parameter's name. One that holds another comes before it."""
    for param in params:
        element = param
        while element.kind == "array":
            element = element.items[0]
        if element.kind == "tuple":
            yield param.name, element
            yield from _structs(element.items)


def starting_with(contract: Contract, words: Collection[str]) -> list[Signature]:
    """Return the functions whose names start with one of these words, in any case."""
    starts = tuple(word.lower() for word in words)
    return [function for function in contract.functions.values() if function.name.lower().startswith(starts)]


def called(contract: Contract, names: Collection[str]) -> list[Signature]:
    """Return the functions that have these names. A name that none has stands for those that contain it."""
    functions, found = contract.functions.values(), []
    for name in map(str.lower, names):
        exact = [function for function in functions if function.name.lower() == name]
        found += exact or [function for function in functions if name in function.name.lower()]
    return list(dict.fromkeys(found))
