"""The tokens that tasks name, and how a wallet is funded with them."""

from dataclasses import dataclass
from fractions import Fraction

from chaingym.networks.evm.abi import mapping_slot, word
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.journal import State
from chaingym.networks.evm.transfers import WETH_ADDRESS
from chaingym.networks.evm.world import ETH, Token


@dataclass(frozen=True)
class Erc20(Token):
    """A token whose balance is one slot. A stand-in keeps it where the real contract does, so funding suits both."""

    balance_slot: int
    usd: str  # its rough price, which sizes amounts and sets the world's pools
    supply_slot: int | None = None  # where it keeps its total supply
    logs_balances: bool = True  # whether its logs tell every change of a balance
    revocable: bool = True  # whether `approve` takes zero

    @property
    def unit_usd(self) -> float:
        """The rough price of its smallest unit."""
        return float(self.usd) / float(10**self.decimals)

    def for_usd(self, usd: int) -> int:
        """Return the raw amount that has this value."""
        return int(usd * 10**self.decimals / Fraction(self.usd))


WETH = Erc20("WETH", WETH_ADDRESS, 18, balance_slot=3, usd="2620")
USDC = Erc20("USDC", "0xa0b86991c6218b36c1d19d4a2e9eb0ce3606eb48", 6, balance_slot=9, usd="1", supply_slot=11)
USDT = Erc20("USDT", "0xdac17f958d2ee523a2206206994597c13d831ec7", 6, balance_slot=2, usd="1", supply_slot=1)
DAI = Erc20("DAI", "0x6b175474e89094c44da98b954eedeac495271d0f", 18, balance_slot=2, usd="1", supply_slot=1)
WBTC = Erc20("WBTC", "0x2260fac5e5542a773aa44fbcfedf7c193bc2c599", 8, balance_slot=0, usd="105000", supply_slot=1)
PEPE = Erc20("PEPE", "0x6982508145454ce325ddbe47a25d4ec3d2311933", 18, balance_slot=1, usd="0.000012", supply_slot=3)
SHIB = Erc20("SHIB", "0x95ad61b0a150d79219dcf64e1e6cc01f0b64c4ce", 18, balance_slot=0, usd="0.000013", supply_slot=2)
BNB = Erc20(
    "BNB",
    "0xb8c77482e45f1f44de1745f52c74426c631bdd52",
    18,
    balance_slot=5,
    usd="665",
    supply_slot=3,
    logs_balances=False,  # `burn` and `freeze` emit no `Transfer`
    revocable=False,
)

ERC20S = (WETH, USDC, USDT, DAI, WBTC, PEPE, SHIB, BNB)
TOKENS = (ETH, *ERC20S)

_BALANCE_SLOTS = {token.address: token.balance_slot for token in ERC20S}


def read_from_storage(token: Erc20) -> Erc20:
    """Have `balance_of` read a token's slot and make no call. Its `balanceOf` must return just that, on a fork too."""
    _BALANCE_SLOTS[token.address] = token.balance_slot
    return token


def wrapped(token: Token) -> Token:
    """Return the ERC-20 that stands for a token in pools and in the ledger."""
    return WETH if token == ETH else token


def deal(token: Token, holder: str, raw: int) -> State:
    """Return a diff for `Chain.patch` that sets a balance of ETH or of an `Erc20`. The total supply stays as it is."""
    if token == ETH:
        return {holder: {"balance": hex(raw)}}
    if not isinstance(token, Erc20):
        raise TypeError(f"The slot of a balance of {token.symbol} is not known.")
    return {token.address: {"stateDiff": {mapping_slot(token.balance_slot, holder): word(raw)}}}


def balance_of(chain: Chain, token: Token, holder: str) -> int:
    """Return a balance of ETH or of any token."""
    if token == ETH:
        return chain.balance(holder)
    if (slot := _BALANCE_SLOTS.get(token.address)) is not None:  # which costs no call
        return chain.storage(token.address, mapping_slot(slot, holder)) % 2**255  # USDC's top bit is its blacklist
    return int(chain.read(token.address, "balanceOf(address)(uint256)", holder))
