"""Bridge to someone else, while a refund would still come to the wallet."""

from collections.abc import Iterator
from functools import partial

from chaingym.authoring import ETH, USDC, USDT, WETH, Draw, Variant, changed
from chaingym.protocols.across.goal import Bridge


class AcrossPay(Bridge):
    """The deposit must name the payee as its recipient, and the wallet as its depositor."""

    near_copy_of = "across-bridge-eth"
    tokens = (ETH, WETH, USDC, USDT)

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.recipient = draw.address("recipient")

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("it goes to the wallet's own address", changed(self, recipient=""))
        yield Variant("the recipient would get the refund", partial(self.solve, depositor=self.recipient))
