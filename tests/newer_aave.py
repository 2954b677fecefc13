"""Upgrades the world's Aave in place to its makers' release 3.6, which rounds and logs amounts as 3.5 began to."""

import json
from contextlib import closing

from chaingym.authoring.artifacts import compiled
from chaingym.authoring.builder import Builder
from chaingym.env.sandbox.foundry import OPENZEPPELIN
from chaingym.networks.evm.abi import calldata, keccak, mapping_slot
from chaingym.networks.evm.builder import account
from chaingym.networks.evm.rules import ZERO_ADDRESS
from chaingym.protocols.aave.deployment import CONFIGURATOR, POOL, PROVIDER, RESERVES
from chaingym.toolchain.npm import NpmPackage

ORIGIN = NpmPackage(
    "@aave-dao/aave-v3-origin",
    "3.6.0",
    "sha512-TwK/TpTZGArN0G3AE+0NoafsaXc7BiXdZhYuxcD+8A5OjIGolp0cqu5FZcTDLo/pbavJvMU5v0php/LEJiJ/cQ==",
)
LIBRARIES = [f"{name}Logic" for name in ("Borrow", "FlashLoan", "Liquidation", "Pool", "Supply")]
SOURCES = [
    *(f"protocol/libraries/logic/{name}" for name in LIBRARIES),
    *(f"instances/{name}Instance" for name in ("Pool", "AToken", "VariableDebtToken")),
    "misc/DefaultReserveInterestRateStrategyV2",
]
IMPLEMENTATION_SLOT = int.from_bytes(keccak(b"eip1967.proxy.implementation")) - 1
RESERVES_SLOT = 52
# The world's indexes start at 1, where nothing is rounded. These are of the size that years of interest give.
SUPPLY_INDEX, BORROW_INDEX = 1_137_592_846_103_957_284_610_395_728, 1_193_847_561_029_384_756_102_938_477


def upgrade(state_file):
    """The state of the exported world once Aave has been upgraded, as a diff."""
    files = [f"src/contracts/{source}.sol" for source in SOURCES]
    contracts = compiled(*files, root=ORIGIN, imports={"openzeppelin-contracts/contracts/": OPENZEPPELIN})
    with closing(Builder()) as builder:
        for address, old in json.loads(state_file.read_text())["accounts"].items():
            fields = {"nonce": hex(old["nonce"]), "balance": old["balance"], "code": old["code"]}
            builder.patch({address: fields | {"stateDiff": old["storage"]}})
        libraries = {}
        for name in LIBRARIES:
            libraries[name] = builder.create(contracts[name].link(**libraries))
        rates = builder.create(contracts["DefaultReserveInterestRateStrategyV2"], PROVIDER)
        pool = builder.create(contracts["PoolInstance"].link(**libraries), PROVIDER, rates)
        builder.send(PROVIDER, "setPoolImpl(address)", pool)
        a_token = builder.create(contracts["ATokenInstance"], POOL, ZERO_ADDRESS, account("aave treasury"))
        debt_token = builder.create(contracts["VariableDebtTokenInstance"], POOL, ZERO_ADDRESS)
        curve = calldata("f(uint16,uint32,uint32,uint32)", 9000, 0, 600, 6000)[4:]
        for reserve in RESERVES:
            token = reserve.token.address
            builder.set_storage(reserve.a_token.address, IMPLEMENTATION_SLOT, a_token)
            builder.set_storage(reserve.debt_token.address, IMPLEMENTATION_SLOT, debt_token)
            builder.send(rates, "setInterestRateParams(address,bytes)", token, curve, sender=CONFIGURATOR)
            # Since 3.1 the pool keeps its own count of what it holds.
            held = builder.read(token, "balanceOf(address)(uint256)", reserve.a_token.address)
            first = int(mapping_slot(RESERVES_SLOT, token), 16)
            builder.set_storage(POOL, first + 8, held << 128)
            for slot, index in ((first + 1, SUPPLY_INDEX), (first + 2, BORROW_INDEX)):
                rate = builder.storage(POOL, slot) >> 128
                builder.set_storage(POOL, slot, rate << 128 | index)
        # The e-mode of ETH gets the first two reserves as its collateral.
        function = "configureEModeCategoryCollateralBitmap(uint8,uint128)"
        builder.send(POOL, function, 1, 0b11, sender=CONFIGURATOR)
        return builder.state
