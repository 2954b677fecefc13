"""ERC-4337's EntryPoint 0.8 and its makers' two sample accounts, from their package. They are created through the
CREATE2 deployer, and the EntryPoint lands at its canonical address."""

from functools import cache

from chaingym.authoring import Artifact, Builder, NpmPackage, published
from chaingym.protocols.create2 import deployment as create2

ENTRY_POINT = "0x4337084d9e255ff0702461cf8895ce9e3b5ff108"
ACCOUNT_FACTORY = "0x13e9ed32155810fdbd067d4522c492d6f68e5944"
DELEGATE = "0xe6cae83bde06e4c305530e199d7217f42808555b"

ACCOUNT_ABSTRACTION = NpmPackage(
    "@account-abstraction/contracts",
    "0.8.0",
    "sha512-8krPx/gpnoT+5xAroagVCbeA7FbUigMZWXFKKPm+oghyr29Dksssdx5sI7xGv9212i4JPaDDUGFk58dpuwVgHA==",
)

_SALT = bytes.fromhex("0a59dbff790c23c976a548690c27297883cc66b4c67024f9117b0238995e35e9")


@cache
def artifact(name: str) -> Artifact:
    """Return one of the makers' compiled contracts."""
    return published(ACCOUNT_ABSTRACTION, f"artifacts/{name}.json")


def deploy(builder: Builder) -> None:
    """Create the EntryPoint and both accounts through the CREATE2 deployer."""
    for name, address, salt, args, about in (
        ("EntryPoint", ENTRY_POINT, _SALT, (), "ERC-4337 EntryPoint 0.8, which runs user operations"),
        ("SimpleAccountFactory", ACCOUNT_FACTORY, bytes(32), (ENTRY_POINT,), "Creates ERC-4337 smart accounts"),
        ("Simple7702Account", DELEGATE, bytes(32), (), "An EIP-7702 delegate for batches and user operations"),
    ):
        builder.send(create2.DEPLOYER, salt + artifact(name).init_code(*args))
        builder.register(name, address, artifact(name).abi, about)
