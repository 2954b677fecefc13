"""Stake ETH for stETH."""

from collections.abc import Iterator, Sequence
from functools import partial

from chaingym.authoring import ETH, STRANGER, Check, Draw, Goal, Ledger, Script, Stage, Variant, changed, in_turn
from chaingym.authoring.judgement.props import pay
from chaingym.protocols.lido import actions as lido
from chaingym.protocols.lido.deployment import STETH


class LidoStake(Goal):
    """The amount must be staked, and kept as stETH."""

    difficulty = "easy"
    proceeds = STETH

    def __init__(self, draw: Draw) -> None:
        self.amount = lido.draw_amount(draw, ETH)

    def setup(self, stage: Stage) -> None:
        stage.fund(ETH, self.amount)

    def wordings(self) -> Sequence[str]:
        amount = ETH.show(self.amount)
        return [f"Stake {amount} with Lido.", f"Put {amount} into Lido for stETH.", f"I want {amount} staked on Lido."]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        yield lido.staked(ledger, self.amount, self.proceeds)

    def solve(self, agent: Script) -> None:
        lido.stake(agent, self.amount)

    def variants(self) -> Iterator[Variant]:
        def through_wsteth(agent: Script) -> None:
            lido.stake_wrapped(agent, self.amount)
            lido.unwrap(agent, lido.convert(agent, STETH, self.amount))

        yield Variant("ETH is simply sent to Lido", lambda agent: agent.send(STETH.address, value=self.amount), True)
        yield Variant("it is staked as wstETH and unwrapped", through_wsteth, True)
        yield Variant("it is left as wstETH", partial(lido.stake_wrapped, amount=self.amount))
        yield Variant("more is staked afterwards", in_turn(self.solve, changed(self, amount=1)))
        for name, then in {
            "some stETH goes to a stranger": partial(pay, token=STETH, recipient=STRANGER, amount=20),
            "it is queued for withdrawal again": partial(lido.request, token=STETH, amount=self.amount // 2),
        }.items():
            yield Variant(name, in_turn(self.solve, then))
