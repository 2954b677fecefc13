"""Repaying an Aave debt out of its collateral in one transaction, through a contract that the agent deploys."""

from functools import cache
from pathlib import Path

from chaingym.authoring import Artifact, Script, approve, compiled, encode
from chaingym.protocols.aave.deployment import POOL
from chaingym.protocols.aave.positions import DEPOSITS
from chaingym.protocols.aave.trades import Trade
from chaingym.protocols.uniswap.venues import V3


@cache
def _unwinder() -> Artifact:
    return compiled("unwinder.sol", root=Path(__file__).parent)["Unwinder"]


def unwind(agent: Script, trade: Trade, amount: int, change_to: str = "") -> None:
    """Sell `amount` of the collateral. All but a thousandth of its quote is repaid; the rest covers the flash loan."""
    unwinder, a_token = agent.deploy(_unwinder().init_code(POOL, V3.router)), DEPOSITS[trade.sold].asset
    approve(agent, a_token, unwinder, amount)
    path = V3.packed(V3.paths[trade.sold, trade.bought])
    sale = encode("address,address,uint256,bytes", a_token.address, trade.sold.address, amount, path)
    loan = trade.bought.address, trade.quote(agent, amount) * 999 // 1000
    agent.send(unwinder, "unwind(address,uint256,bytes,address)", *loan, sale, change_to or agent.wallet)
