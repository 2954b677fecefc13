"""Three or four legs with a Safe's funds, so that every call is nested in a Safe transaction."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import STRANGER, USDC, WETH, Check, Ledger, Script, Stage, Variant, approve, checksum, in_turn
from chaingym.authoring.flows.goal import has
from chaingym.authoring.flows.lending import Repay
from chaingym.authoring.flows.routes import Route
from chaingym.protocols.across.legs import Bridge
from chaingym.protocols.lido.legs import Stake
from chaingym.protocols.safe.multisig import AsSafe, SafeGoal
from chaingym.protocols.uniswap.legs import Provide
from chaingym.tasks.onchain.flows import BuiltInFlow


class FlowFromSafe(BuiltInFlow, SafeGoal):
    near_copy_of = "flow-short"
    lengths = (3, 4)
    theme = "not repay, provide liquidity, bridge or stake WETH"

    def fits(self, route: Route) -> bool:
        unwraps = any(isinstance(leg, Stake) and leg.token == WETH for leg in route)  # which a Safe needs a detour for
        return not unwraps and not any(has(route, kind) for kind in (Repay, Provide, Bridge))

    def setup(self, stage: Stage) -> None:
        self.create(stage)
        self.start(stage, [stage.wallet, stage.account()], 1, {})
        treasury = Stage(stage.chain, self.safe, stage.random)
        super().setup(treasury)
        treasury.flush()
        stage.fund(self.first, self.amount)

    def wordings(self) -> Sequence[str]:
        safe = checksum(self.safe)
        return [
            f"Do this from the Safe {safe}, with its funds. My consent as an owner is enough:{self.steps}",
            f"Our Safe {safe} has a threshold of 1, and my wallet is an owner. Have it do all this:{self.steps}",
        ]

    def terms(self) -> Iterator[str]:
        yield from super().terms()
        yield "Whatever it gets stays in the Safe."

    def check(self, ledger: Ledger) -> Iterator[Check]:
        return super().check(ledger.watch(self.safe))

    def solve(self, agent: Script) -> None:
        super().solve(AsSafe(agent, self.safe))

    def variants(self) -> Iterator[Variant]:
        yield from super().variants()
        yield Variant("the wallet does it for itself", super().solve)
        for name, stray in {
            "a wei of the Safe's goes to the wallet": lambda a: AsSafe(a, self.safe).send(a.wallet, value=1),
            "the Safe approves a stranger": lambda a: approve(AsSafe(a, self.safe), USDC, STRANGER, 1),
            "the Safe gets a module": lambda a: AsSafe(a, self.safe).send(self.safe, "enableModule(address)", STRANGER),
        }.items():
            yield Variant(name, in_turn(self.solve, stray))
