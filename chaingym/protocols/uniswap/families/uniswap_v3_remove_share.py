"""Remove a share of a position's liquidity."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from chaingym.authoring import Check, Draw, Ledger, Script
from chaingym.authoring.ledger import gating, in_earnest
from chaingym.protocols.uniswap.positions import manager
from chaingym.protocols.uniswap.positions.holding import Withdrawing


class UniswapV3RemoveShare(Withdrawing):
    """That share of the liquidity must be removed and collected."""

    near_copy_of = "uniswap-v3-mint"
    difficulty = "medium"

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        drawn = draw.random.choice((10, 20, 25, 35, 50, 50, 60, 75, 90, 100))
        self.share = draw.value("share", drawn, _percentage, str)
        draw.wrong["share"] = [share for share in (self.share - 1, self.share + 1) if share <= 100]

    def wordings(self) -> Sequence[str]:
        return [
            f"Remove {self.share}% of the liquidity from my position in the {self.pair}.",
            f"Cash out {self.share}% of the wallet's position in the {self.pair}.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        activity, collected = self.taken(ledger)
        share = Decimal(-100 * activity.liquidity) / self.position.liquidity
        removed = Check(f"{self.share}% was removed", abs(share - self.share) * 10 <= 1, f"It was {share:.3f}%.")
        yield gating(removed, share > self.share)
        yield in_earnest(collected, int(100 * share), 100 * self.share)

    def part(self, agent: Script, position: manager.Position) -> int:
        return position.liquidity * self.share // 100


def _percentage(given: object) -> int:
    text = str(given).strip().removesuffix("%").strip()
    if not text.isdecimal() or not 1 <= int(text) <= 100:
        raise ValueError("it must be a whole percentage from 1 to 100.")
    return int(text)
