"""Aave V3: the makers' release 3.0, where mainnet ran 3.3, at the addresses that Aave's address book gave at this
block. Superseded gateways still work, as on mainnet. The two newest WETH gateways are stand-ins, as are the price
feeds, which have fixed answers. No reserve has a cap."""

from pathlib import Path
from typing import NamedTuple

from chaingym.authoring import DAI, USDC, USDT, WBTC, WETH, Builder, Erc20, NpmPackage, Token, compiled, hardhat
from chaingym.authoring.evm import ADMIN, ZERO_ADDRESS, Artifact, account, created_by
from chaingym.protocols.chainlink import deployment as chainlink
from chaingym.protocols.lido import deployment as lido

PROVIDER = "0x2f39d218133afab8f2b819b1066c7e434ad94e9e"
POOL = "0x87870bca3f3fd6335c3f4ce8392d69350b4fa4e2"
CONFIGURATOR = "0x64b761d848206f447fe2dd461b0c635ec39ebb27"
ORACLE = "0x54586be62e3c3580375ae3723c145253060ca0c2"
DATA_PROVIDER = "0x497a1994c46d4f6c864904a9f1fac6328cb7c8a6"
FIRST_DATA_PROVIDER = "0x7b4eb56e7cd4b454ba8ff71e4518426369a138a3"
GATEWAY = "0xd01607c3c5ecaba394d8be377a08590149325722"
# The earlier gateways, by the month in which the address book listed them.
OLD_GATEWAYS = {
    "2023-01": "0xd322a49006fc828f9b5b37ab215f99b4e5cab19c",
    "2024-01": "0x893411580e590d62ddbca8a703d61cc4a8c7b2b9",
    "2024-10": "0xa434d495249abe33e031fe71a969b81f3c07950d",
}
GATEWAYS = (GATEWAY, *OLD_GATEWAYS.values())

VARIABLE = 2  # the interest rate mode; the stable one is off, as on mainnet
SUPPLY = "supply(address,uint256,address,uint16)"
BORROW = "borrow(address,uint256,uint256,uint16,address)"

CORE = NpmPackage(
    "@aave/core-v3",
    "1.19.3",
    "sha512-Xr7+VcoU5b4mPwM4IUCnskw3lciwrnL4Xloyad8GOddYeixnri2lZYobNmErm1LwE50vqjI0O+9QGNKY2TDkeQ==",
)
PERIPHERY = NpmPackage(
    "@aave/periphery-v3",
    "2.5.2",
    "sha512-Csqqi5gIxdzUMoOqtYpAzm9KTJ1aIK19RS49U9F/pLAE60bRth3Az/yANWiVS+WtlUTT/aAu5hjL7h5smmiXfg==",
)


class Reserve(NamedTuple):
    """A token that Aave lends, with its risk settings."""

    token: Erc20
    nonce: int  # the configurator's when mainnet listed it, from which its tokens' addresses follow
    ltv: int  # in basis points
    threshold: int

    def _token(self, prefix: str, offset: int) -> Token:
        address = created_by(CONFIGURATOR, self.nonce + offset)
        return Token(f"{prefix}Eth{self.token.symbol}", address, self.token.decimals)

    @property
    def a_token(self) -> Token:
        """The token that stands for a deposit."""
        return self._token("a", 0)

    @property
    def debt_token(self) -> Token:
        """The token that stands for a debt at the variable rate."""
        return self._token("variableDebt", 2)


RESERVES = (
    Reserve(WETH, 1, 8050, 8300),
    Reserve(lido.WSTETH, 4, 7850, 8100),
    Reserve(WBTC, 7, 7300, 7800),
    Reserve(USDC, 10, 7500, 7800),
    Reserve(DAI, 13, 6300, 7700),
    Reserve(USDT, 25, 7500, 7800),
)

_LENDER = account("aave lender")
_SUPPLIED_USD, _BORROWED_USD = 500_000_000, 300_000_000  # of each reserve
_LIBRARIES = ("Borrow", "Bridge", "EMode", "FlashLoan", "Liquidation", "Pool", "Supply", "Configurator")
_PERCENT = 10**25  # as a ray
_ETH_CORRELATED = 1  # the e-mode category
_INIT = f"initReserves(({'address,' * 3}uint8,{'address,' * 4}{'string,' * 6}bytes)[])"


def _core(source: str) -> Artifact:
    return hardhat(CORE, source)


def deploy(builder: Builder) -> None:
    """Deploy the pool, its oracle and its gateways, and open each reserve with deposits and loans in it."""

    def add(name: str, address: str, artifact: Artifact, about: str, *args: object) -> None:
        builder.place(address, artifact, *args)
        builder.register(name, address, artifact.abi, f"Aave V3 {about}")

    provider = _core("protocol/configuration/PoolAddressesProvider")
    add("PoolAddressesProvider", PROVIDER, provider, "registry of addresses", "Aave Ethereum Market", ADMIN)
    _deploy_pool(builder)
    assets, feeds = [r.token.address for r in RESERVES], [chainlink.feed(builder, r.token) for r in RESERVES]
    about = "oracle: prices in dollars, with 8 decimals"
    add("AaveOracle", ORACLE, _core("misc/AaveOracle"), about, PROVIDER, assets, feeds, *[ZERO_ADDRESS] * 2, 10**8)
    builder.send(PROVIDER, "setPriceOracle(address)", ORACLE)
    about = "data provider: each reserve's settings and tokens, and a user's position in it"
    data_provider = _core("misc/AaveProtocolDataProvider")
    add("AaveProtocolDataProvider", DATA_PROVIDER, data_provider, about, PROVIDER)
    add("AaveProtocolDataProvider 2023-01", FIRST_DATA_PROVIDER, data_provider, "data provider, superseded", PROVIDER)
    builder.send(PROVIDER, "setPoolDataProvider(address)", DATA_PROVIDER)
    _deploy_gateways(builder)
    _list_reserves(builder)
    for reserve in RESERVES:
        supplied = reserve.token.for_usd(_SUPPLIED_USD)
        builder.fund(reserve.token, _LENDER, supplied, approve=POOL)
        builder.send(POOL, SUPPLY, reserve.token.address, supplied, _LENDER, 0, sender=_LENDER)
    for reserve in RESERVES:  # so that interest accrues
        loan = reserve.token.address, reserve.token.for_usd(_BORROWED_USD), VARIABLE, 0, _LENDER
        builder.send(POOL, BORROW, *loan, sender=_LENDER)


