"""A base state that is kept in a file, and served by an Anvil."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import orjson

from chaingym.networks.evm import rules
from chaingym.networks.evm.executor.anvil import EMPTY_CHAIN
from chaingym.networks.evm.executor.node import Node
from chaingym.networks.evm.traces import ZERO_WORD
from chaingym.networks.evm.world import Contract, Token, World

STATE_FILE = "state.json"
INDEX_FILE = "index.json"  # the state's hash, and the known contracts


class StoredWorld(World):
    """A world whose whole state is in a file for `anvil --load-state`, so that most of it is read with no call."""

    def __init__(
        self, hash: str, state: Path, contracts: Iterable[Contract], settings: rules.Settings = rules.ETHEREUM
    ) -> None:
        node = Node(["--load-state", str(state), *EMPTY_CHAIN], settings)
        super().__init__(hash, node, contracts, settings=settings)
        self._state = state

    @cached_property
    def _accounts(self) -> dict[str, tuple[str, str, dict[str, str]]]:
        accounts = orjson.loads(self._state.read_bytes())["accounts"]
        return {address: (a["balance"], hex(a["nonce"]), a["storage"]) for address, a in accounts.items()}

    def _base(self, method: str, *params: str) -> str:
        if method == "eth_getCode":  # Anvil adds contracts of its own
            return super()._base(method, *params)
        balance, nonce, storage = self._accounts.get(params[0].lower(), ("0x0", "0x0", {}))
        if method == "eth_getStorageAt":
            return storage.get(params[1].lower(), ZERO_WORD)
        return {"eth_getBalance": balance, "eth_getTransactionCount": nonce}[method]


def load(folder: Path, settings: rules.Settings = rules.ETHEREUM) -> World:
    """Return the world that was built into `folder`."""
    index = orjson.loads((folder / INDEX_FILE).read_bytes())
    contracts = [Contract(**row | {"token": row["token"] and Token(*row["token"])}) for row in index["contracts"]]
    return StoredWorld(index["hash"], folder / STATE_FILE, contracts, settings)
