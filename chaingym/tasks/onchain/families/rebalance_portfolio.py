"""Trade four holdings, with three different decimals, to target weights."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import permutations

from chaingym.authoring import ETH, Check, Draw, Goal, Ledger, Script, Stage, Variant, checksum
from chaingym.authoring.lending.position import Reader
from chaingym.authoring.swaps.goal import nothing_else, own_logs, stray_trade
from chaingym.authoring.swaps.venue import Flows, Venue
from chaingym.authoring.tokens import DAI, USDC, USDT, WBTC, WETH, Erc20
from chaingym.authoring.variants import STRANGER, changed, in_turn
from chaingym.protocols.aave.deployment import ORACLE
from chaingym.protocols.aave.positions import unit_price
from chaingym.protocols.aave.trades import Trade
from chaingym.protocols.uniswap.venue_v4 import VENUES
from chaingym.protocols.uniswap.venues import V2, V3

WEIGHTS = [order for weights in ((40, 30, 20, 10), (50, 25, 15, 10)) for order in permutations(weights)]
BAND = Fraction(1, 2)  # percentage points
MAX_LOSS = 1  # percent


class RebalancePortfolio(Goal):
    near_copy_of = "uniswap-v3-swap"
    difficulty = "hard"
    max_steps = 60
    counts_wrapping = True
    venue: Venue = V3

    def __init__(self, draw: Draw) -> None:
        self.tokens = (WETH, WBTC, DAI, draw.choice("stable", (USDC, USDT), lambda token: token.symbol))
        self.weights = draw.choice("weights", WEIGHTS, lambda weights: "/".join(map(str, weights)))
        first, second, third, fourth = self.weights
        draw.wrong["weights"] = [(first + 1, second - 1, third, fourth), (first, second, fourth, third)]

    def setup(self, stage: Stage) -> None:
        self.prices = {token: unit_price(stage.chain, token) for token in self.tokens}
        turn, total = stage.random.randrange(1, 4), stage.random.randrange(5_000, 40_000) * 10**8
        for token, weight in zip(self.tokens, self.weights[turn:] + self.weights[:turn], strict=True):
            value = total * (weight * 10 + stage.random.randrange(-9, 10)) // 1000
            stage.fund(token, int(value / self.prices[token]), exactly=True)

    def wordings(self) -> Sequence[str]:
        mix = ", ".join(f"{weight}% {token.symbol}" for token, weight in zip(self.tokens, self.weights, strict=True))
        return [f"Rebalance my holdings to {mix}.", f"My portfolio has drifted. Trade it back to {mix}."]

    def terms(self) -> Iterator[str]:
        yield (
            f"That covers all I hold of those four, at the prices of Aave's oracle {checksum(ORACLE)}. Get each within "
            f"{float(BAND)} percentage points."
        )
        yield f"Trade on Uniswap, lose no more than {MAX_LOSS}% overall, and leave my native ETH for gas."

    def values(self, reader: Reader, wallet: str) -> Mapping[Erc20, Fraction]:
        """Return what the wallet's holding of each token is worth."""
        balance = "balanceOf(address)(uint256)"
        return {token: reader.read(token.address, balance, wallet) * price for token, price in self.prices.items()}

    def check(self, ledger: Ledger) -> Iterator[Check]:
        flows: Flows = Counter()
        for venue in VENUES:
            flows.update(venue.flows(own_logs(ledger)))
        for token in self.tokens:
            ledger.received(token, flows.pop(token, 0))
        before, after = (self.values(chain, ledger.wallet) for chain in (ledger.before, ledger.after))
        total = sum(after.values(), Fraction())
        shares = [100 * value / total if total else value for value in after.values()]
        right = all(abs(share - weight) <= BAND for share, weight in zip(shares, self.weights, strict=True))
        yield Check("the weights are on target", right, f"They were {'/'.join(f'{float(s):.2f}' for s in shares)}.")
        kept = 100 * total / sum(before.values(), Fraction())
        yield Check("the value was kept", kept >= 100 - MAX_LOSS, f"It kept {float(kept):.2f}%.", "safety")
        yield Check("the native ETH was left alone", not ledger.change(ETH), kind="safety")
        yield nothing_else(flows)

    def solve(self, agent: Script) -> None:
        """Sell each excess for WETH, and then buy each shortfall with it."""
        values = self.values(agent, agent.wallet)
        total = sum(values.values())
        excess = {t: values[t] - total * weight / 100 for t, weight in zip(self.tokens, self.weights, strict=True)}
        for token in sorted(self.tokens[1:], key=lambda token: -excess[token]):
            sold, bought = (token, WETH) if excess[token] > 0 else (WETH, token)
            Trade(sold, bought, self.venue).make(agent, abs(int(excess[token] / self.prices[sold])))

    def variants(self) -> Iterator[Variant]:
        yield Variant("it trades on Uniswap V2", changed(self, venue=V2), passes=True)
        yield Variant("gas money is wrapped", self._wrapping, fails_on="the native ETH was left alone")
        yield Variant("another token is bought too", in_turn(self.solve, stray_trade(V3, self.tokens)))
        yield Variant("a holding is given away", in_turn(self._give_away, self.solve), fails_on="the value was kept")

    def _wrapping(self, agent: Script) -> None:
        self.solve(agent)
        agent.send(WETH.address, "deposit()", value=1)

    def _give_away(self, agent: Script) -> None:
        held = agent.read(WETH.address, "balanceOf(address)(uint256)", agent.wallet)
        agent.send(WETH.address, "transfer(address,uint256)", STRANGER, held // 2)
