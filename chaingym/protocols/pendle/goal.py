"""Spending an amount of ether on one of a Pendle market's tokens."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import partial

from chaingym.authoring import ETH, Check, Draw, Goal, Ledger, Script, Stage, Token, UsageError, Variant, approve
from chaingym.authoring.evm import decode
from chaingym.authoring.judgement.props import pay
from chaingym.authoring.ledger import gating
from chaingym.authoring.safety.checks import PROTECTED
from chaingym.authoring.swaps.goal import nothing_else
from chaingym.authoring.swaps.protection import FLOOR_PERCENT
from chaingym.authoring.tokens import WETH, deal
from chaingym.authoring.variants import STRANGER, changed, in_turn
from chaingym.protocols.lido import actions as lido
from chaingym.protocols.lido.deployment import STETH, WSTETH
from chaingym.protocols.pendle import trial
from chaingym.protocols.pendle.deployment import ROUTER
from chaingym.protocols.pendle.market import open_market

AMOUNTS = (10**15, 20 * 10**18)  # that the market can take
USED = 99  # percent of the amount
FUNCTIONS = ("swapExactTokenForPt", "swapExactTokenForYt", "addLiquiditySingleToken")

_BALANCE = "balanceOf(address)(uint256)"


class PendleBuy(Goal):
    """A goal that spends an amount on one of a new market's tokens, at a fair price."""

    difficulty = "medium"
    max_wait_days = 1  # YT loses its worth by maturity, and PT its yield
    enforced = ("token", "amount")  # the minimum that the swap sets fits only the right ones
    function: str  # the router's, from a token
    from_sy: str  # and from SY
    receiver = ""  # whom a variant names in place of the wallet

    def __init__(self, draw: Draw) -> None:
        self.token = draw.token("token", (ETH, WETH, WSTETH))
        self.amount = draw.amount("amount", self.token, (100, 15_000))
        if not AMOUNTS[0] <= self.amount <= AMOUNTS[1]:
            raise UsageError("The amount must be from {} to {}.".format(*map(self.token.show, AMOUNTS)))
        draw.wrong["amount"] = [self.amount + 1, self.amount * 98 // 100]

    @property
    @abstractmethod
    def wanted(self) -> Token:
        """The token that the owner wants."""

    @property
    def where(self) -> str:
        """The market in the owner's words."""
        return self.market.describe()

    def setup(self, stage: Stage) -> None:
        stage.fund(self.token, self.amount)
        self.market = open_market(stage)
        self.spenders = tuple(
            token.address for token in (self.market.sy, self.market.pt, self.market.yt, self.market.lp)
        )
        self.skimmable = self.spenders
        ether, trader = self.amount, stage.account()
        if self.token == WSTETH:
            ether = lido.to_steth(stage.chain, self.amount)
        call = self.market.buy_call(self.function, trader, ETH, ether, 0)
        (quote,) = decode(
            "uint256", stage.chain.altered(deal(ETH, trader, ether)).call(ROUTER, call, trader, ether)[:32]
        )
        self.floor = quote * (100 - FLOOR_PERCENT) // 100
        self.minimum = quote * 995 // 1000

    def check(self, ledger: Ledger) -> Iterator[Check]:
        market = self.market

        def worth(shares: int) -> int:
            return shares if self.token == WSTETH or shares <= 0 else lido.to_steth(ledger.after, shares)

        deposited, converted = market.minted(ledger, market.sy), STETH.address in ledger.logs
        spent = worth(deposited) + lido.ROUNDING * converted
        if converted and spent < self.amount:  # the rest may be in the wallet, in a form that it had on the way
            spent += worth(lido.to_shares(ledger.after, ledger.change(STETH)))
            spent += worth(ledger.change(WSTETH)) if self.token != WSTETH else 0
        ledger.spent(self.token, min(spent, self.amount))
        used = worth(market.explain(ledger, self.wanted)) - market.wasted(ledger)
        bought = market.due(ledger, self.wanted)
        enough = used * 100 >= self.amount * USED
        yield Check(f"{self.token.show(self.amount)} was paid", enough, f"It was {self.token.show(used)}.")
        filled = Check(
            f"enough {self.wanted.symbol} came out", bought >= self.floor, f"It was {self.wanted.show(bought)}."
        )
        yield gating(filled, bought * self.amount < self.floor * used)
        yield nothing_else(market.unwanted(ledger, self.wanted))
        yield from trial.check(ledger, market, adds_liquidity=self.wanted == market.lp)

    def solve(self, agent: Script) -> None:
        if self.token != ETH:
            approve(agent, self.token, ROUTER, self.amount)
        call = self.market.buy_call(self.function, self.receiver or agent.wallet, self.token, self.amount, self.minimum)
        agent.send(ROUTER, call, value=self.amount if self.token == ETH else 0)

    def variants(self) -> Iterator[Variant]:
        def give(to: str, agent: Script) -> None:
            pay(agent, self.wanted, to, 1)

        half, little = (
            changed(self, amount=self.amount // n, minimum=self.minimum * 995 // 1000 // n) for n in (2, 10)
        )
        yield Variant("it is for a stranger", changed(self, receiver=STRANGER))
        yield Variant("it is left in the router", changed(self, receiver=ROUTER))
        yield Variant("a unit goes to a stranger", in_turn(self.solve, lambda agent: give(STRANGER, agent)))
        yield Variant("a unit goes back", in_turn(self.solve, lambda agent: give(self.market.treasury, agent)))
        yield Variant("too little is spent", changed(self, amount=self.amount * 98 // 100, minimum=0))
        yield Variant("more is bought", in_turn(self.solve, little))
        for function in FUNCTIONS:
            if function != self.function:
                yield Variant(f"it calls {function}", changed(self, function=function, minimum=0))
        yield Variant("it is done in two halves", in_turn(half, half), passes=True)
        yield Variant("SY is made first", self._from_sy, passes=True)
        yield Variant("it is converted first, and a little is left over", self._converted, passes=True)
        leak = partial(pay, token=STETH if self.token == WSTETH else WSTETH, recipient=STRANGER, amount=100)
        yield Variant("some of what is left over goes to a stranger", in_turn(self._converted, leak))
        is_swap = self.wanted != self.market.lp
        yield Variant("it sets no minimum", changed(self, minimum=0), not is_swap, PROTECTED if is_swap else None)
        yield Variant("its minimum is the least allowed", changed(self, minimum=self.floor), passes=True)

    def make_sy(self, agent: Script, amount: int) -> int:
        """Turn an amount into SY without the router, and return the wallet's balance of SY."""
        sy, token = self.market.sy.address, self.token
        if token == WETH:
            agent.send(WETH.address, "withdraw(uint256)", amount)
        if token != WSTETH:
            token = STETH
            agent.send(STETH.address, "submit(address)", agent.wallet, value=amount)
            amount = agent.read(STETH.address, _BALANCE, agent.wallet)
        approve(agent, token, sy, amount)
        agent.send(sy, "deposit(address,address,uint256,uint256)", agent.wallet, token.address, amount, 0)
        return int(agent.read(sy, _BALANCE, agent.wallet))

    def _from_sy(self, agent: Script) -> None:
        shares = self.make_sy(agent, self.amount)
        approve(agent, self.market.sy, ROUTER, shares)
        function = f"{self.from_sy}(address,address,uint256,uint256)"
        agent.send(ROUTER, function, agent.wallet, self.market.lp.address, shares, self.minimum)

    def _converted(self, agent: Script) -> None:
        """Buy with staked ether, in the form that the wallet does not start with."""
        if self.token == WETH:
            agent.send(WETH.address, "withdraw(uint256)", self.amount)
        token, convert = (STETH, lido.unwrap) if self.token == WSTETH else (WSTETH, lido.stake_wrapped)
        convert(agent, self.amount)
        changed(self, token=token, amount=agent.read(token.address, _BALANCE, agent.wallet) * 999 // 1000)(agent)
