"""Packages that several protocols take contracts from."""

import re

from chaingym.authoring import NpmPackage

UNIVERSAL_ROUTER = NpmPackage(
    "@uniswap/universal-router",
    "2.0.0",
    "sha512-6V21kuf547hE1gLfLQ89gv41DMSJY1ZZKer/k7CBagNPJ0oDnUyme+qQPtdoWknyUgSKd1M6sDm/WpocjVmPlA==",
)
BEDROCK = NpmPackage(
    "@eth-optimism/contracts-bedrock",
    "0.17.3",
    "sha512-cHPO7ntWeOBDLO7ZFFSZGI1D7CDqf4loRbRVJrFIsqLEz+hysWIqA0e3dv2GnrjVeuYePBfI2NTBEG4uwz9bQQ==",
)


def preinstall(constant: str) -> bytes:
    """Return runtime code that the OP Stack copies from mainnet into its genesis."""
    source = (BEDROCK.path() / "src/libraries/Preinstalls.sol").read_text(encoding="utf-8")
    (code,) = re.findall(rf'constant {constant} =\s*hex"(\w+)"', source)
    return bytes.fromhex(code)
