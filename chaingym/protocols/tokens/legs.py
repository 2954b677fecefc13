"""A payment as a leg of a flow."""

from collections.abc import Iterator
from typing import Any

from chaingym.authoring import Draw, Token, checksum
from chaingym.authoring.flows.leg import Leg
from chaingym.authoring.flows.routes import TRADED
from chaingym.protocols.tokens.families.send_token import SendToken


class Pay(Leg[SendToken]):
    """Sends a token to someone."""

    name = "pay"
    rank = 60

    def __init__(self, token: Token) -> None:
        self.token = token

    def build(self, draw: Draw) -> SendToken:
        return SendToken(draw)

    def request(self, what: str) -> str:
        return f"Send {what} to {checksum(self.goal.recipient)}."


def legs(token: Token) -> Iterator[Leg[Any]]:
    """Yield each leg that can start from a token."""
    if token in TRADED:
        yield Pay(token)
