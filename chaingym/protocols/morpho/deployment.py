"""Morpho Blue, compiled from its makers' source with mainnet's settings, and two markets that have mainnet's ids.
The rate model and the markets' oracles are stand-ins: the rate at the target and the prices are fixed."""

from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from chaingym.authoring import ADMIN, USDT, WETH, Builder, Erc20, NpmPackage, account, compiled, encode, keccak
from chaingym.protocols.lido import deployment as lido

MORPHO = "0xbbbbbbbbbb9cc5e90e3b3af64bdaf62c37eeffcb"
IRM = "0x870ac11d48b15db9a138cf899d20f13f79ba00bc"
PRICE_SCALE = 10**36

PARAMS = "(address,address,address,address,uint256)"
SUPPLY = f"supply({PARAMS},uint256,uint256,address,bytes)"
SUPPLY_COLLATERAL = f"supplyCollateral({PARAMS},uint256,address,bytes)"
BORROW = f"borrow({PARAMS},uint256,uint256,address,address)"

SOURCES = NpmPackage(
    "@morpho-org/morpho-blue",
    "1.0.0",
    "sha512-MKtzYMRE65B1hVJYAPtml3ecHPY2e/SL3JRvM7XWjtbnWQX6U/C3beSdxr7v+rHaVJ0ri/dUPxvNfWtr0NZdGw==",
)
SOLC = NpmPackage(
    "solc", "0.8.19", "sha512-yqurS3wzC4LdEvmMobODXqprV4MYJcVtinuxgrp61ac8K2zz40vXA0eSAskSHPgv8dQo7Nux39i3QBsHx4pqyA=="
)


class Market(NamedTuple):
    """A market of Morpho Blue. `lltv` is the loan-to-value at which it liquidates, with 18 decimals."""

    collateral: Erc20
    loan: Erc20
    oracle: str
    lltv: int

    @property
    def name(self) -> str:
        """Its collateral and its loan, as in "WETH/USDT"."""
        return f"{self.collateral.symbol}/{self.loan.symbol}"

    @property
    def params(self) -> tuple[str, str, str, str, int]:
        """The `MarketParams` that Morpho's functions take."""
        return self.loan.address, self.collateral.address, self.oracle, IRM, self.lltv

    @property
    def id(self) -> bytes:
        """The hash by which Morpho knows it."""
        return keccak(encode(PARAMS, self.params))


MARKETS = (
    Market(WETH, USDT, "0xe9ee579684716c7bb837224f4c7beefa4f1f3d7f", 915 * 10**15),
    Market(lido.WSTETH, WETH, "0xbd60a6770b27e084e8617335dde769241b0e71d8", 965 * 10**15),
)

_SETTINGS = {"optimizer": {"enabled": True, "runs": 999_999}, "viaIR": True, "evmVersion": "paris"}
_LENDER = account("morpho lender")
_SUPPLIED_USD, _BORROWED_USD = 100_000_000, 80_000_000  # in each market


def deploy(builder: Builder) -> None:
    """Deploy Morpho Blue, and open each market with a lender and a borrower in it."""
    morpho = compiled("src/Morpho.sol", root=SOURCES, solc=SOLC, settings=_SETTINGS)["Morpho"]
    # This solc leaves a library's events out of the ABI of the contract that emits them.
    events = compiled("src/libraries/EventsLib.sol", root=SOURCES, solc=SOLC, settings=_SETTINGS)["EventsLib"]
    own = compiled("morpho.sol", root=Path(__file__).parent)
    builder.place(MORPHO, morpho, ADMIN)
    about = "Morpho Blue: lending markets and free flash loans. idToMarketParams describes a market"
    builder.register("Morpho", MORPHO, [*morpho.abi, *events.abi], about)
    builder.place(IRM, own["CurveIrm"], MORPHO)
    builder.register("AdaptiveCurveIrm", IRM, own["CurveIrm"].abi, "Morpho Blue interest rate model", stand_in=True)
    builder.send(MORPHO, "enableIrm(address)", IRM)
    for market in MARKETS:
        collateral, loan, oracle = market.collateral, market.loan, own["FixedOracle"]
        price = Fraction(collateral.usd) / Fraction(loan.usd) * Fraction(10) ** (loan.decimals - collateral.decimals)
        builder.place(market.oracle, oracle, int(price * PRICE_SCALE))
        about = f"Oracle of the Morpho Blue market 0x{market.id.hex()}"
        builder.register(f"MorphoOracle {market.name}", market.oracle, oracle.abi, about, stand_in=True)
        builder.send(MORPHO, "enableLltv(uint256)", market.lltv)
        builder.send(MORPHO, f"createMarket({PARAMS})", market.params)
        for token in (collateral, loan):
            builder.fund(token, _LENDER, token.for_usd(_SUPPLIED_USD), approve=MORPHO)
        for function, *args in (
            (SUPPLY, loan.for_usd(_SUPPLIED_USD), 0, _LENDER, b""),
            (SUPPLY_COLLATERAL, collateral.for_usd(_SUPPLIED_USD), _LENDER, b""),
            (BORROW, loan.for_usd(_BORROWED_USD), 0, _LENDER, _LENDER),
        ):
            builder.send(MORPHO, function, market.params, *args, sender=_LENDER)
