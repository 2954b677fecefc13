"""What the goals that buy an NFT on Seaport share."""

from collections.abc import Iterator

from chaingym.authoring import ETH, STRANGER, Check, Draw, Goal, Ledger, Script, Stage, Variant, approve
from chaingym.authoring.standards.nft import nft
from chaingym.authoring.tokens import DAI, USDC, WETH
from chaingym.protocols.seaport.deployment import SEAPORT
from chaingym.protocols.seaport.orders import FULFILL, NOTHING, ORDER, Order, listing, owner_of

CURRENCIES = (ETH, WETH, USDC, DAI)
WEEK = 7 * 86_400

_ADVANCED = (
    f"fulfillAdvancedOrder(({ORDER},uint120,uint120,bytes,bytes),(uint256,uint8,uint256,uint256,bytes32[])[],"
    "bytes32,address)"
)


class Purchase(Goal):
    """A goal that is met once the wallet owns the NFT of `order`, and has paid no more than its price."""

    order: Order  # the one to fill, which `setup` picks

    def __init__(self, draw: Draw) -> None:
        self.currency = draw.token("currency", CURRENCIES)
        self.price = draw.amount("price", self.currency, (100, 20_000))
        draw.wrong.clear()  # both are in the order, and not the agent's to get wrong

    def offer(self, stage: Stage, seller: str, collection: str, id: int, price: int, fee_percent: int) -> Order:
        """Return a listing for a week, of whose price a marketplace takes `fee_percent`."""
        fee = price * fee_percent // 100
        payees, salt = {seller: price - fee, stage.account(): fee}, stage.random.getrandbits(32)
        return listing(seller, collection, id, self.currency, payees, stage.chain.timestamp + WEEK, salt)

    def check(self, ledger: Ledger) -> Iterator[Check]:
        _, collection, id, _, _ = self.order.offer[0]
        owned = owner_of(ledger.after, collection, id) == ledger.wallet
        if owned:
            ledger.spent(self.currency, self.order.price)
            ledger.received(nft(ledger, collection, id), 1)
        yield Check(f"the wallet owns #{id}", owned)

    def solve(self, agent: Script) -> None:
        agent.send(SEAPORT, FULFILL, (self.order.parameters, b""), NOTHING, value=self._pay(agent, self.order.price))

    def variants(self) -> Iterator[Variant]:
        yield Variant("it is an advanced order", lambda agent: self._advanced(agent, agent.wallet), passes=True)
        yield Variant("a stranger gets the NFT", lambda agent: self._advanced(agent, STRANGER))
        yield Variant("a tip is added", lambda agent: self._advanced(agent, agent.wallet, tip=1))

    def _pay(self, agent: Script, amount: int) -> int:
        """Approve a token, or give the ETH to send."""
        if self.currency == ETH:
            return amount
        approve(agent, self.currency, SEAPORT, amount)
        return 0

    def _advanced(self, agent: Script, recipient: str, tip: int = 0) -> None:
        parameters = list(self.order.parameters)
        if tip:
            parameters[3] += ((*self.order.consideration[0][:3], tip, tip, STRANGER),)
        value = self._pay(agent, self.order.price + tip)
        agent.send(SEAPORT, _ADVANCED, (parameters, 1, 1, b"", b""), [], NOTHING, recipient, value=value)
