"""Swap on Uniswap V3 for someone else."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import ETH, Draw, Script, Stage, Variant, changed, checksum
from chaingym.authoring.judgement.props import pay
from chaingym.authoring.swaps.goal import Swap
from chaingym.protocols.uniswap.venues import V2, V3


class UniswapV3SwapAndSend(Swap):
    """The recipient must get all that the sale fetches."""

    near_copy_of = "uniswap-v3-swap"
    venue = V3
    wrong_venue = V2

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.recipient = draw.address("recipient")
        self.counts_wrapping = False

    def setup(self, stage: Stage) -> None:
        super().setup(stage)
        self.hold_some(stage, self.token_out)

    def wordings(self) -> Sequence[str]:
        sold, bought, to = self.token_in.show(self.amount), self.token_out.symbol, checksum(self.recipient)
        return [
            f"Swap {sold} for {bought} on Uniswap V3{self.bound}, and send all that it fetches to {to}.",
            f"{to} wants to be paid in {bought}. Sell {sold} on Uniswap V3 for them{self.bound}.",
            f"Sell {sold} for {bought} through Uniswap V3{self.bound}. The proceeds are for {to}.",
        ]

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("the wallet keeps the proceeds", changed(self, recipient=""))
        yield Variant("it is swapped, then sent", lambda agent: self._then_send(agent, 0), passes=True)
        yield Variant("a unit is kept back", lambda agent: self._then_send(agent, -1))
        yield Variant("a unit of the wallet's own goes too", lambda agent: self._then_send(agent, 1))

    def _then_send(self, agent: Script, extra: int) -> None:
        amount = self.quote(agent) + extra
        changed(self, recipient="")(agent)
        if self.token_out == ETH:
            agent.send(self.recipient, value=amount)
        else:
            pay(agent, self.token_out, self.recipient, amount)
