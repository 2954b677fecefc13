"""What the liquidity families share."""

from chaingym.authoring import USDC, USDT, Chain, Check, Draw, Goal, Ledger, Stage, Token, UsageError, worth
from chaingym.authoring.ledger import gating
from chaingym.authoring.swaps.market import vary_prices
from chaingym.protocols.uniswap.positions.ledger import Activity, activities
from chaingym.protocols.uniswap.positions.pair import Pair
from chaingym.protocols.uniswap.venue_v4 import VENUES

STABLES = (USDC, USDT)
FEES = (500, 3000)
TOLERANCE = 1  # percent of an amount


def near(name: str, token: Token, actual: int, wanted: int) -> Check:
    """Check that an amount is within `TOLERANCE` of the one that is wanted. More than that forfeits all credit."""
    check = Check(name, abs(actual - wanted) * 100 <= wanted * TOLERANCE, f"It was {token.show(actual)}.")
    return gating(check, actual > wanted)


class Liquidity(Goal):
    """A goal about positions in one pool of ETH and a stablecoin."""

    recipient = ""  # whom a variant names in place of the wallet
    refund = True

    def __init__(self, draw: Draw) -> None:
        named = str(draw.pinned.get("token")).strip().upper()  # which then decides the pair
        self.stable = draw.token("stable", [stable for stable in STABLES if stable.symbol == named] or STABLES)
        self.fee = draw.choice("fee", FEES, lambda fee: f"{fee / 10_000:g}")  # in percent
        draw.wrong["fee"] = [fee for fee in FEES if fee != self.fee]

    @property
    def pair(self) -> Pair:
        """The pool."""
        return Pair(self.stable, self.fee)

    def draw_amount(self, draw: Draw, token: Token, usd: int = 20_000) -> int:
        """Draw the parameter `amount`, worth up to `usd` dollars."""
        amount = draw.amount("amount", token, (100, usd))
        if not worth(token, 1) <= amount <= worth(token, 50 * usd):
            raise UsageError(
                f"The amount must be from {token.show(worth(token, 1))} to {token.show(worth(token, 50 * usd))}."
            )
        draw.wrong["amount"] = [amount * 95 // 100, amount * 103 // 100]
        return amount

    def setup(self, stage: Stage) -> None:
        vary_prices(stage, [self.stable], VENUES)
        self.write_past(stage)
        self.survey(stage.chain)

    def survey(self, chain: Chain) -> None:
        """Note the pool's price at the start."""
        self.price = self.pair.price(chain)  # at the start

    def write_past(self, stage: Stage) -> None:
        """Stage what happened in the pool before the start."""

    def touched(self, ledger: Ledger) -> list[Activity]:
        """Return what the episode did to each position in the pool, leaving out those that it opened and closed."""
        return [a for a in activities(ledger) if a.pool == self.pair.address and not a.undone]
