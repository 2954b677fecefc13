"""OpenSea's Seaport 1.6 and its conduit controller, from the build in OpenSea's SDK. The code was not compared with
mainnet's, and OpenSea's own conduit is absent."""

from chaingym.authoring import Builder, NpmPackage, published

SEAPORT = "0x0000000000000068f116a894984e2db1123eb395"
CONDUIT_CONTROLLER = "0x00000000f9490004c11cef243f5400493c00ad63"

SEAPORT_JS = NpmPackage(
    "@opensea/seaport-js",
    "4.3.0",
    "sha512-rRUiqMX9Dqo7bj+UYRZtO5mOZeRTfFQpCan21qgWCWDNno+PV7KYHsGJCWsxJc5ga84+o60uAxPP6achZE6C3g==",
)


def deploy(builder: Builder) -> None:
    """Deploy Seaport and its conduit controller."""
    controller, seaport = (
        published(SEAPORT_JS, f"src/artifacts/seaport/contracts/{path}.json")
        for path in ("conduit/ConduitController.sol/LocalConduitController", "Seaport.sol/Seaport")
    )
    builder.place(CONDUIT_CONTROLLER, controller)
    builder.place(SEAPORT, seaport, CONDUIT_CONTROLLER)
    about = "Seaport 1.6, OpenSea's NFT marketplace. Item types: 0 ETH, 1 ERC-20, 2 ERC-721. Order type 0 is open"
    builder.register("Seaport", SEAPORT, seaport.abi, about)
