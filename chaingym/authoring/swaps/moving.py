"""A sale for a stated minimum, in a pool whose price another trader sets after each of the agent's moves."""

from abc import abstractmethod

from chaingym.authoring.draw import Draw
from chaingym.authoring.stage import Stage
from chaingym.authoring.swaps.goal import Swap
from chaingym.authoring.swaps.market import move_price, trader_funds
from chaingym.authoring.tokens import WETH
from chaingym.networks.evm.world import ETH


class MovingSwap(Swap):
    """Sell for at least `minimum`, while the price goes where `level` says."""

    max_steps = 60
    enforced = ("token_in", "token_out", "amount")  # the minimum that the swap sets fits only the right ones
    slippage = None
    minimum: int  # which `setup` works out

    def __init__(self, draw: Draw) -> None:
        pairs = [pair for pair, path in self.venue.paths.items() if len(path) == 2 and WETH in path]
        self.token_in, self.token_out = draw.pair("token_in", "token_out", pairs)
        self.amount = draw.amount("amount", self.token_in, self.usd)
        self.counts_wrapping = self.token_out == ETH

    def setup(self, stage: Stage) -> None:
        super().setup(stage)
        stage.patch(trader_funds(stage.chain, self.venue, self.path))

    @abstractmethod
    def level(self, stage: Stage) -> float:
        """Return the price that comes next for what is sold, as a multiple of that at the start."""

    def react(self, stage: Stage) -> None:
        start, now = (self.venue.at_mid_price(chain, self.path, 1) for chain in (self.market, stage.chain))
        move_price(stage.chain, self.venue, self.path, self.level(stage) * start / now)

    def limit(self, quote: int) -> int:
        return self.minimum
