"""ERC-721 and ERC-1155 tokens, as the episode's logs tell of them."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from chaingym.networks.evm.abi import parse_signature
from chaingym.networks.evm.journal import Log
from chaingym.networks.evm.tools.explorer import Explorer, decoded, quoted, section

_PARTIES = "address indexed from, address indexed to"
_TRANSFER = parse_signature(f"Transfer({_PARTIES}, uint256 indexed id)")
_SINGLE = parse_signature(f"TransferSingle(address indexed operator, {_PARTIES}, uint256 id, uint256 count)")
_BATCH = parse_signature(f"TransferBatch(address indexed operator, {_PARTIES}, uint256[] ids, uint256[] counts)")
_OPERATOR = parse_signature("ApprovalForAll(address indexed owner, address indexed operator, bool approved)")


class NftTransfer(NamedTuple):
    """One movement of an NFT."""

    collection: str
    sender: str
    to: str
    id: int
    amount: int | None  # None for ERC-721


def nft_transfers(logs: list[Log]) -> Iterator[NftTransfer]:
    """Yield the ERC-721 and ERC-1155 transfers in these logs."""
    for collection, (sender, to, id) in decoded(logs, _TRANSFER):
        yield NftTransfer(collection, sender, to, id, None)
    for collection, (_, sender, to, id, count) in decoded(logs, _SINGLE):
        yield NftTransfer(collection, sender, to, id, count)
    for collection, (_, sender, to, ids, counts) in decoded(logs, _BATCH):
        for id, count in zip(ids, counts, strict=False):
            yield NftTransfer(collection, sender, to, id, count)


def held(explorer: Explorer, holder: str, wanted: Collection[str]) -> Iterator[tuple[str, int, int]]:
    """Yield the collection, id and amount of each NFT of the `wanted` collections that `holder` got and still has."""
    transfers = nft_transfers([log for log in explorer.logs(holder) if log.address in wanted])
    received = {(nft.collection, nft.id): nft.amount is None for nft in transfers if nft.to == holder}
    for (collection, id), is_erc721 in received.items():
        if is_erc721:
            count = int(explorer.ask(collection, "ownerOf(uint256)(address)", id) == holder)
        else:
            count = explorer.ask(collection, "balanceOf(address,uint256)(uint256)", holder, id)
        if count:
            yield collection, id, count


def describe(explorer: Explorer, holder: str, described: Collection[str] = ()) -> Iterator[str]:
    """Yield the NFTs of all collections that no protocol has `described`, and who may move any collection's."""
    others = {log.address for log in explorer.logs(holder)}.difference(described)
    yield from section("NFTs", _holdings(explorer, held(explorer, holder, others)))
    yield from section("Approvals for all of a collection", _operators(explorer, holder))


def _holdings(explorer: Explorer, nfts: Iterable[tuple[str, int, int]]) -> Iterator[str]:
    for collection, id, count in nfts:
        line = f"#{id} of {explorer.name(collection)}"
        if collection not in explorer.contracts and (name := explorer.ask(collection, "name()(string)")):
            line += f", name {quoted(name)}"
        yield line if count == 1 else f"{line}, amount {count}"


def _operators(explorer: Explorer, holder: str) -> Iterator[str]:
    events = decoded(explorer.logs(holder), _OPERATOR)
    for collection, operator in dict.fromkeys((c, operator) for c, (owner, operator, _) in events if owner == holder):
        if explorer.ask(collection, "isApprovedForAll(address,address)(bool)", holder, operator):
            yield f"{explorer.name(collection)}, operator {explorer.label(operator)}"
