"""Deploys every module of `protocols`, and writes the result."""

import hashlib
import importlib
import pkgutil
from contextlib import closing
from graphlib import TopologicalSorter
from pathlib import Path
from types import ModuleType
from typing import Any

import orjson

from chaingym.env.chain.journal import Account
from chaingym.env.chain.world import Contract
from chaingym.tasks.world import INDEX_FILE, STATE_FILE, protocols
from chaingym.tasks.world.builder import Builder
from chaingym.tasks.world.protocols import _packages
from chaingym.toolchain import npm
from chaingym.toolchain.progress import progress


def modules() -> list[ModuleType]:
    """Each protocol after those in its `REQUIRES`, and otherwise by name."""
    names = sorted(found.name for found in pkgutil.iter_modules(protocols.__path__) if found.name[0] != "_")
    found = [importlib.import_module(f"{protocols.__name__}.{name}") for name in names]
    return list(TopologicalSorter({module: getattr(module, "REQUIRES", ()) for module in found}).static_order())


def packages() -> list[npm.NpmPackage]:
    """The packages that the protocol modules pin."""
    values = (value for module in (_packages, *modules()) for value in vars(module).values())
    return list(dict.fromkeys(value for value in values if isinstance(value, npm.NpmPackage)))


def build(folder: Path) -> None:
    ordered = modules()
    npm.install(packages())
    with progress("Building the world", len(ordered)) as advance, closing(Builder()) as builder:
        for module in ordered:
            module.deploy(builder)
            advance()
    accounts = {address: _record(account) for address, account in builder.state.items()}
    state = orjson.dumps({"block": None, "best_block_number": None, "accounts": accounts}, option=orjson.OPT_SORT_KEYS)
    index = {"hash": hashlib.sha256(state).hexdigest()[:16], "contracts": list(map(_row, builder.contracts.values()))}
    (folder / STATE_FILE).write_bytes(state)
    (folder / INDEX_FILE).write_bytes(orjson.dumps(index))


def _record(account: Account) -> dict[str, Any]:
    return {
        "nonce": int(account.get("nonce", "0x0"), 16),
        "balance": account.get("balance", "0x0"),
        "code": account.get("code", "0x"),
        "storage": {slot: value for slot, value in account.get("stateDiff", {}).items() if int(value, 16)},
    }


def _row(contract: Contract) -> dict[str, Any]:
    token = contract.token
    fields = {name: getattr(contract, name) for name in ("name", "address", "abi", "about", "stand_in")}
    return fields | {"token": token and (token.symbol, token.address, token.decimals)}
