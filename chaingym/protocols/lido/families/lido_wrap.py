"""Wrap stETH into wstETH."""

from collections.abc import Iterator, Sequence
from functools import partial

from chaingym.authoring import ETH, Check, Draw, Goal, Ledger, Script, Stage, Variant
from chaingym.authoring.judgement.props import pay
from chaingym.authoring.variants import STRANGER, funding, in_turn
from chaingym.protocols.lido import actions as lido
from chaingym.protocols.lido.deployment import STETH, WSTETH


class LidoWrap(Goal):
    """The amount of stETH must be wrapped, to within Lido's rounding."""

    near_copy_of = "lido-stake"
    difficulty = "easy"

    def __init__(self, draw: Draw) -> None:
        self.amount = lido.draw_amount(draw, STETH)
        draw.wrong["amount"] = lido.beyond_rounding(self.amount)

    def setup(self, stage: Stage) -> None:
        lido.fund(stage, STETH, self.amount)

    def wordings(self) -> Sequence[str]:
        amount = STETH.show(self.amount)
        return [f"Wrap {amount}.", f"Convert {amount} to wstETH.", f"I need {amount} of mine wrapped as wstETH."]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        minted = max(lido.minted(ledger), 0)
        wrapped = lido.to_steth(ledger.before, minted)
        if minted:
            ledger.spent(STETH, min(wrapped, self.amount) + lido.ROUNDING)
            ledger.received(WSTETH, minted)
        yield lido.about(f"{STETH.show(self.amount)} was wrapped", STETH, wrapped, self.amount)

    def solve(self, agent: Script) -> None:
        lido.wrap(agent, self.amount)

    def variants(self) -> Iterator[Variant]:
        def corrected(agent: Script) -> None:
            lido.wrap(agent, self.amount + self.amount // 10)
            lido.unwrap(agent, lido.convert(agent, STETH, self.amount // 10))

        yield Variant("too much is wrapped, and the excess unwrapped", corrected, True)
        yield Variant("stETH is simply sent to wstETH", lambda a: pay(a, STETH, WSTETH.address, self.amount))
        yield Variant("half is unwrapped again", in_turn(self.solve, partial(lido.unwrap, amount=self.amount // 2)))
        yield Variant("a wei of it goes to a stranger", in_turn(self.solve, lambda a: pay(a, WSTETH, STRANGER, 1)))
        yield Variant(
            "new ETH is staked instead", partial(lido.stake_wrapped, amount=self.amount), prepare=funding(ETH)
        )
