"""A world whose state is a real chain's at one block, read from the user's node through a shared caching proxy."""

import dataclasses
import hashlib
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from chaingym.env.options import FORK_URL, Options, read_fork_url
from chaingym.errors import InfrastructureError, UsageError
from chaingym.networks.evm.executor.anvil import REPLY_SECONDS, Anvil, Call, RpcError
from chaingym.networks.evm.executor.node import ATTEMPTS, Node
from chaingym.networks.evm.fork.link import Link
from chaingym.networks.evm.world import World

_worlds: dict[tuple[str, int, str], World] = {}  # by the embedded world's hash, the block and the URL


class ForkNode(Node):
    """An Anvil that forks the user's node. A read that the node failed must never pass for the EVM's own answer."""

    takes_turns = False  # its requests mostly wait for the fork's node, and share what Anvil has read from it

    def __init__(self, link: Link) -> None:
        super().__init__(())
        self.link = link

    def args(self) -> list[str]:
        return [
            *("--fork-url", self.link.address(), "--fork-block-number", str(self.link.block)),
            # The proxy retries and caches.
            *("--retries", "0", "--timeout", str(REPLY_SECONDS * 1000), "--no-rate-limit", "--no-storage-caching"),
        ]

    def batch(self, calls: Sequence[Call]) -> list[Any]:
        for _ in range(ATTEMPTS):
            anvil: Anvil | None = self._anvil
            try:
                return super().batch(calls)
            except RpcError as error:
                if not self.link.lost(str(error)):
                    raise
            self._discard(anvil)  # its proxy went with the process that started it, so another is started
        raise InfrastructureError(f"The fork's proxy was lost {ATTEMPTS} times in a row.")


def fork_world(embedded: World, options: Options) -> World:
    """Return the fork that the options ask for, with the contracts that `embedded` lists. A process opens it once."""
    assert options.fork_block is not None
    block = options.fork_block
    if options.fork_url:
        url = options.fork_url.get_secret_value()
    elif text := os.environ.get(FORK_URL, "").strip():
        url = read_fork_url(text).get_secret_value()
    elif used := [url for _, number, url in list(_worlds) if number == block]:
        url = used[-1]
    else:
        raise UsageError(f"A fork at block {block} needs its node's URL. Set {FORK_URL}, or give --fork-url.")
    if (key := (embedded.hash, block, url)) not in _worlds:
        _worlds.setdefault(key, _open(embedded, Link(url, block)))
    return _worlds[key]


def _open(embedded: World, link: Link) -> World:
    """Make a fork's world. It lists those of our contracts that the chain has, and none is a stand-in there."""
    if (chain_id := int(link.request("eth_chainId"), 16)) not in (1, 31337):  # the second is a local node's
        raise UsageError(f"The fork's node is on chain {chain_id}. The tasks need Ethereum mainnet, which is chain 1.")
    if (header := link.request("eth_getBlockByNumber", hex(link.block), False)) is None:
        raise UsageError(f"The fork's node has no block {link.block}. Give a --fork-block that it has.")
    failed = threading.Event()

    def exists(address: str) -> bool:
        try:
            return not failed.is_set() and link.request("eth_getCode", address) != "0x"
        except InfrastructureError:
            failed.set()
            raise

    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(exists, embedded.contracts))
    listed = [c for c, there in zip(embedded.contracts.values(), found, strict=True) if there]
    if not listed:
        raise UsageError(f"The fork's node has none of mainnet's contracts at block {link.block}.")
    world = World(
        hashlib.sha256(f"{embedded.hash} {header['hash']}".encode()).hexdigest()[:16],
        ForkNode(link),
        [dataclasses.replace(contract, stand_in=False) for contract in listed],
        link.block,
        int(header["timestamp"], 16),
    )
    world.forked = True
    world.describers = embedded.describers
    return world
