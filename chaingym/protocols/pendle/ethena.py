"""Stand-ins for Ethena's USDe and sUSDe, with a Uniswap V2 pair to buy USDe from and a Pendle market on either."""

from functools import cache
from pathlib import Path

from chaingym.authoring import MAX_UINT256, WETH, Artifact, Erc20, Stage, Token, compiled
from chaingym.authoring.swaps.venue import DEADLINE, Pool
from chaingym.authoring.tokens import PlainToken, deal
from chaingym.protocols.pendle import deployment as pendle
from chaingym.protocols.pendle.market import Market, Underlying, create_market, draw_terms
from chaingym.protocols.uniswap import v2
from chaingym.protocols.uniswap.venues import V2, V2_FEE

_DEPTH_USD = 15_000_000  # of each side, in the pair and in the market
_ADD_LIQUIDITY = "addLiquidityETH(address,uint256,uint256,uint256,address,uint256)"


@cache
def _contracts() -> dict[str, Artifact]:
    return compiled("ethena.sol", root=Path(__file__).parent)


class Ethena:
    """The two tokens and the pair, which the episode creates. A share of sUSDe is worth 1.1 to 1.2 USDe."""

    def __init__(self, stage: Stage) -> None:
        maker, depth = stage.account(), _DEPTH_USD * 10**18
        plain, staked = _contracts()["UsdeStandIn"], _contracts()["StakedUsdeStandIn"]
        address = stage.deploy(plain, 10 * depth, by=maker)
        self.usde = usde = Erc20("USDe", address, 18, balance_slot=0, usd="1", allowance_slot=1)
        self.susde = PlainToken("sUSDe", stage.deploy(staked, usde.address, by=maker), 18)
        stage.register("USDe", usde.address, plain, "Ethena's dollar. Uniswap V2 pairs it with WETH", usde, True)
        stage.register("sUSDe", self.susde.address, staked, "Staked USDe, an ERC-4626 vault", self.susde, True)
        for spender in (self.susde.address, v2.ROUTER, pendle.ROUTER):
            stage.allow(usde, spender, MAX_UINT256, owner=maker)
        stage.send(self.susde.address, "deposit(uint256,address)", depth, maker, sender=maker)
        earned = depth * stage.random.randrange(100, 200) // 1000
        stage.patch(deal(usde, self.susde.address, depth + earned))
        ether = WETH.for_usd(_DEPTH_USD)
        stage.send(v2.ROUTER, _ADD_LIQUIDITY, usde.address, depth, 0, 0, maker, DEADLINE, value=ether, sender=maker)
        first, second = sorted((WETH, usde), key=lambda token: token.address)
        self.pair = Pool(v2.pair_address(WETH.address, usde.address), first, second, V2_FEE)
        self.venue = V2.with_pool(self.pair)
        self._maker = maker

    def open_market(self, stage: Stage, held: Token) -> Market:
        """Create a market whose SY holds USDe or sUSDe."""
        _, expiry, anchor = draw_terms(stage)
        stand_in = _contracts()["VaultSyStandIn"]
        sy = stage.deploy(stand_in, f"SY-{held.symbol}", self.usde.address, held.address, by=self._maker)
        takes = "USDe" if held == self.usde else "USDe or sUSDe"
        about = f"standardised yield token over {held.symbol}. It takes {takes}"
        underlying = Underlying(held.symbol, "USDe", self.usde, _DEPTH_USD * 10**18, sy, stand_in, about)
        return create_market(stage, underlying, self._maker, expiry, anchor)
