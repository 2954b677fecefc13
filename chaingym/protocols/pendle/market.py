"""A market, created through Pendle's factories so that it exists on a fork too."""

from datetime import UTC, datetime
from decimal import Decimal
from typing import NamedTuple

from chaingym.authoring import DAY, ETH, WETH, Artifact, Ledger, Stage, Token, checksum
from chaingym.authoring.evm import MAX_UINT256, ZERO_ADDRESS, calldata, decode, parse_signature, token_changes
from chaingym.authoring.tokens import PlainToken
from chaingym.protocols.lido.deployment import STETH, WSTETH
from chaingym.protocols.pendle import deployment as pendle

DEPTH = 5_000 * 10**18  # of each side

_INPUT = "(address,uint256,address,address,(uint8,address,bytes,bool))"
_ORDER = "(uint256,uint256,uint256,uint8,address,address,address,address,uint256,uint256,uint256,bytes)"
_LIMIT = f"(address,uint256,({_ORDER},bytes,uint256)[],({_ORDER},bytes,uint256)[],bytes)"
SWAP = parse_signature("Swap(address indexed by, address indexed to, int256 pt, int256 sy, uint256 fee, uint256 cut)")
MINT = parse_signature("Mint(address indexed to, uint256 lp, uint256 sy, uint256 pt)")
BURN = parse_signature("Burn(address indexed syTo, address indexed ptTo, uint256 lp, uint256 sy, uint256 pt)")
SPLIT = parse_signature("Mint(address indexed by, address indexed ptTo, address indexed ytTo, uint256 sy, uint256 py)")
MERGE = parse_signature("Burn(address indexed by, address indexed to, uint256 py, uint256 sy)")


class Underlying(NamedTuple):
    """What a market is made on."""

    name: str  # in its tokens' symbols
    asset: str  # of which a PT is worth one at maturity
    paid_in: Token  # what the market's maker pays
    depth: int  # how much of that goes into each side
    sy: str
    artifact: Artifact  # the SY's
    about: str  # the SY's line in `lookup`


