"""NFTs of our own collection, and Seaport's orders."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from chaingym.authoring import ETH, Script, Stage, Token, compiled
from chaingym.authoring.evm import ETHEREUM, ZERO_ADDRESS, Artifact, Chain, checksum
from chaingym.protocols.seaport.deployment import SEAPORT

COLLECTION = "Lanterns"
NATIVE, ERC20, ERC721 = 0, 1, 2
NOTHING = "0x" + "00" * 32

_ITEM = {
    "itemType": "uint8",
    "token": "address",
    "identifierOrCriteria": "uint256",
    "startAmount": "uint256",
    "endAmount": "uint256",
}
TYPES = {
    "OrderComponents": {
        **{"offerer": "address", "zone": "address", "offer": "OfferItem[]", "consideration": "ConsiderationItem[]"},
        **{"orderType": "uint8", "startTime": "uint256", "endTime": "uint256", "zoneHash": "bytes32"},
        **{"salt": "uint256", "conduitKey": "bytes32", "counter": "uint256"},
    },
    "ConsiderationItem": _ITEM | {"recipient": "address"},
    "OfferItem": _ITEM,
}
DOMAIN = {"name": "Seaport", "version": "1.6", "chainId": ETHEREUM.chain_id, "verifyingContract": SEAPORT}

_OFFERED = ",".join(_ITEM.values())
ORDER = f"(address,address,({_OFFERED})[],({_OFFERED},address)[],uint8,uint256,uint256,bytes32,uint256,bytes32,uint256)"
VALIDATE = f"validate(({ORDER},bytes)[])"
FULFILL = f"fulfillOrder(({ORDER},bytes),bytes32)"
COUNTER = "getCounter(address)(uint256)"
APPROVE_ALL = "setApprovalForAll(address,bool)"
CANCEL = f"cancel({ORDER}[])"


class Order(NamedTuple):
    """Seaport's `OrderComponents`, with each item as a tuple."""

    offerer: str
    zone: str
    offer: tuple[tuple[Any, ...], ...]
    consideration: tuple[tuple[Any, ...], ...]
    order_type: int
    start: int
    end: int
    zone_hash: str | bytes
    salt: int
    conduit_key: str | bytes
    counter: int

    @classmethod
    def from_message(cls, message: Mapping[str, Any]) -> "Order":
        """Read an order from the message of its typed data."""
        order = cls(*message.values())
        offer, asked = (tuple(tuple(item.values()) for item in message[side]) for side in ("offer", "consideration"))
        return order._replace(offer=offer, consideration=asked)

    def message(self) -> dict[str, Any]:
        """Return the order as the message of its typed data."""
        return dict(zip(TYPES["OrderComponents"], self, strict=True)) | {
            "offer": [dict(zip(_ITEM, item, strict=True)) for item in self.offer],
            "consideration": [dict(zip(TYPES["ConsiderationItem"], item, strict=True)) for item in self.consideration],
        }

    @property
    def parameters(self) -> tuple[Any, ...]:
        """`OrderParameters`, which has the number of consideration items in place of the counter."""
        return (*self[:-1], len(self.consideration))

    @property
    def price(self) -> int:
        """All that a buyer pays, to the seller and to others."""
        return sum(item[3] for item in self.consideration)

    def hash(self, chain: Chain) -> bytes:
        """Return the hash by which Seaport knows the order."""
        return bytes(chain.read(SEAPORT, f"getOrderHash({ORDER})(bytes32)", self))

    def is_live(self, chain: Chain) -> bool:
        """Whether Seaport takes it now or may later. A missing approval is no bar: the next one revives the order."""
        if self.end <= chain.timestamp or self.counter < chain.read(SEAPORT, COUNTER, self.offerer):
            return False
        status = chain.read(SEAPORT, "getOrderStatus(bytes32)(bool,bool,uint256,uint256)", self.hash(chain))
        _, cancelled, filled, size = status
        return not cancelled and not 0 < size <= filled

    def show(self) -> str:
        """Write the order as a marketplace's API gives it."""
        return json.dumps(_shown(self.message()), separators=(",", ":"))


def _shown(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _shown(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_shown, value))
    return checksum(value) if isinstance(value, str) and len(value) == 42 else str(value)


def listing(
    seller: str, collection: str, id: int, currency: Token, payees: Mapping[str, int], end: int, salt: int
) -> Order:
    """Return an order that offers one NFT to anyone at a fixed price. The seller's counter is taken to be 0."""
    kind = NATIVE if currency == ETH else ERC20
    asked = tuple((kind, currency.address, 0, amount, amount, payee) for payee, amount in payees.items() if amount)
    offer = ((ERC721, collection, id, 1, 1),)
    return Order(seller, ZERO_ADDRESS, offer, asked, 0, 0, end, NOTHING, salt, NOTHING, 0)


def post(stage: Stage, *orders: Order) -> None:
    """Have the offerer approve Seaport and validate these orders, so that they need no signature."""
    seller, collection = orders[0].offerer, orders[0].offer[0][1]
    stage.send(collection, APPROVE_ALL, SEAPORT, True, sender=seller)
    stage.send(SEAPORT, VALIDATE, [(order.parameters, b"") for order in orders], sender=seller)


def sign_order(agent: Script, order: Order) -> bytes:
    """Sign an order with the wallet."""
    return agent.sign(DOMAIN, TYPES, order.message())


@cache
def _contracts() -> dict[str, Artifact]:
    return compiled("collection.sol", root=Path(__file__).parent)


def mint(stage: Stage, holders: Mapping[int, str], *, listed: bool = True) -> str:
    """Deploy a collection with these tokens, and return its address. `lookup` knows it only if it is `listed`."""
    artifact = _contracts()["Collection"]
    collection = stage.deploy(artifact, COLLECTION, list(holders), list(holders.values()))
    if listed:
        stage.register(COLLECTION, collection, artifact, "An NFT collection, ERC-721")
    return collection


def owner_of(chain: Chain, collection: str, id: int) -> str:
    """Return the owner of an NFT."""
    return str(chain.read(collection, "ownerOf(uint256)(address)", id))
