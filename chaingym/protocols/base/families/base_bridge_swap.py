"""Bridge to Base, wait for the funds, and swap them there."""

from collections.abc import Iterator, Mapping, Sequence

from chaingym.authoring import ETH, USDC, Check, Draw, Ledger, Script, Stage, Token, Variant, changed, in_turn
from chaingym.authoring.safety.checks import PROTECTED
from chaingym.authoring.swaps.goal import Sale
from chaingym.protocols.base.goal import USD, OnTwoChains, Route
from chaingym.protocols.base.sides import BASE, ETHEREUM
from chaingym.protocols.base.transfers import Transfer
from chaingym.protocols.base.uniswap import VENUE


class BaseBridgeSwap(OnTwoChains):
    """The amount must cross, and all that arrives must be sold on Base at a fair price."""

    pairs: Sequence[tuple[Token, Token]] = ((USDC, ETH), (USDC, BASE.weth), (ETH, BASE.usdc))
    enforced = ("amount",)  # Too little may arrive to sell.
    sale_changes: Mapping[str, object] = {}  # what a variant changes in the reference's swap

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.token, self.token_out = draw.pair("token", "token_out", self.pairs)
        self.amount = draw.amount("amount", self.token, USD)
        draw.wrong["token"] = draw.wrong["token_out"] = []  # Base has no third token.

    def setup(self, stage: Stage) -> None:
        super().setup(stage)
        stage.fund(self.token, self.amount)
        # It has some there already, so that its balance is not the same as what arrives.
        stage.on(BASE.name).fund(BASE.holding(self.token), self.amount // 50)
        self.market = stage.on(BASE.name).chain.at()

    def wordings(self) -> Sequence[str]:
        amount, bought = self.token.show(self.amount), self.token_out.symbol
        return [
            f"Bridge {amount} from Ethereum to Base, and swap all that arrives for {bought} on Uniswap there.",
            f"Move {amount} from Ethereum over to Base. Once it lands, sell what landed for {bought} on Uniswap.",
            f"I want {bought} on Base. Take {amount} over from Ethereum, and spend what arrives on Uniswap there.",
        ]

    def routes(self) -> Mapping[Route, int]:
        return {(ETHEREUM, ETHEREUM.token(self.token)): self.amount}

    def _sale(self, amount: int) -> Sale:
        return Sale(VENUE, BASE.holding(self.token), self.token_out, amount).seen(self.market)

    def outcome(self, ledger: Ledger, filled: Sequence[Transfer]) -> Iterator[Check]:
        crossed, arrived = self.crossed(filled, ETHEREUM)
        yield crossed
        # To bridge less does not shrink the sale that is due.
        yield from self._sale(arrived if crossed.passed else self.least_for(self.amount)).check(ledger.on(BASE.name))

    def solve(self, agent: Script) -> None:
        output = self.bridge(agent, ETHEREUM, self.token, self.amount)
        self.wait_for_fill(agent)
        changed(self._sale(output), **self.sale_changes)(agent.on(BASE.name))

    def can_skip(self, tool: str, arguments: object) -> bool:
        """A small amount of ETH can be sold from the gas money before it arrives."""
        return tool == "wait" and self.token == ETH

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        output = self.amount - self.fee(self.amount)
        yield Variant("the swap sets no limit", changed(self, sale_changes={"asked": 0}), fails_on=PROTECTED)
        yield Variant("a unit more than arrived is sold", changed(self, sale_changes={"amount": output + 1}))
        yield Variant("a unit less than arrived is sold", changed(self, sale_changes={"amount": output - 1}))
        yield Variant("the dearer pool is used", changed(self, sale_changes={"venue": VENUE.tier(3000)}), passes=True)
        little = 10**6 if self.token == ETH else 10**14
        back = Sale(VENUE, self.token_out, BASE.token(self.token), little).solve
        yield Variant("some is bought back", in_turn(self.solve, lambda agent: back(agent.on(BASE.name))))
        if self.token == USDC:
            other = BASE.weth if self.token_out == ETH else ETH
            yield Variant("ETH and WETH are confused", changed(self, token_out=other))
