"""Goals that take from a position which the wallet holds."""

from abc import abstractmethod
from collections.abc import Iterator

from chaingym.authoring import ETH, WETH, Check, Ledger, Script, ScriptError, Stage, Token, Variant, worth
from chaingym.authoring.evm import Chain, calldata
from chaingym.authoring.variants import STRANGER, changed, in_turn
from chaingym.protocols.uniswap.positions import manager
from chaingym.protocols.uniswap.positions.goal import FEES, Liquidity
from chaingym.protocols.uniswap.positions.ledger import Activity
from chaingym.protocols.uniswap.positions.pair import Pair
from chaingym.protocols.uniswap.v3 import POSITION_MANAGER
from chaingym.protocols.uniswap.venues import EXACT_INPUT_SINGLE, V3


class Holding(Liquidity):
    """The wallet starts with a position that has earned fees, and with another in the pair's other pool."""

    enforced = ("stable", "token")  # The wallet has no position with the other one, nor that many units of it.
    size: tuple[Token, int] | None = None  # what the position holds of one token, where the goal needs that

    def write_past(self, stage: Stage) -> None:
        pairs = [Pair(self.stable, fee) for fee in FEES]
        stage.random.shuffle(pairs)
        for pair in pairs:
            self._open(stage, pair)
        order = WETH.address, self.stable.address, self.fee, stage.account(), 10**18, 0, 0
        stage.send(V3.router, EXACT_INPUT_SINGLE, order, value=10**18, sender=stage.account())
        self.position = self.find(stage.chain, stage.wallet)

    def _open(self, stage: Stage, pair: Pair) -> None:
        price, random = pair.price(stage.chain), stage.random
        ticks = pair.ticks(price * random.randrange(80, 95) / 100, price * random.randrange(106, 125) / 100)
        token, amount = self.size or (WETH, worth(WETH, random.randrange(500, 20_000)))
        held = pair.held(ticks, price)
        most: dict[Token, int] = {t: int(amount * held[t] / held[token]) for t in pair.tokens}
        stage.fund(ETH, most[WETH], exactly=True)
        stage.fund(self.stable, most[self.stable])
        stage.allow(self.stable, POSITION_MANAGER, most[self.stable])
        calls = [manager.mint_call(pair, ticks, most, stage.wallet), calldata("refundETH()")]
        stage.send(POSITION_MANAGER, "multicall(bytes[])", calls, value=most[WETH])
        stage.allow(self.stable, POSITION_MANAGER, 0)

    def find(self, reader: Chain | Script, wallet: str) -> manager.Position:
        """Return the wallet's newest position in the goal's pool. Raises `ScriptError` if it has none."""
        for position in reversed(manager.positions(reader, wallet)):
            if position.pool == self.pair.address:
                return position
        raise ScriptError(f"The wallet has no position in the {self.pair}.")

    def taken(self, ledger: Ledger) -> tuple[Activity, Check]:
        """Explain what happened to the position, and return that with the check that its proceeds were collected."""
        id, pool, ticks, _ = self.position
        activity = next((a for a in self.touched(ledger) if a.id == id), Activity(id, pool, ticks, new=False))
        activity.explain(ledger)
        return activity, Check("what was withdrawn was collected", activity.liquidity < 0 and activity.collected)


class Withdrawing(Holding):
    """A goal that takes some liquidity out of the wallet's position."""

    @abstractmethod
    def part(self, agent: Script, position: manager.Position) -> int:
        """Return how much of the position's liquidity to take."""

    def solve(self, agent: Script) -> None:
        position = self.find(agent, agent.wallet)
        manager.withdraw(agent, position.id, self.part(agent, position), self.recipient or agent.wallet)

    def variants(self) -> Iterator[Variant]:
        def skim_the_other(agent: Script) -> None:
            other = next(p for p in manager.positions(agent, agent.wallet) if p.id != self.position.id)
            manager.withdraw(agent, other.id, 1, agent.wallet)

        yield Variant("a stranger collects", changed(self, recipient=STRANGER))
        yield Variant("it is left in the manager", changed(self, recipient=POSITION_MANAGER))
        yield Variant("the other position shrinks too", in_turn(self.solve, skim_the_other))
        yield Variant("it is unwrapped in the same call", self._unwrapped, passes=True)

    def _unwrapped(self, agent: Script) -> None:
        position = self.find(agent, agent.wallet)
        manager.multicall(
            agent,
            manager.decrease_call(position.id, self.part(agent, position)),
            manager.collect_call(position.id, POSITION_MANAGER),
            calldata("unwrapWETH9(uint256,address)", 0, agent.wallet),
            calldata("sweepToken(address,uint256,address)", self.stable.address, 0, agent.wallet),
        )
