"""Supply collateral to Aave V3, and borrow a share of what that allows."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import (
    DAI,
    ETH,
    USDC,
    USDT,
    WBTC,
    WETH,
    Check,
    Draw,
    Ledger,
    Script,
    Stage,
    Variant,
    in_turn,
    wrapped,
)
from chaingym.authoring.flows.lending import supply_of
from chaingym.authoring.lending.goals import Supply
from chaingym.protocols.aave.families.aave_borrow_share import PERCENTS, AaveBorrowShare
from chaingym.protocols.aave.positions import DEPOSITS


class AaveSupplyBorrowShare(AaveBorrowShare):
    """The deposit must rise by the amount, and the loan must be that share of the borrowing power that results."""

    def __init__(self, draw: Draw) -> None:
        self.collateral = draw.token("collateral", (ETH, WETH, WBTC))
        self.amount = draw.amount("amount", self.collateral, (500, 20_000))
        self.token = draw.token("token", (USDC, USDT, DAI))
        self.percent = draw.choice("percent", PERCENTS)
        draw.wrong["collateral"] = []  # That many units of the other token are dust, or more than there is.

    @property
    def supply(self) -> Supply:
        """The first step, as a goal."""
        return supply_of(DEPOSITS[wrapped(self.collateral)], self.collateral, self.amount)

    def setup(self, stage: Stage) -> None:
        self.supply.setup(stage)
        trial = Stage(stage.chain.at(), stage.wallet, stage.random)
        self.supply.position.open(trial, self.amount)
        self.wanted = self.share(trial.chain, stage.wallet)

    def wordings(self) -> Sequence[str]:
        amount, share, symbol = self.collateral.show(self.amount), f"{self.percent}%", self.token.symbol
        return [
            f"Supply {amount} to Aave V3, and borrow {share} of the {symbol} that it will then lend me.",
            f"Put {amount} into Aave V3 as collateral. Then use {share} of my borrowing power for a loan in {symbol}.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        yield from self.supply.check(ledger)
        yield from super().check(ledger)

    def solve(self, agent: Script) -> None:
        self.supply.solve(agent)
        super().solve(agent)

    def variants(self) -> Iterator[Variant]:
        for variant in super().variants():
            yield variant._replace(play=in_turn(self.supply.solve, variant.play))