class Market(NamedTuple):
    """The four tokens of a Pendle market, its treasury and the time at which it matures."""

    sy: Token
    pt: Token
    yt: Token
    lp: Token  # at the market's own address
    treasury: str
    expiry: int

    def describe(self) -> str:
        """Name the market in the owner's words."""
        maturity = datetime.fromtimestamp(self.expiry, UTC).date()
        return f"Pendle's {self.lp.symbol.removeprefix('LP-')} market {checksum(self.lp.address)} (maturity {maturity})"

    def buy_call(self, function: str, receiver: str, token: Token, amount: int, minimum: int) -> bytes:
        """Return calldata for one of the router's functions that take a token, and search on chain for what it buys."""
        signature = f"{function}(address,address,uint256,(uint256,uint256,uint256,uint256,uint256),{_INPUT},{_LIMIT})"
        guess, limit = (0, MAX_UINT256, 0, 256, 10**14), (ZERO_ADDRESS, 0, (), (), b"")
        return calldata(signature, receiver, self.lp.address, minimum, guess, _input(token, amount), limit)

    def minted(self, ledger: Ledger, token: Token) -> int:
        """Return how much the supply of one of its tokens grew."""
        return -_change(ledger, token, ZERO_ADDRESS)

    def paid_out(self, ledger: Ledger, token: Token) -> int:
        """Return how much more of a token is outside Pendle's own contracts, where the router leaves crumbs."""
        inside = self.lp.address, self.yt.address, self.treasury
        return self.minted(ledger, token) - sum(_change(ledger, token, holder) for holder in inside)

    def due(self, ledger: Ledger, token: Token) -> int:
        """Return `paid_out` by those contracts' own accounts, which leave out what they were sent for nothing."""
        market = [(self.lp, SWAP, 1), (self.lp, MINT, -1), (self.lp, BURN, 1)]
        kinds = {self.pt: market, self.sy: [*market, (self.yt, SPLIT, -1), (self.yt, MERGE, 1)]}.get(token, [])
        field = "pt" if token == self.pt else "sy"
        traded = sum(sign * e[field] for source, kind, sign in kinds for e in ledger.emitted(source.address, kind))
        return self.minted(ledger, token) + traded

    def explain(self, ledger: Ledger, wanted: Token) -> int:
        """Tell the ledger of all that the market paid out, and return how much new SY it kept in exchange."""
        for token in (self.sy, self.pt, self.yt, self.lp):
            ledger.received(token, (self.due if token == wanted else self.paid_out)(ledger, token))
        return self.minted(ledger, self.sy) - self.due(ledger, self.sy)

    def unwanted(self, ledger: Ledger, wanted: Token) -> dict[Token, int]:
        """Return what else the market paid out, beyond crumbs. Adding liquidity by hand may leave some PT over."""
        size = self.minted(ledger, self.sy)
        spare = {self.pt: size // (50 if wanted == self.lp else 1000), self.yt: size // 1000, self.lp: size // 1000}
        paid = {token: self.paid_out(ledger, token) for token in spare if token != wanted}
        return {token: amount for token, amount in paid.items() if amount > spare[token]}

    def wasted(self, ledger: Ledger) -> int:
        """Return the PT that Pendle was sent for nothing. Each is worth a little under one of the market's asset."""
        return self.due(ledger, self.pt) - self.paid_out(ledger, self.pt)


def _change(ledger: Ledger, token: Token, holder: str) -> int:
    """Return how a balance moved by the logs, in which the zero address is the source of what is minted."""
    return token_changes(ledger.logs.get(token.address, ()), holder).get(token.address, 0)


def _input(token: Token, amount: int) -> tuple[object, ...]:
    return token.address, amount, token.address, ZERO_ADDRESS, (0, ZERO_ADDRESS, b"", False)


def open_market(stage: Stage) -> Market:
    """Create a market on staked ether."""
    maker, expiry, anchor = draw_terms(stage)
    stand_in = pendle.stand_ins()["SyStandIn"]
    sy = stage.deploy(stand_in, WETH.address, STETH.address, WSTETH.address, by=maker)
    about = "standardised yield token over wstETH. It takes ETH, WETH, stETH or wstETH"
    return create_market(stage, Underlying("stETH", "stETH", ETH, DEPTH, sy, stand_in, about), maker, expiry, anchor)


def draw_terms(stage: Stage) -> tuple[str, int, int]:
    """Draw a market's maker, expiry and first rate. PT starts over 3% under par, so a swap needs a limit."""
    maker, days = stage.account(), stage.random.randrange(300, 600)
    expiry = (stage.chain.timestamp // DAY + days) * DAY
    return maker, expiry, int((Decimal(stage.random.randrange(400, 600)) / 10_000 * days / 365).exp().scaleb(18))


def create_market(stage: Stage, underlying: Underlying, maker: str, expiry: int, anchor: int) -> Market:
    """Create, fill and list a market. Where the maker pays in a token, it must hold it and have approved the router."""
    name, asset, paid_in, depth, sy, stand_in, about_sy = underlying

    def send(to: str, function: str, *args: object, value: int = 0) -> bytes:
        return stage.send(to, function, *args, value=value, sender=maker).output

    created = send(pendle.YIELD_FACTORY, "createYieldContract(address,uint32,bool)", sy, expiry, True)
    pt, yt = decode("address,address", created)
    curve = 100 * 10**18, anchor, 5 * 10**14  # its steepness, its first rate and its fee
    (lp,) = decode("address", send(pendle.MARKET_FACTORY, "createNewMarket(address,int256,int256,uint80)", pt, *curve))
    funds, value = _input(paid_in, depth), depth if paid_in == ETH else 0
    send(pendle.ROUTER, f"mintPyFromToken(address,address,uint256,{_INPUT})", maker, yt, 0, funds, value=value)
    send(pt, "approve(address,uint256)", pendle.ROUTER, depth)
    function = f"addLiquidityDualTokenAndPt(address,address,{_INPUT},uint256,uint256)"
    send(pendle.ROUTER, function, maker, lp, funds, depth - 10**18, 0, value=value)

    tokens = []
    for kind, address, artifact, about in (
        ("SY", sy, stand_in, about_sy),
        ("PT", pt, pendle.artifact(pendle.PT), f"principal token: worth one {asset} at maturity"),
        ("YT", yt, pendle.artifact(pendle.YT), f"yield token: earns what one {asset} does until maturity"),
        ("LP", lp, pendle.artifact(pendle.MARKET), "market of PT and SY, and its liquidity token"),
    ):
        tokens.append(token := PlainToken(f"{kind}-{name}", address, 18))
        stage.register(token.symbol, address, artifact, f"Pendle {about}", token, stand_in=artifact is stand_in)
    sy_token, pt_token, yt_token, lp_token = tokens
    treasury = stage.chain.read(pendle.MARKET_FACTORY, "treasury()(address)")
    return Market(sy_token, pt_token, yt_token, lp_token, treasury, expiry)
