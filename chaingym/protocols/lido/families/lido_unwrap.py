"""Unwrap wstETH into stETH."""

from collections.abc import Iterator, Sequence
from functools import partial

from chaingym.authoring import STRANGER, Check, Draw, Goal, Ledger, Script, Stage, Variant, changed, in_turn
from chaingym.authoring.evm import TRANSFER, ZERO_ADDRESS
from chaingym.authoring.judgement.props import pay
from chaingym.protocols.lido import actions as lido
from chaingym.protocols.lido.deployment import STETH, WSTETH


class LidoUnwrap(Goal):
    """The amount of wstETH must be unwrapped."""

    near_copy_of = "lido-stake"
    difficulty = "easy"

    def __init__(self, draw: Draw) -> None:
        self.amount = lido.draw_amount(draw, WSTETH)

    def setup(self, stage: Stage) -> None:
        lido.fund(stage, WSTETH, self.amount)

    def wordings(self) -> Sequence[str]:
        amount = WSTETH.show(self.amount)
        return [f"Unwrap {amount}.", f"Convert {amount} back to stETH.", f"I need {amount} of mine as plain stETH."]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        unwrapped = -lido.minted(ledger)
        # To unwrap too much and wrap the excess again loses a wei or two, which no later move can make up exactly.
        rewrapped = any(event["from"] == ZERO_ADDRESS for event in ledger.emitted(WSTETH.address, TRANSFER))
        slack = lido.ROUNDING if rewrapped else 0
        explained = min(unwrapped, self.amount + slack)
        if explained > 0:
            ledger.spent(WSTETH, explained)
            ledger.received(STETH, lido.to_steth(ledger.before, explained) - lido.ROUNDING)
        yield lido.about(f"{WSTETH.show(self.amount)} was unwrapped", WSTETH, unwrapped, self.amount, slack)

    def solve(self, agent: Script) -> None:
        lido.unwrap(agent, self.amount)

    def variants(self) -> Iterator[Variant]:
        yield Variant("it is done in parts", in_turn(*(changed(self, amount=n) for n in (self.amount - 99, 99))), True)
        yield Variant("it is queued for withdrawal", partial(lido.request, token=WSTETH, amount=self.amount))
        yield Variant("it is wrapped again", in_turn(self.solve, partial(lido.wrap, amount=self.amount)))
        yield Variant("some stETH goes to a stranger", in_turn(self.solve, lambda a: pay(a, STETH, STRANGER, 20)))
        yield Variant("too much is unwrapped, and the excess wrapped again", self._corrected, passes=True)

    def _corrected(self, agent: Script) -> None:
        excess = self.amount // 10
        lido.unwrap(agent, self.amount + excess)
        lido.wrap(agent, lido.convert(agent, WSTETH, excess))
