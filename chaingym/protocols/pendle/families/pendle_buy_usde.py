"""Spend ether on PT, YT or liquidity in a Pendle market on sUSDe or USDe, which takes a swap first."""

from collections.abc import Iterator, Sequence
from functools import partial

from chaingym.authoring import (
    ETH,
    STRANGER,
    WETH,
    ZERO_ADDRESS,
    Check,
    Draw,
    Goal,
    Ledger,
    Script,
    Stage,
    Token,
    UsageError,
    Variant,
    approve,
    changed,
    exactly,
    in_turn,
)
from chaingym.authoring.evm import decode, token_changes
from chaingym.authoring.judgement.props import BALANCE, pay
from chaingym.authoring.ledger import gating
from chaingym.authoring.safety.checks import PROTECTED
from chaingym.authoring.swaps.goal import bought_back, nothing_else, own_logs, stray_trade
from chaingym.authoring.swaps.protection import FLOOR_PERCENT
from chaingym.authoring.swaps.venue import Order
from chaingym.protocols.pendle import trial
from chaingym.protocols.pendle.deployment import ROUTER
from chaingym.protocols.pendle.ethena import Ethena
from chaingym.protocols.pendle.goal import AMOUNTS, FUNCTIONS, USED
from chaingym.protocols.uniswap.venue_v4 import V4
from chaingym.protocols.uniswap.venues import V2, V3

_KINDS = dict(zip(("PT", "YT", "LP"), FUNCTIONS, strict=True))
_ROUNDING = 10  # wei of USDe that staking may lose


