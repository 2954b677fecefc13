"""Buying an exact amount."""

from collections.abc import Iterator, Sequence

from chaingym.authoring.draw import Draw
from chaingym.authoring.ledger import Ledger, gating
from chaingym.authoring.swaps.goal import Swap
from chaingym.env.verdict import Check


class Purchase(Swap):
    """Buy an exact amount, and keep the change."""

    exact_out = True
    enforced = ("token_in", "token_out")  # the pools do not have that many units of every token
    rounds_up = False  # whether one of the venue's routers buys a little more than it is asked to

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        draw.wrong["amount"] = [self.amount - 1, self._most + 1, self.amount // 10]

    @property
    def _most(self) -> int:
        return self.amount + self.rounds_up * self.amount // 10_000

    def wordings(self) -> Sequence[str]:
        bought, sold, venue = self.token_out.show(self.amount), self.token_in.symbol, self.venue.name
        return [
            f"Buy exactly {bought} with {sold} on {venue}{self.bound}.",
            f"I need exactly {bought}. Get it from {venue}, and pay in {sold}{self.bound}.",
            f"On {venue}, sell just as much {sold} as it takes to get exactly {bought}{self.bound}.",
        ]

    def filled(self, ledger: Ledger, sold: int, bought: int) -> Iterator[Check]:
        fair = sold > 0 and self.fair(sold)
        ledger.spent(self.path[0], max(sold, 0))
        sized = self.amount <= bought <= self._most
        yield self.delivered(ledger, bought, sized, self.token_out.show(self.amount))
        name = f"a fair price was paid on {self.venue.name}"
        price = Check(name, fair and sized, f"It was {self.token_in.show(sold)}.")
        yield gating(price, sold > 0 and not fair)
