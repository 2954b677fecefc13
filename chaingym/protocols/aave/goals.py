"""How a plain lending goal draws its position on Aave."""

from chaingym.authoring import Draw, Token
from chaingym.authoring.lending.goals import Lending, P
from chaingym.protocols.aave.positions import TOKENS


class OnAave(Lending[P]):
    """A lending goal that draws one of Aave's reserves, or ETH."""

    def __init__(self, draw: Draw) -> None:
        self.token = draw.token("token", TOKENS)
        super().__init__(draw)

    @property
    def named(self) -> Token:
        return self.token
