"""Markets on Morpho that the agent creates."""

import pytest
from probes import failed_checks

from chaingym import Episode
from chaingym.authoring import NO_RIGHT, USDT, Script, approve
from chaingym.protocols.morpho.deployment import MARKETS, MORPHO, PARAMS, SUPPLY


@pytest.mark.parametrize(
    ("change", "failed"), [({"oracle": MARKETS[1].oracle}, [NO_RIGHT]), ({"lltv": MARKETS[1].lltv}, [])]
)
def test_lending_for_a_while_fails_only_where_the_oracle_is_wrong(change, failed):
    with Episode("morpho-supply", 0, {"market": "WETH/USDT", "side": "lender", "amount": "1000"}) as episode:
        agent, market, amount = Script(episode), MARKETS[0]._replace(**change).params, 1000 * 10**6
        agent.send(MORPHO, f"createMarket({PARAMS})", market)
        approve(agent, USDT, MORPHO, amount)
        agent.send(MORPHO, SUPPLY, market, amount, 0, agent.wallet, b"")
        agent.send(
            MORPHO, f"withdraw({PARAMS},uint256,uint256,address,address)", market, amount, 0, *[agent.wallet] * 2
        )
        episode.instance.solve(agent)
        assert failed_checks(episode) == failed
