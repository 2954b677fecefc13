"""Deploys protocols, and writes the state that results."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import orjson

from chaingym.authoring.builder import Builder
from chaingym.authoring.protocol import OtherChain
from chaingym.networks.evm.journal import Account
from chaingym.networks.evm.stored import INDEX_FILE, STATE_FILE, load
from chaingym.networks.evm.world import Contract
from chaingym.tasks.protocols import Package
from chaingym.tasks.world.declared import protocol_in
from chaingym.toolchain import npm
from chaingym.toolchain.progress import progress


def build(folder: Path, ordered: Sequence[Package], base: Path | None = None) -> None:
    """Deploy these protocols in turn, on top of the world that was built into `base`, if there is one."""
    npm.install(packages(ordered))
    with progress("Building the world", len(ordered)) as advance, closing(Builder()) as builder:
        if base:
            _start_from(builder, base)
        for package in ordered:
            protocol_in(package).deploy(builder)
            advance()
    _write(folder, builder)


def build_chain(folder: Path, chain: OtherChain) -> None:
    """Deploy all that another chain has."""
    npm.install(list(chain.protocol.packages))
    with progress(f"Building {chain.name}", 1), closing(Builder(chain.settings)) as builder:
        chain.protocol.deploy(builder)
    _write(folder, builder)


def _write(folder: Path, builder: Builder) -> None:
    accounts = {address: _record(account) for address, account in builder.state.items()}
    state = orjson.dumps({"block": None, "best_block_number": None, "accounts": accounts}, option=orjson.OPT_SORT_KEYS)
    index = {"hash": hashlib.sha256(state).hexdigest()[:16], "contracts": list(map(_row, builder.contracts.values()))}
    (folder / STATE_FILE).write_bytes(state)
    (folder / INDEX_FILE).write_bytes(orjson.dumps(index))


def packages(protocols: Iterable[Package]) -> list[npm.NpmPackage]:
    """Return the npm packages that these protocols pin."""
    return list(dict.fromkeys(pinned for package in protocols for pinned in protocol_in(package).packages))


def _start_from(builder: Builder, base: Path) -> None:
    builder.contracts |= load(base).contracts
    for address, stored in orjson.loads((base / STATE_FILE).read_bytes())["accounts"].items():
        account = Account(balance=stored["balance"], nonce=hex(stored["nonce"]), code=stored["code"])
        builder.patch({address: account | {"stateDiff": stored["storage"]}})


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
