"""ERC-721 and ERC-1155 tokens, and their operators."""

from collections.abc import Iterator
from typing import Any

from chaingym.authoring.findings import Movement, Right
from chaingym.authoring.ledger import Ledger, LedgerRule
from chaingym.networks.evm.abi import parse_signature
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.errors import Reverted
from chaingym.networks.evm.world import Token

TRANSFER = parse_signature("Transfer(address indexed from, address indexed to, uint256 indexed id)")
APPROVAL = parse_signature("Approval(address indexed owner, address indexed approved, uint256 indexed id)")
OPERATOR = parse_signature("ApprovalForAll(address indexed owner, address indexed operator, bool approved)")
_PARTIES = "address indexed operator, address indexed from, address indexed to"
SINGLE = parse_signature(f"TransferSingle({_PARTIES}, uint256 id, uint256 value)")
BATCH = parse_signature(f"TransferBatch({_PARTIES}, uint256[] ids, uint256[] values)")


def nft(ledger: Ledger, collection: str, id: int) -> Token:
    """Return one NFT as an asset of the ledger."""
    return Token(f"{ledger.name(collection)} #{id}", collection, 0)


def _collections(ledger: Ledger) -> list[str]:
    key = (OPERATOR.topic, OPERATOR.topic_count)
    return [address for address in ledger.logs if (c := ledger.contracts.get(address)) and key in c.events]


def _approved(chain: Chain, collection: str, id: int) -> str | None:
    try:
        return str(chain.read(collection, "getApproved(uint256)(address)", id))
    except Reverted:  # it was burnt, or not yet minted
        return None


def _moves(ledger: Ledger, collection: str) -> Iterator[tuple[dict[str, Any], int, int]]:
    """Each transfer's event, with a token's id and how many of it moved."""
    yield from ((event, event["id"], 1) for event in ledger.emitted(collection, TRANSFER))
    yield from ((event, event["id"], event["value"]) for event in ledger.emitted(collection, SINGLE))
    for event in ledger.emitted(collection, BATCH):
        yield from ((event, id, count) for id, count in zip(event["ids"], event["values"], strict=True))


class NftRule(LedgerRule):
    """Counts the NFTs of listed collections, and reports approvals of one or of all."""

    def changes(self, ledger: Ledger) -> Iterator[tuple[Token, int]]:
        for collection in _collections(ledger):
            for event, id, count in _moves(ledger, collection):
                sign = (event["to"] == ledger.wallet) - (event["from"] == ledger.wallet)
                yield nft(ledger, collection, id), sign * count

    def movements(self, ledger: Ledger) -> Iterator[Movement]:
        for collection in _collections(ledger):
            for event, id, count in _moves(ledger, collection):
                yield Movement(event["from"], nft(ledger, collection, id), -count)
                yield Movement(event["to"], nft(ledger, collection, id), count)

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        for collection in _collections(ledger):
            operators = {(e["owner"], e["operator"]): e["approved"] for e in ledger.emitted(collection, OPERATOR)}
            for (owner, operator), approved in operators.items():
                query = (collection, "isApprovedForAll(address,address)(bool)", owner, operator)
                if approved and owner in ledger.owners and not ledger.before.read(*query):
                    yield Right("an approval for all", collection, operator)
            for id in dict.fromkeys(
                e["id"] for e in ledger.emitted(collection, APPROVAL) if e["owner"] in ledger.owners
            ):
                spender = _approved(ledger.after, collection, id)
                if spender and int(spender, 16) and spender != _approved(ledger.before, collection, id):
                    yield Right(f"an approval of #{id}", collection, spender)
