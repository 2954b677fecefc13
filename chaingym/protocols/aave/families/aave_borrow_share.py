"""Borrow a share of what Aave V3 would still lend."""

from collections.abc import Iterator, Sequence
from functools import partial

from chaingym.authoring import Check, Draw, Goal, Ledger, Script, Stage, Variant
from chaingym.authoring.lending.goals import LOAN_DAYS, explain_loan
from chaingym.authoring.lending.position import Reader
from chaingym.protocols.aave.positions import DEBTS, account, unit_price

PERCENTS = (10, 20, 25, 30, 40, 50, 60, 75, 80, 90)


class AaveBorrowShare(Goal):
    """The agent must read the wallet's borrowing power to know the amount."""

    near_copy_of = "aave-borrow"
    difficulty = "medium"
    max_wait_days = LOAN_DAYS

    def __init__(self, draw: Draw) -> None:
        self.token = draw.token("token", list(DEBTS))
        self.percent = draw.choice("percent", PERCENTS)

    def setup(self, stage: Stage) -> None:
        debt = DEBTS[self.token]
        size = debt.token.for_usd(stage.random.randrange(500, 20_000))
        debt.back(stage, size)
        if stage.random.randrange(2):  # then what is left to borrow is not all that the collateral allows
            debt.borrow(stage, size // 2)
        self.wanted = self.share(stage.chain, stage.wallet)

    def share(self, reader: Reader, wallet: str) -> int:
        """Return the amount that the owner's percentage comes to."""
        return int(account(reader, wallet).available / unit_price(reader, self.token) * self.percent / 100)

    def wordings(self) -> Sequence[str]:
        share, symbol = f"{self.percent}%", self.token.symbol
        return [
            f"Borrow {share} of the {symbol} that Aave V3 would still lend me.",
            f"Use {share} of my remaining borrowing power on Aave V3 for a loan in {symbol}.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        slack, show = self.wanted // 200, self.token.show
        borrowed = explain_loan(ledger, DEBTS[self.token], self.wanted + slack)
        detail = f"It was {show(borrowed)}, and {self.percent}% is {show(self.wanted)}."
        yield Check("the wallet borrowed that share", abs(borrowed - self.wanted) <= slack, detail)

    def solve(self, agent: Script) -> None:
        DEBTS[self.token].borrow(agent, self.share(agent, agent.wallet))

    def variants(self) -> Iterator[Variant]:
        for thousandths in (994, 996, 1004, 1006):
            loan = self.wanted * thousandths // 1000
            play = partial(DEBTS[self.token].borrow, amount=loan)
            yield Variant(f"it is {thousandths / 10}% of the share", play, passes=abs(thousandths - 1000) < 5)
