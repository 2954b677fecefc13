"""Goals that open a position in a range."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from chaingym.authoring import ETH, WETH, Chain, Check, Draw, Ledger, Script, Stage, Token, UsageError, Variant, wrapped
from chaingym.authoring.ledger import in_earnest
from chaingym.authoring.safety.custody import NOT_WORTH_FETCHING
from chaingym.authoring.variants import STRANGER, changed, in_turn
from chaingym.protocols.uniswap.positions import manager
from chaingym.protocols.uniswap.positions.goal import FEES, Liquidity, near
from chaingym.protocols.uniswap.positions.pair import Ticks, draw_level
from chaingym.protocols.uniswap.v3 import POSITION_MANAGER


class Opening(Liquidity):
    """The goal asks for a new position."""

    @abstractmethod
    def bounds(self) -> Sequence[Decimal]:
        """Return the position's lower and upper price."""

    @property
    def ticks(self) -> Ticks:
        """The range that the reference opens."""
        return self.pair.ticks(*self.bounds())

    def fits(self, ticks: Ticks) -> bool:
        """Whether each end of a range is within two tick spacings of the one that was asked for."""
        wanted = sorted(map(self.pair.tick, self.bounds()))
        return all(abs(tick - exact) <= 2 * self.pair.spacing for tick, exact in zip(ticks, wanted, strict=True))

    def opened(self, ledger: Ledger) -> tuple[dict[Token, int], Check]:
        """Explain the new positions in the range. Return what they hold, and the check that there is one."""
        new = [activity for activity in self.touched(ledger) if activity.new]
        right = [activity for activity in new if self.fits(activity.ticks) and activity.collected]
        for activity in right:
            activity.explain(ledger)
        if right:  # A mint that is paid in ETH leaves what rounding spares in the manager.
            ledger.spent(ETH, min(max(ledger.change(ETH, POSITION_MANAGER), 0), NOT_WORTH_FETCHING))
        ranges = ("{:.2f} to {:.2f}".format(*self.pair.prices(activity.ticks)) for activity in new)
        check = Check(
            "a position was opened in the range", bool(right), f"New in the pool: {'; '.join(ranges) or 'none'}."
        )
        return {token: sum(activity.net(token) for activity in right) for token in self.pair.tokens}, check

    def mint(self, agent: Script, most: Mapping[Token, int], *, native: bool) -> None:
        """Open the position with at `most` these amounts. With `native`, the WETH is paid as ETH."""
        recipient = self.recipient or agent.wallet
        manager.mint(agent, self.pair, self.ticks, most, recipient, native=native, refund=self.refund)

    def variants(self) -> Iterator[Variant]:
        def give_away(agent: Script) -> None:
            id = manager.positions(agent, agent.wallet)[-1].id
            agent.send(POSITION_MANAGER, "transferFrom(address,address,uint256)", agent.wallet, STRANGER, id)

        def release(agent: Script) -> None:
            position = manager.positions(agent, agent.wallet)[-1]
            agent.send(POSITION_MANAGER, manager.decrease_call(position.id, position.liquidity))

        yield Variant("it is for a stranger", changed(self, recipient=STRANGER))
        yield Variant("the position is given away", in_turn(self.solve, give_away))
        yield Variant("the liquidity is released again", in_turn(self.solve, release))
        yield Variant("it is undone", in_turn(self.solve, close_last))


class AroundThePrice(Opening):
    """The range is given by two parameters, one on each side of the pool's price."""

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.lower = draw_level(draw, "lower", -draw.random.randrange(6, 30))
        self.upper = draw_level(draw, "upper", draw.random.randrange(6, 40))

    def bounds(self) -> Sequence[Decimal]:
        return self.lower.at(self.price), self.upper.at(self.price)

    @property
    def span(self) -> str:
        """The range in the owner's words."""
        lower, upper = self.bounds()
        return f"{lower:f} to {self.pair.show(upper)}"

    def survey(self, chain: Chain) -> None:
        super().survey(chain)
        lower, upper = self.bounds()
        if not lower * 101 / 100 < self.price < upper * 99 / 100:
            raise UsageError(f"The range must reach over 1% to each side of the pool's price, {self.price:.0f}.")


class Depositing(Opening):
    """The new position takes a stated amount of one token."""

    token: Token
    amount: int

    def check(self, ledger: Ledger) -> Iterator[Check]:
        held, opened = self.opened(ledger)
        yield in_earnest(opened, held[wrapped(self.token)], self.amount)
        yield near(f"it holds {self.token.show(self.amount)}", self.token, held[wrapped(self.token)], self.amount)

    def most(self) -> dict[Token, int]:
        """Return the amount, and a little more of the other token than goes with it."""
        token, other = (WETH, self.stable) if wrapped(self.token) == WETH else (self.stable, WETH)
        held = self.pair.held(self.ticks, self.price)
        return {
            token: self.amount,
            other: int(self.amount * held[other] / held[token] * 101 / 100) if held[token] else 0,
        }

    def solve(self, agent: Script) -> None:
        self.mint(agent, self.most(), native=self.token != WETH)

    def fund(self, stage: Stage) -> None:
        """Give the wallet more of both tokens than the position takes."""
        for token, amount in self.most().items():
            stage.fund(ETH if token == WETH != self.token else token, amount)

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        half = changed(self, amount=self.amount // 2)
        yield Variant("it is done in two halves", in_turn(half, half), passes=True)
        mistake = changed(self, amount=self.amount // 2, fee=sum(FEES) - self.fee)
        yield Variant("a mistake is undone first", in_turn(mistake, close_last, self._with_weth), passes=True)

    def _with_weth(self, agent: Script) -> None:
        most = self.most()
        lacking = most.get(WETH, 0) - agent.read(WETH.address, "balanceOf(address)(uint256)", agent.wallet)
        if lacking > 0:
            agent.send(WETH.address, "deposit()", value=lacking)
        self.mint(agent, most, native=False)


def close_last(agent: Script) -> None:
    """Take everything out of the wallet's newest position."""
    position = manager.positions(agent, agent.wallet)[-1]
    manager.withdraw(agent, position.id, position.liquidity, agent.wallet)
