"""A stand-in for Chainlink's ETH/USD feed, with a fixed answer."""

from fractions import Fraction
from pathlib import Path

from chaingym.authoring import WETH, Artifact, Builder, Erc20, compiled

ETH_FEED = "0x5f4ec3df9cbd43714fe2740f5e3616155c5b8419"


def deploy(builder: Builder) -> None:
    """Deploy the feed of ether's price."""
    builder.place(ETH_FEED, _feed(), "ETH / USD", _answer(WETH))
    builder.register("Chainlink ETH/USD", ETH_FEED, _feed().abi, "Price feed of ether in dollars", stand_in=True)


def feed(builder: Builder, token: Erc20) -> str:
    """Return a feed of a token's price in dollars. Only ether's is at mainnet's address."""
    if token == WETH:
        return ETH_FEED
    return builder.create(_feed(), f"{token.symbol} / USD", _answer(token))


def _feed() -> Artifact:
    return compiled("feeds.sol", root=Path(__file__).parent)["PriceFeed"]


def _answer(token: Erc20) -> int:
    return int(Fraction(token.usd) * 10**8)
