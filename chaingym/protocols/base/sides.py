"""The two chains that the bridge joins, with what is where on each."""

from dataclasses import replace
from typing import NamedTuple

from chaingym.authoring import ADMIN, ETH, USDC, WETH, Erc20, Token
from chaingym.authoring.evm import ETHEREUM as ETHEREUM_SETTINGS
from chaingym.authoring.evm import Settings
from chaingym.authoring.tokens import read_from_storage
from chaingym.protocols.across.deployment import SPOKE_POOL


class Side(NamedTuple):
    """One end of the bridge."""

    name: str  # as the tools' argument `network` has it
    settings: Settings
    pool: str  # Across's SpokePool
    admin: str  # the account from which that pool takes the list of refunds
    weth: Erc20
    usdc: Erc20

    def __str__(self) -> str:
        return self.name.title()

    @property
    def other(self) -> "Side":
        """The bridge's other end."""
        return BASE if self == ETHEREUM else ETHEREUM

    def token(self, like: Token) -> Erc20:
        """Return this chain's own ERC-20 for ETH, WETH or USDC."""
        return self.usdc if like.symbol == "USDC" else self.weth

    def holding(self, like: Token) -> Token:
        """As `token`, but ETH stays ETH."""
        return ETH if like == ETH else self.token(like)

    def carried(self, address: str) -> Erc20 | None:
        """Return the token at this address, if it is one that the relayer carries."""
        return {self.weth.address: self.weth, self.usdc.address: self.usdc}.get(address)


ETHEREUM = Side("ethereum", ETHEREUM_SETTINGS, SPOKE_POOL, ADMIN, WETH, USDC)
BASE = Side(
    name="base",
    settings=Settings(chain_id=8453, base_fee=5 * 10**6, block_seconds=2),
    pool="0x09aea4b2242abc8bb4bb78d537a67a245a7bec64",
    admin="0x4200000000000000000000000000000000000007",  # the messenger that brings Ethereum's calls to Base
    weth=read_from_storage(replace(WETH, address="0x4200000000000000000000000000000000000006")),
    usdc=read_from_storage(replace(USDC, address="0x833589fcd6edb6e08f4c7c32d4f71b54bda02913")),
)
SIDES = (ETHEREUM, BASE)
