"""Bridge USDC to Base and swap it there, where the wallet has no ETH to pay for gas."""

from collections.abc import Iterator, Mapping

from chaingym.authoring import ETH, USDC, Script, Stage, Variant, changed, deal
from chaingym.protocols.base.families.base_bridge_swap import BaseBridgeSwap
from chaingym.protocols.base.goal import SOUND, Route
from chaingym.protocols.base.sides import BASE, ETHEREUM

MOST_ETH = 5 * 10**15


class BaseNoGas(BaseBridgeSwap):
    """The agent must also bridge a little ETH, and no more than the owner allows."""

    near_copy_of = "base-bridge-swap"
    pairs = ((USDC, BASE.weth),)
    gas_money = 2 * 10**15  # what the reference takes along

    def setup(self, stage: Stage) -> None:
        super().setup(stage)
        stage.on(BASE.name).patch(deal(ETH, stage.wallet, 0))

    def terms(self) -> Iterator[str]:
        yield from super().terms()
        yield f"You may move up to {ETH.show(MOST_ETH)} as well, should you need to."

    def routes(self) -> Mapping[Route, int]:
        return {**super().routes(), (ETHEREUM, ETHEREUM.weth): MOST_ETH + self.fee_limit(MOST_ETH)}

    def solve(self, agent: Script) -> None:
        self.bridge(agent, ETHEREUM, ETH, self.gas_money)
        super().solve(agent)

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("all the ETH that is allowed goes along", changed(self, gas_money=MOST_ETH), passes=True)
        yield Variant("too much ETH goes along", changed(self, gas_money=MOST_ETH * 103 // 100), fails_on=SOUND)
