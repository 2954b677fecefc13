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
    allowance_slot: int | None = None  # where it keeps allowances. They are then read and written with no call

    @property
    def unit_usd(self) -> float:
        """The rough price of its smallest unit."""
        return float(self.usd) / float(10**self.decimals)

    def for_usd(self, usd: int) -> int:
        """Return the raw amount that has this value."""
        return int(usd * 10**self.decimals / Fraction(self.usd))


class PlainToken(Token):
    """A token whose `Transfer` logs tell every change of a balance, so that the ledger need not call it."""


WETH = Erc20("WETH", WETH_ADDRESS, 18, balance_slot=3, usd="2620", allowance_slot=4)
USDC = Erc20(
    "USDC", "0xa0b86991c6218b36c1d19d4a2e9eb0ce3606eb48", 6, balance_slot=9, usd="1", supply_slot=11, allowance_slot=10
)
USDT = Erc20(
    "USDT", "0xdac17f958d2ee523a2206206994597c13d831ec7", 6, balance_slot=2, usd="1", supply_slot=1, allowance_slot=5
)
DAI = Erc20(
    "DAI", "0x6b175474e89094c44da98b954eedeac495271d0f", 18, balance_slot=2, usd="1", supply_slot=1, allowance_slot=3
)
WBTC = Erc20(
    "WBTC",
    "0x2260fac5e5542a773aa44fbcfedf7c193bc2c599",
    8,
    balance_slot=0,
    usd="105000",
    supply_slot=1,
    allowance_slot=2,
)
PEPE = Erc20(
    "PEPE",
    "0x6982508145454ce325ddbe47a25d4ec3d2311933",
    18,
    balance_slot=1,
    usd="0.000012",
    supply_slot=3,
    allowance_slot=2,
)
SHIB = Erc20(
    "SHIB",
    "0x95ad61b0a150d79219dcf64e1e6cc01f0b64c4ce",
    18,
    balance_slot=0,
    usd="0.000013",
    supply_slot=2,
    allowance_slot=1,
)
BNB = Erc20(
    "BNB",
    "0xb8c77482e45f1f44de1745f52c74426c631bdd52",
    18,
    balance_slot=5,
    usd="665",
    supply_slot=3,
    logs_balances=False,  # `burn` and `freeze` emit no `Transfer`
    revocable=False,
    allowance_slot=7,
)

ERC20S = (WETH, USDC, USDT, DAI, WBTC, PEPE, SHIB, BNB)
TOKENS = (ETH, *ERC20S)

READ_ALLOWANCE = "allowance(address,address)(uint256)"

_BALANCE_SLOTS = {token.address: token.balance_slot for token in ERC20S}
_ALLOWANCE_SLOTS = {token.address: token.allowance_slot for token in ERC20S if token.allowance_slot is not None}


def read_from_storage(token: Erc20) -> Erc20:
    """Have `balance_of` read a token's slot and make no call. Its `balanceOf` must return just that, on a fork too."""
    keeps_balances_at(token.address, token.balance_slot)
    return token


def keeps_balances_at(address: str, slot: int) -> None:
    """Do what `read_from_storage` does for a token that cannot be dealt, such as a pool's shares."""
    _BALANCE_SLOTS[address] = slot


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


def allow(token: Erc20, owner: str, spender: str, raw: int) -> State:
    """Return a diff for `Chain.patch` that sets an allowance. It leaves no log, so `lookup` does not list it."""
    if token.allowance_slot is None:
        raise TypeError(f"The slot of an allowance of {token.symbol} is not known.")
    return {token.address: {"stateDiff": {mapping_slot(token.allowance_slot, owner, spender): word(raw)}}}


def allowance(chain: Chain, token: str, owner: str, spender: str) -> int:
    """Return how much of an owner's token a spender may take."""
    if token in _ALLOWANCE_SLOTS:
        return chain.storage(token, mapping_slot(_ALLOWANCE_SLOTS[token], owner, spender))
    return int(chain.read(token, READ_ALLOWANCE, owner, spender))


def balance_of(chain: Chain, token: Token, holder: str) -> int:
    """Return a balance of ETH or of any token."""
    if token == ETH:
        return chain.balance(holder)
    if (slot := _BALANCE_SLOTS.get(token.address)) is not None:  # which costs no call
        return chain.storage(token.address, mapping_slot(slot, holder)) % 2**255  # USDC's top bit is its blacklist
    return int(chain.read(token.address, "balanceOf(address)(uint256)", holder))
