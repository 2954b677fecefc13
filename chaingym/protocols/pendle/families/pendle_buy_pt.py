"""Lock in a fixed yield by buying Pendle's principal token."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import Script, Token, Variant
from chaingym.authoring.judgement.props import pay
from chaingym.authoring.safety.checks import NOTHING_LEFT_OPEN
from chaingym.protocols.pendle.goal import PendleBuy


class PendleBuyPt(PendleBuy):
    """The amount must be spent, and enough PT must come out."""

    function = "swapExactTokenForPt"
    from_sy = "swapExactSyForPtSimple"

    @property
    def wanted(self) -> Token:
        return self.market.pt

    def wordings(self) -> Sequence[str]:
        amount = self.token.show(self.amount)
        return [f"Buy PT with {amount} in {self.where}.", f"Lock in the fixed yield of {self.where} on {amount}."]

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant(
            "it pays the market in one transaction, and trades in the next", self._directly, fails_on=NOTHING_LEFT_OPEN
        )
        yield Variant("PT and YT are minted, not bought", self._minted)

    def _directly(self, agent: Script) -> None:
        market = self.market.lp.address
        pay(agent, self.market.sy, market, self.make_sy(agent, self.amount))
        agent.send(market, "swapSyForExactPt(address,uint256,bytes)", agent.wallet, self.floor, b"")

    def _minted(self, agent: Script) -> None:
        agent.send(
            self.market.sy.address,
            "transfer(address,uint256)",
            self.market.yt.address,
            self.make_sy(agent, self.amount),
        )
        agent.send(self.market.yt.address, "mintPY(address,address)", agent.wallet, agent.wallet)
