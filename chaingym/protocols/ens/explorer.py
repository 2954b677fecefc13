"""The .eth names that an address holds, wrapped or not, and its primary name."""

from collections.abc import Iterator

from chaingym.authoring.evm import MAX_NAME_CHARS, Explorer, keccak, nfts, quoted, section
from chaingym.protocols.ens.deployment import REGISTRAR, REGISTRY, WRAPPER, namehash

COLLECTIONS = (REGISTRAR, WRAPPER)

_RESOLVER = "resolver(bytes32)(address)"
_EXPIRES = "nameExpires(uint256)(uint256)"
_ETH_NODE = namehash("eth")
_REVERSE_NODE = namehash("addr.reverse")


def describe(explorer: Explorer, holder: str) -> Iterator[str]:
    """Yield the lines that show a holder's names."""
    return section("ENS names", _names(explorer, holder))


def _names(explorer: Explorer, holder: str) -> Iterator[str]:
    if name := _primary_name(explorer, holder):
        yield f"primary name {quoted(name)}"
    for collection, id, _ in nfts.held(explorer, holder, COLLECTIONS):
        # The wrapper's id is the name's node, and the registrar's is the hash of its label.
        node = id.to_bytes(32) if collection == WRAPPER else keccak(_ETH_NODE + id.to_bytes(32))
        labels = _labels(explorer.ask(WRAPPER, "names(bytes32)(bytes)", node) or b"")
        line = f"#{id} of {explorer.name(collection)}"
        if labels:
            line = f"{quoted(b'.'.join(labels).decode(errors='replace'))}, {line}"
        if collection == REGISTRAR or labels[1:] == [b"eth"]:
            label_hash = id if collection == REGISTRAR else int.from_bytes(keccak(labels[0]))
            line += f", expiry {explorer.time(explorer.chain.read(REGISTRAR, _EXPIRES, label_hash))}"
        yield line


def _labels(encoded: bytes) -> list[bytes]:
    """Split a name in DNS's encoding, which has a length before each label."""
    labels = []
    while encoded and encoded[0]:
        labels.append(encoded[1 : 1 + encoded[0]])
        encoded = encoded[1 + encoded[0] :]
    return labels


def _primary_name(explorer: Explorer, holder: str) -> str | None:
    """Return the holder's primary name. Anyone can claim any, so it counts only if it resolves to the holder."""
    node = keccak(_REVERSE_NODE + keccak(holder[2:].encode()))
    resolver = explorer.entry(holder, REGISTRY, _RESOLVER, node)
    name: str | None = explorer.ask(resolver, "name(bytes32)(string)", node) if resolver else None
    if not name or len(name) > MAX_NAME_CHARS:
        return None
    resolver = explorer.chain.read(REGISTRY, _RESOLVER, namehash(name))
    if explorer.ask(resolver, "addr(bytes32)(address)", namehash(name)) != holder:
        return None
    return name
