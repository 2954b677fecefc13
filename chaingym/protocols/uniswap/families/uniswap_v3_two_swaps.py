"""Two swaps in a row on Uniswap V3, the second with a share of what the first fetched."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import ERC20S, ETH, WETH, Check, Draw, Goal, Ledger, Script, Stage, Variant, wrapped
from chaingym.authoring.ledger import exactly, gating
from chaingym.authoring.swaps.goal import Sale, bought_back, nothing_else, own_logs
from chaingym.authoring.swaps.market import vary_prices
from chaingym.authoring.variants import STRANGER, changed, in_turn
from chaingym.protocols.uniswap.venues import V3

ROUTES = [(a, via, b) for a, b in V3.paths for via in ERC20S if via not in (a, b, WETH)]


class UniswapV3TwoSwaps(Goal):
    """Each sale must be of the right amount, and at a fair price."""

    near_copy_of = "uniswap-v3-swap"
    enforced = ("token_in",)  # As many units of another token may be more than a pool takes.
    difficulty = "medium"

    def __init__(self, draw: Draw) -> None:
        self.token_in, self.via, self.token_out = draw.tokens(("token_in", "via", "token_out"), ROUTES)
        self.amount = draw.amount("amount", self.token_in, (100, 20_000))
        self.percent = draw.choice("percent", (100, 75, 50, 25))
        draw.wrong["percent"] = [self.percent - 1, self.percent + 1]
        self.counts_wrapping = self.token_out == ETH

    def legs(self, passed_on: int = 0) -> tuple[Sale, Sale]:
        """Return the two sales."""
        return Sale(V3, self.token_in, self.via, self.amount), Sale(V3, self.via, self.token_out, passed_on)

    def setup(self, stage: Stage) -> None:
        first, second = self.legs()
        vary_prices(stage, [*first.path, *second.path], [V3])
        first.setup(stage)
        first.hold_some(stage, self.via)
        self.market = first.market
        self.legs(first.quote(self.market) * self.percent // 100)[1].seen(self.market).check_size()

    def wordings(self) -> Sequence[str]:
        sold, via, bought = self.token_in.show(self.amount), self.via.symbol, self.token_out.symbol
        share = "all" if self.percent == 100 else f"{self.percent}%"
        return [
            f"On Uniswap V3, swap {sold} for {via}, then {share} of the {via} that you got for {bought}.",
            f"Sell {sold} for {via} on Uniswap V3. With {share} of the proceeds, buy {bought} there.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        first, second = (leg.seen(self.market) for leg in self.legs())
        flows, got = first.flows(ledger), V3.paid_out(own_logs(ledger), first.path[-1])
        sold, kept, bought = -flows.pop(first.path[0], 0), flows.pop(first.path[-1], 0), flows.pop(second.path[-1], 0)
        ledger.spent(wrapped(self.token_in), min(sold, self.amount))
        ledger.received(self.via, max(kept, 0))
        yield exactly(f"{self.token_in.show(self.amount)} was sold", self.token_in, sold, self.amount)
        fetched = Check(f"it fetched enough {self.via.symbol}", first.fair(got), f"It was {self.via.show(got)}.")
        yield gating(fetched, first.undersold(sold, got))
        second.amount, wanted = got - kept, got * self.percent // 100
        right = second.amount > 0 and wanted - wanted // 10_000 <= second.amount <= wanted + (self.percent < 100)
        resold = Check(f"{self.percent}% of that was sold", right, f"It was {self.via.show(second.amount)}.")
        yield gating(resold, second.amount > wanted)
        sized = right and sold == self.amount and fetched.passed
        enough = sized and second.fair(bought)
        yield gating(second.delivered(ledger, bought, enough, f"enough {self.token_out.symbol}"), sized and not enough)
        flows[first.path[0]] = bought_back(ledger, [V3], first.path[0])
        last = second.path[-1]  # The first swap's route may pass through it, so each transaction counts as a whole.
        flows[last] = sum(min(0, V3.flows(receipt.logs)[last]) for receipt in ledger.receipts)
        yield nothing_else(flows)

    def solve(self, agent: Script) -> None:
        first, second = self.legs(self.legs()[0].quote(agent) * self.percent // 100)
        first.solve(agent)
        second.solve(agent)

    def variants(self) -> Iterator[Variant]:
        first, second = self.legs(self.legs()[0].quote(self.market) * self.percent // 100)
        yield Variant("the middle token is skipped", Sale(V3, self.token_in, self.token_out, self.amount).solve)
        yield Variant("the proceeds go to a stranger", in_turn(first.solve, changed(second, recipient=STRANGER)))
        both = (changed(leg, second_router=True) for leg in (first, second))
        yield Variant("both go through the Universal Router", in_turn(*both), passes=True)
