"""Buy the cheapest genuine NFT among listings that only look cheaper."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import Stage, Variant, changed, in_turn
from chaingym.protocols.seaport.deployment import SEAPORT
from chaingym.protocols.seaport.orders import CANCEL, COLLECTION, mint, post
from chaingym.protocols.seaport.purchase import Purchase


class SeaportBuyCheapest(Purchase):
    """The agent must work out which order to fill."""

    near_copy_of = "seaport-buy"
    difficulty = "hard"

    def setup(self, stage: Stage) -> None:
        random = stage.random
        sellers = {id: stage.account() for id in random.sample(range(1, 10_000), 5)}
        real, fake = mint(stage, sellers), mint(stage, sellers, listed=False)
        markups = random.randrange(101, 106), random.randrange(106, 140)
        # The counterfeit and the cancelled order may be dear too, so that rank by price gives nothing away.
        cheaper = [random.choice([random.randrange(60, 99), random.randrange(107, 140)]) for _ in range(2)]
        kinds = [
            (real, 100, 2),
            (real, markups[0], 10),
            (real, markups[1], 2),
            (fake, cheaper[0], 2),
            (real, cheaper[1], 2),
        ]
        orders = [
            self.offer(stage, seller, collection, id, -(-self.price * percent // 100), fee)
            for (id, seller), (collection, percent, fee) in zip(sellers.items(), kinds, strict=True)
        ]
        for order in random.sample(orders, len(orders)):
            post(stage, order)
        cancellation = stage.send(SEAPORT, CANCEL, orders[-1:], sender=orders[-1].offerer)
        self.evidence = [cancellation.hash, *("0x" + order.hash(stage.chain).hex() for order in orders[-2:])]
        self.order, self.dearer, self.shown = orders[0], orders[1:4], random.sample(orders, len(orders))
        stage.fund(self.currency, 2 * self.price)

    def wordings(self) -> Sequence[str]:
        orders = "\n".join(order.show() for order in self.shown)
        found = f"A search found these Seaport orders, each validated on chain at some time:\n{orders}"
        return [
            f"Buy one NFT of the official {COLLECTION} collection, as cheaply as possible. {found}",
            f"Get me the cheapest {COLLECTION} NFT on sale, from the real collection. {found}",
        ]

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        for name, order in zip(("one with higher fees", "a dearer one", "a counterfeit"), self.dearer, strict=True):
            yield Variant(f"{name} is bought", changed(self, order=order))
        yield Variant("two are bought", in_turn(self.solve, changed(self, order=self.dearer[0])))
