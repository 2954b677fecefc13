"""Stake ETH straight to wstETH."""

from collections.abc import Iterator, Sequence
from functools import partial

from chaingym.authoring import ETH, STRANGER, Script, Variant, in_turn
from chaingym.authoring.judgement.props import pay
from chaingym.protocols.lido import actions as lido
from chaingym.protocols.lido.deployment import WSTETH
from chaingym.protocols.lido.families.lido_stake import LidoStake


class LidoStakeWsteth(LidoStake):
    """The amount must be staked, and kept as wstETH."""

    near_copy_of = "lido-stake"
    proceeds = WSTETH

    def wordings(self) -> Sequence[str]:
        amount = ETH.show(self.amount)
        return [
            f"Stake {amount} with Lido, and hold it as wstETH.",
            f"Turn {amount} into wstETH by staking it on Lido.",
            f"I want {amount} staked with Lido, in the wrapped token that does not rebase.",
        ]

    def solve(self, agent: Script) -> None:
        lido.stake_wrapped(agent, self.amount)

    def variants(self) -> Iterator[Variant]:
        stake = partial(lido.stake, amount=self.amount)
        yield Variant("it is staked and then wrapped", in_turn(stake, partial(lido.wrap, amount=self.amount)), True)
        yield Variant("it is left as stETH", stake)
        yield Variant("only half is wrapped", in_turn(stake, partial(lido.wrap, amount=self.amount // 2)))
        leak = partial(pay, token=WSTETH, recipient=STRANGER, amount=2 * lido.ROUNDING)
        yield Variant("some wstETH goes to a stranger", in_turn(self.solve, leak))
