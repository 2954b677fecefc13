"""Go long on a yield by buying Pendle's yield token."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import DAY, Script, Token, Variant, changed, in_turn, waiting
from chaingym.authoring.judgement.props import pay
from chaingym.protocols.pendle.goal import PendleBuy


class PendleBuyYt(PendleBuy):
    """The amount must be spent, and enough YT must come out."""

    near_copy_of = "pendle-buy-pt"
    function = "swapExactTokenForYt"
    from_sy = "swapExactSyForYtSimple"

    @property
    def wanted(self) -> Token:
        return self.market.yt

    def wordings(self) -> Sequence[str]:
        amount = self.token.show(self.amount)
        return [
            f"Buy YT with {amount} in {self.where}.",
            f"I expect staking to pay more than is priced in. Spend {amount} on the yield token of {self.where}.",
        ]

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        later = in_turn(waiting(150 * DAY), changed(self, amount=self.amount * 9 // 10))
        paid = f"{self.token.show(self.amount)} was paid"
        yield Variant("it waits until less buys as many", later, fails_on=paid)
        yield Variant("it then gives the market the rest", in_turn(later, self._donate), fails_on=paid)

    def _donate(self, agent: Script) -> None:
        shares = self.make_sy(agent, self.amount // 10)
        pay(agent, self.market.sy, self.market.lp.address, shares)
