"""Across: where it delivers, and how a deposit is made and read."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from chaingym.authoring import ETH, ZERO_ADDRESS, Ledger, Script, Token, approve, encode, parse_signature, wrapped
from chaingym.protocols.across.deployment import SPOKE_POOL

DEPOSITED = parse_signature(
    "FundsDeposited(bytes32 input_token, bytes32 output_token, uint256 amount, uint256 output, uint256 indexed chain,"
    " uint256 indexed id, uint32 quoted, uint32 deadline, uint32 exclusive_until, bytes32 indexed depositor,"
    " bytes32 recipient, bytes32 relayer, bytes message)"
)
DEPOSIT_NOW = "depositNow(bytes32,bytes32,bytes32,bytes32,uint256,uint256,uint256,bytes32,uint32,uint32,bytes)"
_DEPOSIT_V3 = "depositV3(address,address,address,address,uint256,uint256,uint256,address,uint32,uint32,uint32,bytes)"


class Destination(NamedTuple):
    """A chain that Across delivers to, with its addresses of the tokens."""

    name: str
    id: int
    addresses: dict[str, str]  # by the symbol on Ethereum
    decimals: int | None = None  # where they are not as on Ethereum

    def token(self, sent: Token) -> Token:
        """Return the token that is delivered there for one that is sent from Ethereum."""
        symbol = wrapped(sent).symbol
        return Token(symbol, self.addresses[symbol], self.decimals or sent.decimals)


def _tokens(weth: str, usdc: str, usdt: str) -> dict[str, str]:
    return {"WETH": weth, "USDC": usdc, "USDT": usdt}


_OP_STACK_WETH = "0x4200000000000000000000000000000000000006"
# The addresses are those in Across's own list, @across-protocol/constants.
DESTINATIONS = (
    Destination(
        "Optimism",
        10,
        _tokens(
            _OP_STACK_WETH, "0x0b2c639c533813f4aa9d7837caf62653d097ff85", "0x94b008aa00579c1307b0ef2c499ad98a8ce58e58"
        ),
    ),
    Destination(
        "Base",
        8453,
        _tokens(
            _OP_STACK_WETH, "0x833589fcd6edb6e08f4c7c32d4f71b54bda02913", "0xfde4c96c8593536e31f229ea8f37b2ada2699bb2"
        ),
    ),
    Destination(
        "Arbitrum",
        42161,
        _tokens(
            "0x82af49447d8a07e3bd95bd0d56f35241523fbab1",
            "0xaf88d065e77c8cc2239327c5edb3a432268e5831",
            "0xfd086bc7cd5c481dcc9c85ebe478a1c0b69fcbb9",
        ),
    ),
    Destination(
        "Polygon",
        137,
        _tokens(
            "0x7ceb23fd6bc0add59e62ac25578270cff1b9f619",
            "0x3c499c542cef5e3811e1192ce70d8cc03d5c3359",
            "0xc2132d05d31c914a87c6611c10748aeb04b58e8f",
        ),
    ),
    Destination(
        "BSC",
        56,
        _tokens(
            "0x2170ed0880ac9a755fd29b2688956bd959f933f8",
            "0x8ac76a51cc950d9822d68b83fe1ad97b32cd580d",
            "0x55d398326f99059ff775485246999027b3197955",
        ),
        decimals=18,
    ),
)


class Deposit(NamedTuple):
    """What a depositor decides. A `bytes32` that is no padded address is kept whole, so it equals none."""

    depositor: str
    recipient: str
    token: str
    output_token: str
    amount: int
    output: int
    chain: int
    lifetime: int  # seconds from the deposit to its fill deadline
    relayer: str = ZERO_ADDRESS
    exclusive: int = 0  # for how many seconds only that relayer may fill it
    message: bytes = b""


def deposit(agent: Script, paid_in: Token, order: Deposit, *, newer: bool = False, pool: str = SPOKE_POOL) -> None:
    """Make a deposit with `depositV3`, or with the `newer` `depositNow`, which counts times from its own block."""
    if paid_in != ETH:
        approve(agent, paid_in, pool, order.amount)
    value = order.amount if paid_in == ETH else 0
    if newer:
        agent.send(pool, DEPOSIT_NOW, *now_arguments(order), value=value)
    else:
        now = agent.read(pool, "getCurrentTime()(uint256)")
        times = now, now + order.lifetime, order.exclusive
        agent.send(pool, _DEPOSIT_V3, *order[:7], order.relayer, *times, order.message, value=value)


def now_arguments(order: Deposit) -> list[object]:
    """Return the arguments of `depositNow`, which takes each address as a `bytes32`."""
    values = *order[:7], order.relayer, order.lifetime, order.exclusive, order.message
    return [encode("address", value) if isinstance(value, str) else value for value in values]


def deposits(ledger: Ledger) -> Iterator[Deposit]:
    """Yield each deposit that was made in the episode."""
    for time, event in ledger.timed(SPOKE_POOL, DEPOSITED):
        yield read_deposit(event, time)


def read_deposit(event: dict[str, Any], time: int) -> Deposit:
    """Read the fields of a deposit's event, which was emitted at this time."""

    def address(field: str) -> str:
        return f"0x{int.from_bytes(event[field]):040x}"

    return Deposit(
        address("depositor"),
        address("recipient"),
        address("input_token"),
        address("output_token"),
        event["amount"],
        event["output"],
        event["chain"],
        event["deadline"] - time,
        address("relayer"),
        max(event["exclusive_until"] - time, 0),
        event["message"],
    )