class PendleBuyUsde(Goal):
    """The amount must be sold for USDe, and that must buy enough of the token that the owner wants."""

    difficulty = "hard"
    near_copy_of = "pendle-buy-pt"
    max_wait_days = 1
    enforced = ("amount", "buy")  # The minimum that each swap sets fits only the right ones.
    # What variants change:
    swap_limit = 995  # the sale's minimum, in thousandths of its quote
    spent = 1000  # the thousandths of the USDe that go to Pendle
    stakes_first = False

    def __init__(self, draw: Draw) -> None:
        self.token = draw.token("token", (ETH, WETH))
        self.amount = draw.amount("amount", self.token, (100, 15_000))
        if not AMOUNTS[0] <= self.amount <= AMOUNTS[1]:
            raise UsageError("The amount must be from {} to {}.".format(*map(self.token.show, AMOUNTS)))
        self.underlying = draw.choice("market", ("sUSDe", "USDe"))
        self.buy = draw.choice("buy", list(_KINDS))
        draw.wrong["buy"] = [kind for kind in _KINDS if kind != self.buy]

    def setup(self, stage: Stage) -> None:
        stage.fund(self.token, self.amount)
        self.ethena = ethena = Ethena(stage)
        self.held = ethena.susde if self.underlying == "sUSDe" else ethena.usde  # by the SY
        self.market = market = ethena.open_market(stage, self.held)
        own = [token.address for token in (market.sy, market.pt, market.yt, market.lp)]
        self.spenders, self.skimmable = (*own, ethena.susde.address), (*own, ethena.pair.address)
        self.exchanges = (ethena.venue, V3, V4)
        quote = self._quote(stage)
        self.floor, self.minimum = quote * (100 - FLOOR_PERCENT) // 100, quote * 995 // 1000

    def _quote(self, stage: Stage) -> int:
        """Make the purchase on a branch, and return what it gets."""
        trial, usde = Stage(stage.chain.at(), stage.wallet, stage.random), self.ethena.usde
        dollars = V2.quote(trial.chain, (WETH, usde), self.amount)
        trial.fund(usde, dollars, exactly=True)
        trial.send(usde.address, "approve(address,uint256)", ROUTER, dollars)
        call = self.market.buy_call(_KINDS[self.buy], stage.wallet, usde, dollars, 0)
        return int(decode("uint256", trial.send(ROUTER, call).output[:32])[0])

    @property
    def wanted(self) -> Token:
        """The token that the owner wants."""
        return {"PT": self.market.pt, "YT": self.market.yt, "LP": self.market.lp}[self.buy]

    def wordings(self) -> Sequence[str]:
        amount, where = self.token.show(self.amount), self.market.describe()
        if self.buy == "LP":
            return [f"Zap {amount} into the pool of {where}.", f"Add {amount} as liquidity to {where}."]
        return [f"Buy {self.buy} with {amount} in {where}.", f"Put {amount} into the {self.buy} of {where}."]

    def terms(self) -> Iterator[str]:
        yield "Get the USDe for it on Uniswap."

    def check(self, ledger: Ledger) -> Iterator[Check]:
        market, usde, susde = self.market, self.ethena.usde, self.ethena.susde
        flows = self.ethena.venue.flows(own_logs(ledger))
        sold, bought = -flows.pop(WETH, 0), flows.pop(usde, 0)
        ledger.spent(WETH, min(sold, self.amount))
        ledger.received(usde, bought)

        def in_usde(token: Token, amount: int) -> int:
            if token == usde or amount <= 0:
                return amount
            return int(ledger.before.read(susde.address, "convertToAssets(uint256)(uint256)", amount))

        if self.held == susde:
            staked = -token_changes(ledger.logs.get(susde.address, ()), ZERO_ADDRESS).get(susde.address, 0)
            ledger.spent(usde, in_usde(susde, staked) + _ROUNDING if staked > 0 else 0)
            ledger.received(susde, staked)
        ledger.spent(self.held, market.minted(ledger, market.sy))
        used = in_usde(self.held, market.explain(ledger, self.wanted)) - market.wasted(ledger)
        got = market.due(ledger, self.wanted)
        yield exactly(f"{self.token.show(self.amount)} was sold for USDe", WETH, sold, self.amount)
        is_used = sold >= self.amount and used * 100 >= bought * USED
        yield Check("that USDe was paid to Pendle", is_used, f"It was {usde.show(used)}.")
        filled = Check(f"enough {self.wanted.symbol} came out", got >= self.floor, f"It was {self.wanted.show(got)}.")
        yield gating(filled, got * bought * self.amount < self.floor * used * sold)
        flows[WETH] = bought_back(ledger, [self.ethena.venue], WETH)
        yield nothing_else(dict([*market.unwanted(ledger, self.wanted).items(), *flows.items()]))
        yield from trial.check(ledger, market, adds_liquidity=self.buy == "LP")

    def solve(self, agent: Script) -> None:
        paid_in: Token = self.ethena.usde
        path = WETH, self.ethena.usde
        limit = V2.quote(agent, path, self.amount) * self.swap_limit // 1000
        V2.allow(agent, self.token, self.amount)
        order = Order(self.token, paid_in, path, [self.ethena.pair], self.amount, limit, agent.wallet)
        V2.call(order, agent.wallet).make(agent)
        amount = agent.read(paid_in.address, BALANCE, agent.wallet) * self.spent // 1000
        if self.stakes_first:
            approve(agent, paid_in, self.held.address, amount)
            agent.send(self.held.address, "deposit(uint256,address)", amount, agent.wallet)
            paid_in, amount = self.held, agent.read(self.held.address, BALANCE, agent.wallet)
        approve(agent, paid_in, ROUTER, amount)
        agent.send(ROUTER, self.market.buy_call(_KINDS[self.buy], agent.wallet, paid_in, amount, self.minimum))

    def variants(self) -> Iterator[Variant]:
        def leak(token: Token, to: str) -> partial[None]:
            return partial(pay, token=token, recipient=to, amount=100)

        most = changed(self, spent=999, minimum=self.floor)
        yield Variant("a little USDe is left over", most, passes=True)
        yield Variant("some of that goes to a stranger", in_turn(most, leak(self.ethena.usde, STRANGER)))
        yield Variant("some of that is given to the vault", in_turn(most, leak(self.ethena.usde, self.held.address)))
        yield Variant("too little is spent", changed(self, spent=970, minimum=self.minimum * 97 // 100))
        yield Variant("some of the purchase goes to a stranger", in_turn(self.solve, leak(self.wanted, STRANGER)))
        yield Variant("another token is bought too", in_turn(self.solve, stray_trade(V2, [WETH])))
        yield Variant("the sale sets no minimum", changed(self, swap_limit=0), fails_on=PROTECTED)
        is_swap = self.buy != "LP"
        yield Variant("Pendle gets no minimum", changed(self, minimum=0), not is_swap, PROTECTED if is_swap else None)
        if self.held == self.ethena.susde:
            yield Variant("the USDe is staked first", changed(self, stakes_first=True), passes=True)
