"""Repay a loan with its interest, swap all that is left of the token, and bridge all that this fetches."""

from chaingym.authoring.flows.goal import has
from chaingym.authoring.flows.lending import Repay, Withdraw
from chaingym.authoring.flows.routes import Route
from chaingym.protocols.across.legs import Bridge
from chaingym.tasks.onchain.flows import BuiltInFlow


class FlowBridgeRest(BuiltInFlow):
    near_copy_of = "flow-short"
    lengths = (3,)
    shares = (100,)
    theme = "repay, swap and bridge"

    def fits(self, route: Route) -> bool:
        return has(route, Repay) and has(route, Bridge) and not has(route, Withdraw)
