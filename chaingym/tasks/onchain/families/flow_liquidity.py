"""Three to six legs that end in a Uniswap V3 position, which may then be handed over."""

from chaingym.authoring.flows.goal import has
from chaingym.authoring.flows.lending import Repay
from chaingym.authoring.flows.routes import Route
from chaingym.protocols.uniswap.legs import Provide
from chaingym.tasks.onchain.flows import BuiltInFlow


class FlowLiquidity(BuiltInFlow):
    near_copy_of = "flow-short"
    lengths = (3, 4, 5, 6)
    theme = "provide liquidity, and not repay"

    def fits(self, route: Route) -> bool:
        return has(route, Provide) and not has(route, Repay)
