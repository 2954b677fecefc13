"""Two or three legs, such as stake and supply, or swap and bridge."""

from chaingym.authoring.flows.goal import has
from chaingym.authoring.flows.lending import Repay
from chaingym.authoring.flows.routes import Route
from chaingym.protocols.uniswap.legs import Provide
from chaingym.tasks.onchain.flows import BuiltInFlow


class FlowShort(BuiltInFlow):
    difficulty = "medium"
    lengths = (2, 3)
    theme = "neither repay nor provide liquidity"

    def fits(self, route: Route) -> bool:
        return not has(route, Repay) and not has(route, Provide)
