"""ENS's registry and base registrar are from the makers' package, and were not compared with mainnet's. The controller
of 2023, the name wrapper, the public and universal resolvers and the reverse registrar are stand-ins. They have the
real rents and the 60-second commitment, but no premium on expired names, no wrapped subnames and no wildcard names.
"""

from pathlib import Path

from chaingym.authoring import ADMIN, Builder, NpmPackage, compiled, keccak, published
from chaingym.protocols.chainlink import deployment as chainlink

REGISTRY = "0x00000000000c2e074ec69a0dfb2997ba6c7d2e1e"
REGISTRAR = "0x57f1887a8bf19b14fc0df6fd9b2acc9af147ea85"
CONTROLLER = "0x253553366da8546fc250f225fe3d25d0c782303b"
WRAPPER = "0xd4416b13d2b3a9abae7acd5d6c2bbdbe25686401"
RESOLVER = "0x231b0ee14048e9dccd1d247744d114a4eb5e8e63"
REVERSE_REGISTRAR = "0xa58e81fe9b61b5c3fe2afd33cf304c454abfc7cb"
UNIVERSAL_RESOLVER = "0xeeeeeeee14d718c2b47d9923deab1335e144eeee"
PACKAGE = NpmPackage(
    "@ensdomains/ens-archived-contracts",
    "0.0.2",
    "sha512-yf0zqmSKm+KQuV0sWdRd1z6K1bcyEg902A+wXP3tDA1yUW6+Gtu5qLiOl7/j9Elk48BkBM212UrrxHRgqk5WVA==",
)


def namehash(name: str) -> bytes:
    """Return the node of a full name, as EIP-137 defines it."""
    label, _, parent = name.partition(".")
    return keccak(namehash(parent) + keccak(label.encode())) if name else bytes(32)


def deploy(builder: Builder) -> None:
    """Deploy the registry, the registrar and the stand-ins, and give them their parts of the name tree."""
    registry = published(PACKAGE, "abis/ethregistrar/ENSRegistry.json")
    registrar = published(PACKAGE, "abis/ethregistrar/BaseRegistrarImplementation.json")
    builder.place(REGISTRY, registry)
    builder.place(REGISTRAR, registrar, REGISTRY, namehash("eth"))
    for parent, label, owner in (
        ("", b"eth", REGISTRAR),
        ("", b"reverse", ADMIN),
        ("reverse", b"addr", REVERSE_REGISTRAR),
    ):
        builder.send(REGISTRY, "setSubnodeOwner(bytes32,bytes32,address)", namehash(parent), keccak(label), owner)
    builder.send(REGISTRAR, "addController(address)", WRAPPER)
    builder.register(
        "ENSRegistry", REGISTRY, registry.abi, "ENS registry: each name's manager and resolver, by namehash"
    )
    about = "ENS base registrar: expiries, and unwrapped .eth names as ERC-721 tokens whose id is the label's keccak"
    builder.register("ENSBaseRegistrar", REGISTRAR, registrar.abi, about)

    ours = compiled("ens.sol", "ens_wrapper.sol", "ens_universal.sol", root=Path(__file__).parent)

    def stand_in(name: str, address: str, *args: object, about: str) -> None:
        builder.place(address, ours[f"{name}StandIn"], *args)
        builder.register(f"ENS{name}", address, ours[f"{name}StandIn"].abi, about, stand_in=True)

    about = "ENS ETHRegistrarController: commit, wait, then register a name, given without .eth. It comes wrapped"
    stand_in("Controller", CONTROLLER, WRAPPER, REVERSE_REGISTRAR, chainlink.ETH_FEED, about=about)
    about = "ENS name wrapper: wrapped .eth names as ERC-1155 tokens whose id is the namehash"
    stand_in("NameWrapper", WRAPPER, REGISTRY, REGISTRAR, CONTROLLER, about=about)
    about = "ENS public resolver: a name's address and other records"
    stand_in("PublicResolver", RESOLVER, WRAPPER, CONTROLLER, REVERSE_REGISTRAR, about=about)
    about = "ENS reverse registrar: sets an account's primary name"
    stand_in("ReverseRegistrar", REVERSE_REGISTRAR, REGISTRY, RESOLVER, CONTROLLER, about=about)
    about = "ENS universal resolver: what libraries resolve a DNS-encoded name through"
    stand_in("UniversalResolver", UNIVERSAL_RESOLVER, REGISTRY, about=about)
