"""Four to six legs, which repay a loan with its interest, free the collateral and put it to use elsewhere."""

from chaingym.authoring.flows.goal import has
from chaingym.authoring.flows.lending import Withdraw
from chaingym.authoring.flows.routes import Route
from chaingym.tasks.onchain.flows import BuiltInFlow


class FlowExit(BuiltInFlow):
    near_copy_of = "flow-short"
    lengths = (4, 5, 6)
    theme = "repay and then withdraw"

    def fits(self, route: Route) -> bool:
        return has(route, Withdraw)
