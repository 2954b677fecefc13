"""Four to six legs, which build up collateral, borrow against it and put the loan to use."""

from chaingym.authoring.flows.goal import has
from chaingym.authoring.flows.lending import Borrow, Repay
from chaingym.authoring.flows.routes import Route
from chaingym.protocols.uniswap.legs import Provide
from chaingym.tasks.onchain.flows import BuiltInFlow


class FlowBorrow(BuiltInFlow):
    near_copy_of = "flow-short"
    lengths = (4, 5, 6)
    theme = "spend a loan, and neither repay nor provide liquidity"

    def fits(self, route: Route) -> bool:
        return has(route[:-1], Borrow) and not has(route, Repay) and not has(route, Provide)
