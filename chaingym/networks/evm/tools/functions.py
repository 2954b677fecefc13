"""What the explorer says of a listed contract's functions: their names, and on request their signatures."""

from collections.abc import Collection, Iterator

from chaingym.networks.evm.abi import Signature
from chaingym.networks.evm.world import Contract

ERC20 = {"name", "symbol", "decimals", "totalSupply", "balanceOf", "allowance", "approve", "transfer", "transferFrom"}
MAX_TOKEN_NAMES = 12  # A token with more has them left out, since most are for its issuer alone.


def function_names(contract: Contract) -> Iterator[str]:
    """Yield the line that names a contract's functions, but for its constants."""
    every = list(dict.fromkeys(function.name for function in contract.functions.values()))
    names = [name for name in every if not name.isupper()] or every
    if contract.token:
        names = ["ERC-20", *(name for name in names if name not in ERC20)]
    if contract.token and len(names) > MAX_TOKEN_NAMES:
        yield f'Functions: ERC-20, and more in "{contract.name} abi"'
    elif names:
        yield f"Functions: {', '.join(names)}"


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
