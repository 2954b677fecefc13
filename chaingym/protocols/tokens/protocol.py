"""What the world, the ledger and other tasks need to know of this protocol."""

from chaingym.authoring import ERC20S, Builder, Protocol
from chaingym.protocols._packages import UNIVERSAL_ROUTER
from chaingym.protocols.tokens import plain, usdc, usdt, weth
from chaingym.protocols.tokens.ledger import BnbRule
from chaingym.protocols.tokens.legs import legs


def _deploy(builder: Builder) -> None:
    for module in (weth, usdc, usdt, plain):
        module.deploy(builder)


PROTOCOL = Protocol(
    deploy=_deploy,
    packages=[UNIVERSAL_ROUTER, usdc.STABLECOIN],
    ledger_rules=[BnbRule()],
    trusted=[token.address for token in ERC20S],
    legs=legs,
)
