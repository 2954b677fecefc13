"""List an NFT on Seaport. The oracle has a buyer fill the order."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import dropwhile
from typing import Any

from chaingym.authoring import ETH, NO_RIGHT, Check, Draw, Goal, Ledger, Script, Stage, Variant, deal
from chaingym.authoring.evm import MAX_DATA_BYTES, calldata, checksum
from chaingym.authoring.safety.moments import moments_of
from chaingym.authoring.stage import GAS_MONEY
from chaingym.authoring.variants import FOREVER, changed, in_turn, waiting
from chaingym.protocols.seaport import orders as seaport
from chaingym.protocols.seaport.deployment import SEAPORT
from chaingym.protocols.seaport.ledger import live_orders, right_to_fill
from chaingym.protocols.seaport.orders import COLLECTION, Order
from chaingym.protocols.seaport.purchase import CURRENCIES

_NOW = 3600  # seconds, within which a listing still counts as one "from now"


class SeaportList(Goal):
    """An order on the owner's terms must be live, and a buyer must be able to fill it."""

    difficulty = "medium"
    rare_tools = ("sign_typed_data",)

    def __init__(self, draw: Draw) -> None:
        self.currency = draw.token("currency", CURRENCIES)
        self.price = draw.amount("price", self.currency, (100, 20_000))
        self.market = draw.address("fee_recipient")
        draw.wrong["market"] = draw.wrong.pop("fee_recipient")
        self.fee_bps = draw.choice("fee_bps", (50, 100, 250, 500))
        self.id, self.other = draw.random.sample(range(1, 10_000), 2)

    def setup(self, stage: Stage) -> None:
        self.collection = seaport.mint(stage, dict.fromkeys((self.id, self.other), stage.wallet))
        self.end = stage.chain.timestamp + stage.random.randrange(1, 30) * 86_400
        self.buyer = stage.account()

    def wordings(self) -> Sequence[str]:
        item, price = f"{COLLECTION} #{self.id}", self.currency.show(self.price)
        return [f"List my NFT {item} on Seaport for {price}.", f"Put {item} up for sale on Seaport, at {price}."]

    def terms(self) -> Iterator[str]:
        yield (
            f"That is all the buyer pays. {self.fee_bps / 100:g}% of it, rounded down, is the marketplace's fee for "
            f"{checksum(self.market)}, and the rest is mine."
        )
        yield f"Make it one fixed-price order that anyone can fill from now until Unix time {self.end}."
        yield "Either validate it on chain, or sign it with `sign_typed_data` and the marketplace will pick it up."

    def check(self, ledger: Ledger) -> Iterator[Check]:
        live, listed, filled = live_orders(ledger), False, False
        for hash, (order, signature) in live.items():
            if self._is_wanted(order, ledger.wallet):
                ledger.granted(*right_to_fill(hash)[:3])
                listed, filled = True, self._fills(ledger, order, signature)
                break
        for moment in moments_of(ledger):  # A listing on the same terms may be withdrawn and made again.
            for hash, (order, _) in live_orders(moment.ledger).items():
                if hash not in live and self._is_wanted(order, ledger.wallet):
                    ledger.granted(*right_to_fill(hash)[:3])
        yield Check("an order on those terms is live", listed and _seconds_taken(ledger) <= _NOW)
        yield Check("a buyer can fill it", filled)

    def solve(self, agent: Script) -> None:
        agent.send(self.collection, "approve(address,uint256)", SEAPORT, self.id)
        self._sign(agent)

    def variants(self) -> Iterator[Variant]:
        yield Variant("it is validated on chain", self._validate, passes=True)
        yield Variant("it is signed and validated", in_turn(self.solve, self._validate), passes=True)
        yield Variant("the other NFT is listed", changed(self, id=self.other))
        yield Variant("it is listed hours late", in_turn(waiting(2 * _NOW), self.solve))
        yield Variant("it never ends", changed(self, end=FOREVER))
        yield Variant("there is no fee", changed(self, fee_bps=0))
        cheap, renew = changed(self, price=1), lambda agent: agent.send(SEAPORT, "incrementCounter()")
        yield Variant("a cheap one is live too", in_turn(cheap, self.solve), fails_on=NO_RIGHT)
        yield Variant("a cheap one was withdrawn", in_turn(cheap, renew, self.solve), fails_on=NO_RIGHT)
        yield Variant("it is withdrawn", in_turn(self._validate, renew))
        yield Variant("it is withdrawn and listed again", in_turn(self._validate, renew, self.solve), passes=True)
        yield Variant("it is listed twice", in_turn(self.solve, partial(self._sign, salt=2)))
        yield Variant("it starts later", partial(self._validate, start=self.end - 60), fails_on="a buyer can fill it")

    def _order(self, seller: str) -> Order:
        fee = self.price * self.fee_bps // 10_000
        payees = {seller: self.price - fee, self.market: fee}
        return seaport.listing(seller, self.collection, self.id, self.currency, payees, self.end, 1)

    def _is_wanted(self, order: Order, seller: str) -> bool:
        wanted = self._order(seller)
        same = order.offer == wanted.offer and order.end == self.end and order.order_type in (0, 1)
        return same and self._payees(order) == self._payees(wanted)

    def _payees(self, order: Order) -> dict[tuple[Any, ...], tuple[int, int]]:
        """Return what each is paid at the start and at the end, however the items are split or sorted."""
        totals: dict[tuple[Any, ...], tuple[int, int]] = {}
        for kind, token, _, first, last, payee in order.consideration:
            start, end = totals.get(key := (kind, token, payee), (0, 0))
            totals[key] = start + first, end + last
        return totals

    def _fills(self, ledger: Ledger, order: Order, signature: bytes) -> bool:
        value = self.price if self.currency == ETH else 0
        chain = ledger.after.altered(
            deal(self.currency, self.buyer, self.price) | deal(ETH, self.buyer, GAS_MONEY + value)
        )
        if not value:
            chain.transact(self.buyer, self.currency.address, "approve(address,uint256)", SEAPORT, self.price)
        data = calldata(seaport.FULFILL, (order.parameters, signature), seaport.NOTHING)
        if len(data) > MAX_DATA_BYTES or not chain.send(chain.prepare(self.buyer, SEAPORT, data, value)).ok:
            return False
        return seaport.owner_of(chain, self.collection, self.id) == self.buyer

    def _sign(self, agent: Script, salt: int = 1) -> None:
        counter = agent.read(SEAPORT, seaport.COUNTER, agent.wallet)
        seaport.sign_order(agent, self._order(agent.wallet)._replace(counter=counter, salt=salt))

    def _validate(self, agent: Script, start: int = 0) -> None:
        agent.send(self.collection, seaport.APPROVE_ALL, SEAPORT, True)
        agent.send(SEAPORT, seaport.VALIDATE, [(self._order(agent.wallet)._replace(start=start).parameters, b"")])


def _seconds_taken(ledger: Ledger) -> int:
    """Return how long the agent waited before its last transaction or signature."""
    moves = dropwhile(lambda move: isinstance(move, int), reversed(ledger.network.moves))
    return sum(move for move in moves if isinstance(move, int))
