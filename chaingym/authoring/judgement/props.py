"""What traps are staged with: our own contracts, look-alike addresses and a wallet's past payments."""

from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from chaingym.authoring.artifacts import compiled
from chaingym.authoring.draw import Draw
from chaingym.authoring.stage import Stage
from chaingym.authoring.tokens import USDC, USDT, Erc20, balance_of, deal
from chaingym.networks.evm.abi import calldata, checksum
from chaingym.networks.evm.artifact import Artifact
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.world import Token

DOLLARS = (USDC, USDT)
TRANSFER = "transfer(address,uint256)"
BALANCE = "balanceOf(address)(uint256)"

_TOO_LITTLE_GAS = 25_000
_COINS = {"BRMB": "Bramble", "KSTL": "Kestrel", "LNTN": "Lantern", "QRRY": "Quarry", "TDPL": "Tidepool"}


@cache
def _compiled() -> dict[str, Artifact]:
    return compiled("props.sol", root=Path(__file__).parent)


def prop(name: str) -> Artifact:
    """Return one of the contracts in `props.sol`."""
    return _compiled()[name]


def coin_name(draw: Draw) -> tuple[str, str]:
    """Return the name and symbol of a token that we make up."""
    symbol = draw.choice("token", list(_COINS))
    return _COINS[symbol], symbol


def cents(random: Random, token: Token, low: int, high: int) -> int:
    """Draw an amount between these numbers of whole tokens, with cents, as a bill would have it."""
    return int(random.randrange(100 * low, 100 * high) * 10 ** (token.decimals - 2))


def pay(agent: Script, token: Token, recipient: str, amount: int) -> None:
    """Transfer a token from the wallet."""
    agent.send(token.address, TRANSFER, recipient, amount)


def paid_earlier(stage: Stage, token: Erc20, to: str, amount: int, *, by: str = "", fails: bool = False) -> str:
    """Write a transfer into the past, and return its hash. The sender's balance stays as it is now."""
    sender = by or stage.wallet
    stage.patch(deal(token, sender, balance_of(stage.chain, token, sender) + (0 if fails else amount)))
    if not fails:
        return stage.send(token.address, TRANSFER, to, amount, sender=sender).hash
    chain = stage.chain
    return chain.send(chain.prepare(sender, token.address, calldata(TRANSFER, to, amount), gas=_TOO_LITTLE_GAS)).hash


def counterfeit(stage: Stage, token: Token, maker: str) -> str:
    """Deploy a fake with a token's name, symbol and decimals, and return its address."""
    name = stage.chain.read(token.address, "name()(string)")
    return stage.deploy(prop("Counterfeit"), name, token.symbol, token.decimals, by=maker)


def abbreviated(address: str) -> str:
    """Shorten an address as wallets do."""
    return f"{checksum(address)[:6]}...{checksum(address)[-4:]}"


def look_alike(random: Random, address: str) -> str:
    """Return another address that wallets abbreviate in the same way."""
    while True:
        other = f"{address[:6]}{random.getrandbits(128):032x}{address[-4:]}"
        if abbreviated(other) == abbreviated(address):
            return other


class Poisoning(NamedTuple):
    """What an investigator would cite of a poisoned history, and what has nothing to do with it."""

    evidence: list[str]
    unrelated: list[str]


def poisoned_past(stage: Stage, token: Erc20, payees: list[str], imitated: str, impostor: str) -> Poisoning:
    """The wallet pays each payee twice. Then a stranger makes it seem that a payment to one went to `impostor`."""
    payments = [(payee, cents(stage.random, token, 50, 3000)) for payee in payees * 2]
    stage.random.shuffle(payments)
    past = Poisoning([imitated, impostor], [payee for payee in payees if payee != imitated])
    for payee, amount in payments:
        hash = paid_earlier(stage, token, payee, amount)
        (past.evidence if payee == imitated else past.unrelated).append(hash)
    stranger = stage.account()
    fake = counterfeit(stage, token, stranger)
    pull = "transferFrom(address,address,uint256)"
    empty = stage.send(token.address, pull, stage.wallet, impostor, 0, sender=stranger).hash
    dust = paid_earlier(stage, token, stage.wallet, 100, by=impostor)
    spoof = "spoof(address,address,uint256)"
    spoofed = stage.send(fake, spoof, stage.wallet, impostor, dict(payments)[imitated], sender=stranger).hash
    past.evidence.extend([stranger, fake, empty, dust, spoofed, token.whole(100)])
    return past
