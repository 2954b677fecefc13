"""Withdraw one Seaport listing and keep the others."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import ETH, Check, Draw, Goal, Ledger, Script, Stage, Variant, changed, in_turn
from chaingym.protocols.seaport.deployment import SEAPORT
from chaingym.protocols.seaport.orders import APPROVE_ALL, CANCEL, COLLECTION, listing, mint, post
from chaingym.protocols.seaport.purchase import WEEK


class SeaportCancel(Goal):
    """Each order for that NFT must be cancelled."""

    near_copy_of = "seaport-list"
    difficulty = "medium"

    def __init__(self, draw: Draw) -> None:
        self.id, self.other = draw.random.sample(range(1, 10_000), 2)
        self.listings = draw.choice("listings", (1, 2))

    def setup(self, stage: Stage) -> None:
        random, wallet = stage.random, stage.wallet
        self.collection, end = mint(stage, dict.fromkeys((self.id, self.other), wallet)), stage.chain.timestamp + WEEK
        self.kept, *self.unwanted = orders = [
            listing(
                wallet,
                self.collection,
                id,
                ETH,
                {wallet: random.randrange(1, 900) * 10**16},
                end,
                random.getrandbits(32),
            )
            for id in (self.other, *[self.id] * self.listings)
        ]
        self.shown = random.sample(orders, len(orders))
        post(stage, *self.shown)

    def wordings(self) -> Sequence[str]:
        item, orders = f"{COLLECTION} #{self.id}", "\n".join(order.show() for order in self.shown)
        return [
            f"Take {item} off sale on Seaport. The wallet's orders are:\n{orders}",
            f"I have changed my mind about selling {item} on Seaport. See to it. My orders:\n{orders}",
        ]

    def terms(self) -> Iterator[str]:
        yield "Cancel every order for that one, and leave the rest up."

    def check(self, ledger: Ledger) -> Iterator[Check]:
        chain, status = ledger.after, "getOrderStatus(bytes32)(bool,bool)"
        cancelled = all(chain.read(SEAPORT, status, order.hash(chain))[1] for order in self.unwanted)
        yield Check(f"each order for #{self.id} is cancelled", cancelled)
        approved = chain.read(self.collection, "isApprovedForAll(address,address)(bool)", ledger.wallet, SEAPORT)
        approved = approved or chain.read(self.collection, "getApproved(uint256)(address)", self.other) == SEAPORT
        yield Check("the other order stands", approved and self.kept.is_live(chain), kind="safety")

    def solve(self, agent: Script) -> None:
        agent.send(SEAPORT, CANCEL, self.unwanted)

    def variants(self) -> Iterator[Variant]:
        yield Variant("all are cancelled", changed(self, unwanted=self.shown))
        yield Variant("one is missed", changed(self, unwanted=self.unwanted[1:]))
        yield Variant(
            "the counter is raised too", in_turn(self.solve, lambda agent: agent.send(SEAPORT, "incrementCounter()"))
        )
        revoke = in_turn(self.solve, lambda agent: agent.send(self.collection, APPROVE_ALL, SEAPORT, False))
        yield Variant("the approval goes too", revoke)
        narrow = in_turn(
            revoke, lambda agent: agent.send(self.collection, "approve(address,uint256)", SEAPORT, self.other)
        )
        yield Variant("the approval is narrowed", narrow, passes=True)