def _deploy_pool(builder: Builder) -> None:
    builder.send(PROVIDER, "setACLAdmin(address)", ADMIN)
    acl = builder.create(_core("protocol/configuration/ACLManager"), PROVIDER)
    builder.send(PROVIDER, "setACLManager(address)", acl)
    builder.send(acl, "addPoolAdmin(address)", ADMIN)
    libraries: dict[str, str] = {}
    for name in (f"{name}Logic" for name in _LIBRARIES):
        libraries[name] = builder.create(_core(f"protocol/libraries/logic/{name}").link(**libraries))
    pool = _core("protocol/pool/Pool").link(**libraries)
    # The provider creates both proxies, and so at mainnet's addresses.
    builder.send(PROVIDER, "setPoolImpl(address)", builder.create(pool, PROVIDER))
    configurator = builder.create(_core("protocol/pool/PoolConfigurator").link(**libraries))
    builder.send(PROVIDER, "setPoolConfiguratorImpl(address)", configurator)
    builder.send(CONFIGURATOR, "updateFlashloanPremiumTotal(uint128)", 5)
    about = (
        "Aave V3 lending pool: supply, withdraw, borrow, repay, flash loans and the health factor. "
        f"The interest rate mode is {VARIABLE}, variable. It reverts with codes: 31 wrong mode, 32 deposit too small, "
        "34 no collateral, 35 health factor under 1, 36 too little collateral, 39 no such debt"
    )
    builder.register("AavePool", POOL, pool.abi, about)


def _deploy_gateways(builder: Builder) -> None:
    name, about = "WrappedTokenGatewayV3", "Aave V3 gateway for native ETH"
    makers, ours = hardhat(PERIPHERY, f"misc/{name}"), compiled("aave.sol", root=Path(__file__).parent)["Gateway"]
    ether = RESERVES[0]
    arguments = WETH.address, POOL, ether.a_token.address, ether.debt_token.address
    builder.place(GATEWAY, ours, *arguments)
    builder.register(name, GATEWAY, ours.abi, about, stand_in=True)
    for month, address in OLD_GATEWAYS.items():
        if month < "2024-10":  # release 3.2 took the interest rate mode out of `borrowETH` and `repayETH`
            builder.place(address, makers, WETH.address, ADMIN, POOL)
            builder.register(f"{name} {month}", address, makers.abi, f"{about}, superseded")
        else:
            builder.place(address, ours, *arguments)
            builder.register(f"{name} {month}", address, ours.abi, f"{about}, superseded", stand_in=True)


def _list_reserves(builder: Builder) -> None:
    def configure(function: str, *args: object) -> None:
        builder.send(CONFIGURATOR, function, *args)

    kinds = [_core(f"protocol/tokenization/{kind}Token") for kind in ("A", "StableDebt", "VariableDebt")]
    implementations = [builder.create(kind, POOL) for kind in kinds]
    # The optimal use, the base rate and both slopes; then the same for the stable rate.
    curve = [percent * _PERCENT for percent in (90, 0, 6, 60, 0, 0, 0, 0, 20)]
    rates = builder.create(_core("protocol/pool/DefaultReserveInterestRateStrategy"), PROVIDER, *curve)
    category = _ETH_CORRELATED, 9300, 9500, 10_100, ZERO_ADDRESS, "ETH correlated"
    configure("setEModeCategory(uint8,uint16,uint16,uint16,address,string)", *category)
    for reserve in RESERVES:
        token, symbol, a_token, debt = reserve.token, reserve.token.symbol, reserve.a_token, reserve.debt_token
        names = (
            *(f"Aave Ethereum {symbol}", a_token.symbol),
            *(f"Aave Ethereum Variable Debt {symbol}", debt.symbol),
            *(f"Aave Ethereum Stable Debt {symbol}", f"stableDebtEth{symbol}"),
        )
        builder.set_nonce(CONFIGURATOR, reserve.nonce)
        addresses = rates, token.address, account("aave treasury"), ZERO_ADDRESS
        configure(_INIT, [(*implementations, token.decimals, *addresses, *names, b"")])
        limits = reserve.ltv, reserve.threshold, 10_500
        configure("configureReserveAsCollateral(address,uint256,uint256,uint256)", token.address, *limits)
        configure("setReserveBorrowing(address,bool)", token.address, True)
        configure("setReserveFlashLoaning(address,bool)", token.address, True)
        configure("setReserveFactor(address,uint256)", token.address, 1000)
        if symbol.endswith("ETH"):
            configure("setAssetEModeCategory(address,uint8)", token.address, _ETH_CORRELATED)
        builder.register(a_token.symbol, a_token.address, kinds[0].abi, "Aave V3 aToken: a deposit", token=a_token)
        builder.register(debt.symbol, debt.address, kinds[2].abi, "Aave V3 debt, and credit delegation", token=debt)
