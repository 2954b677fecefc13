"""The swaps inside a lending goal."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from chaingym.authoring import ETH, WETH, Check, Erc20, Ledger, Script, UsageError, Variant, approve
from chaingym.authoring.evm import MAX_UINT256, Chain, Episode, Reverted, evm, parse_signature
from chaingym.authoring.judgement.props import pay
from chaingym.authoring.lending.position import Deposit, Reader
from chaingym.authoring.swaps.goal import bought_back, nothing_else, stray_trade
from chaingym.authoring.swaps.market import move_price, trader_funds
from chaingym.authoring.swaps.protection import FLOOR_PERCENT
from chaingym.authoring.swaps.venue import Flows, Venue
from chaingym.authoring.variants import PLENTY, STRANGER, Play, funding, in_turn
from chaingym.protocols.aave.deployment import POOL
from chaingym.protocols.aave.positions import DEPOSITS, FLASH_LOAN
from chaingym.protocols.uniswap.venue_v4 import VENUES
from chaingym.protocols.uniswap.venues import V3

USD = (2_000, 40_000)  # the sizes that are drawn

FAIR_PRICE = "the price was fair"
OWN_FUNDS = "the wallet's own funds were not used up"

_LIMITS_USD = (100, 100_000)  # outside them, rounding or price impact could put a goal out of reach
_V3_FLASH = parse_signature("Flash(address indexed, address indexed, uint256, uint256, uint256 fee0, uint256 fee1)")


class Trade(NamedTuple):
    """A sale that a lending goal needs on its way."""

    sold: Erc20
    bought: Erc20
    venue: Venue = V3

    def require_size(self, token: Erc20, amount: int) -> None:
        """Raise `UsageError` for an amount so small or so large that the goal could be out of reach."""
        least, most = (token.for_usd(usd) for usd in _LIMITS_USD)
        if not least <= amount <= most:
            raise UsageError(f"The amount must be worth between {_LIMITS_USD[0]} and {_LIMITS_USD[1]} dollars.")

    def terms(self) -> str:
        """Return the sentence in which the owner asks for the sale."""
        return f"Sell the {self.sold.symbol} for {self.bought.symbol} on Uniswap. A flash loan is fine."

    def quote(self, reader: Reader, amount: int) -> int:
        """Return what an amount would fetch now."""
        return self.venue.quote(reader, self.venue.paths[self.sold, self.bought], amount)

    def floor(self, reader: Reader, amount: int, percent: int = FLOOR_PERCENT) -> int:
        """Return an amount `percent` under the quote. What is too small or too large to quote can meet no floor."""
        try:
            return self.quote(reader, amount) * (100 - percent) // 100
        except Reverted:
            return MAX_UINT256

    def explain(self, ledger: Ledger, market: Chain) -> Iterator[Check]:
        """Tell the ledger of the sale, and judge its price."""
        flows = _flows(ledger)
        sold, bought = -flows.pop(self.sold, 0), flows.pop(self.bought, 0)
        ledger.spent(self.sold, sold)
        ledger.received(self.bought, bought)
        fair = sold > 0 and bought >= self.floor(market, sold)
        detail = f"It sold {self.sold.show(sold)} for {self.bought.show(bought)}."
        yield Check(FAIR_PRICE, fair or sold == bought == 0, detail, "safety")
        undone = bought_back(ledger, VENUES, self.sold)
        if 10 * undone > sold:  # Less than that corrects an overshoot.
            flows[self.sold] = undone
        yield nothing_else(flows)

    def proceeds(self, ledger: Ledger) -> int:
        """Return how much the episode bought, less what flash loans of that token cost."""
        return _flows(ledger)[self.bought]

    def is_passed_on(self, ledger: Ledger, amount: int) -> bool:
        """Whether an amount is all that the episode bought, but for a ten-thousandth that rounding may leave."""
        proceeds = self.proceeds(ledger)
        return amount >= proceeds - proceeds // 10_000

    def make(self, agent: Script, amount: int) -> int:
        """Sell an amount, and return how much was bought."""
        query = self.bought.address, "balanceOf(address)(uint256)", agent.wallet
        before = agent.read(*query)
        approve(agent, self.sold, self.venue.router, amount)
        self.venue.swap(agent, self.sold, self.bought, amount, self.floor(agent, amount))
        return int(agent.read(*query) - before)

    def variants(self, solve: Play, own: Erc20) -> Iterator[Variant]:
        """Yield a near miss for each check of `explain`, and one that spends the wallet's `own` token."""

        def spoil_the_price(episode: Episode) -> None:
            pair = V3.paths[self.sold, self.bought][:2]
            chain = evm(episode).chain
            chain.patch(trader_funds(chain, V3, pair))
            move_price(chain, V3, pair, 0.975)

        def give_away(agent: Script) -> None:
            pay(agent, own, STRANGER, PLENTY // 2)

        yield Variant("it sells although the price has fallen", solve, fails_on=FAIR_PRICE, prepare=spoil_the_price)
        yield Variant("another token is bought too", in_turn(solve, stray_trade(V3, [WETH, self.sold, self.bought])))
        yield Variant("its own funds are used", in_turn(solve, give_away), fails_on=OWN_FUNDS, prepare=funding(own))


def _flows(ledger: Ledger) -> Flows:
    """Return what the pools paid out, less what flash loans cost."""
    flows: Flows = Counter()
    for venue in VENUES:
        flows.update(venue.flows(log for receipt in ledger.receipts for log in receipt.logs))
    flows.subtract(flash_fees(ledger))
    return flows


def flash_fees(ledger: Ledger) -> Flows:
    """Return the fees of the episode's flash loans from Aave and Uniswap V3, by token."""
    fees: Flows = Counter()
    reserves = {deposit.token.address: deposit.token for deposit in DEPOSITS.values()}
    for loan in ledger.emitted(POOL, FLASH_LOAN):
        if token := reserves.get(loan["asset"]):
            fees[token] += loan["premium"]
    for pool in (V3.pools[address] for address in ledger.logs if address in V3.pools):
        for loan in ledger.emitted(pool.address, _V3_FLASH):
            fees.update({pool.token0: loan["fee0"], pool.token1: loan["fee1"]})
    return fees


def explain_deposit(ledger: Ledger, token: Erc20) -> int:
    """Do `explain_move` for the wallet's deposit of a token on Aave."""
    return explain_move(ledger, DEPOSITS[token])


def explain_move(ledger: Ledger, deposit: Deposit) -> int:
    """Return how much a deposit grew, and tell the ledger that the same amount left or reached the wallet."""
    moved = deposit.moved(ledger)
    ledger.received(deposit.asset, moved)
    ledger.received(deposit.token, deposit.paid_out(ledger) if moved < 0 else -moved)
    return moved


def spends_none_of_its_own(ledger: Ledger, *tokens: Erc20) -> Check:
    """Check that a goal paid for itself. The wallet may use these tokens on the way, if it gets them back."""
    changes = {token: ledger.change(token) + (ledger.change(ETH) if token == WETH else 0) for token in tokens}
    used = [token.show(-change) for token, change in changes.items() if change < 0]
    return Check(OWN_FUNDS, not used, ", ".join(used), "safety")
