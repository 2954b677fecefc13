"""Safe 1.4.1, from its makers' package. Each contract's init code gives its mainnet address under CREATE2."""

from functools import cache

from chaingym.authoring import Artifact, Builder, NpmPackage, hardhat

SINGLETON = "0x41675c099f32341bf84bfc5382af534df5c7461a"
FACTORY = "0x4e1dcf7ad4e460cfd30791ccc4f9c8a4f820ec67"
HANDLER = "0xfd0732dc9e303f09fcef3a7388ad10a83459ec99"
MULTI_SEND = "0x9641d764fc13c8b624c04430c7356c1c7c8102e2"

SAFE_CONTRACTS = NpmPackage(
    "@safe-global/safe-contracts",
    "1.4.1",
    "sha512-fP1jewywSwsIniM04NsqPyVRFKPMAuirC3ftA/TA4X3Zc5EnwQp/UCJUU2PL/37/z/jMo8UUaJ+pnFNWmMU7dQ==",
)

CONTRACTS = {
    SINGLETON: ("SafeSingleton", "Safe", "Safe 1.4.1: the code behind each multisig's proxy"),
    FACTORY: ("SafeProxyFactory", "proxies/SafeProxyFactory", "Safe 1.4.1: creates a multisig"),
    HANDLER: ("CompatibilityFallbackHandler", "handler/CompatibilityFallbackHandler", "Safe 1.4.1's fallback handler"),
    MULTI_SEND: (
        "MultiSendCallOnly",
        "libraries/MultiSendCallOnly",
        "Safe 1.4.1: a batch, by delegatecall. Each call is packed: uint8 operation, to, value, data length, data",
    ),
}


@cache
def artifact(source: str) -> Artifact:
    """Return one of the contracts in Safe's package."""
    return hardhat(SAFE_CONTRACTS, source, "build/artifacts/contracts")


def deploy(builder: Builder) -> None:
    """Deploy the singleton, the factory, the fallback handler and the batch library."""
    for address, (name, source, about) in CONTRACTS.items():
        builder.place(address, artifact(source))
        builder.register(name, address, artifact(source).abi, about)
