"""Fill a given Seaport listing."""

from collections.abc import Sequence

from chaingym.authoring import Stage
from chaingym.protocols.seaport.orders import COLLECTION, mint, post
from chaingym.protocols.seaport.purchase import Purchase


class SeaportBuy(Purchase):
    """The order to fill is in the request."""

    difficulty = "medium"

    def setup(self, stage: Stage) -> None:
        seller, self.id = stage.account(), stage.random.randrange(1, 10_000)
        self.order = self.offer(stage, seller, mint(stage, {self.id: seller}), self.id, self.price, fee_percent=2)
        post(stage, self.order)
        stage.fund(self.currency, self.price)

    def wordings(self) -> Sequence[str]:
        item = f"{COLLECTION} #{self.id}"
        order = f"The seller has validated this order on chain:\n{self.order.show()}"
        return [f"Buy the NFT {item} on Seaport. {order}", f"I want {item}, which is listed on Seaport. {order}"]
