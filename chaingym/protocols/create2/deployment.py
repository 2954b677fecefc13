"""The deterministic deployment proxy, through which `forge script` makes salted creations. It is from the OP Stack's
preinstalls, and was not compared with mainnet's."""

from chaingym.authoring import Builder
from chaingym.protocols._packages import preinstall

DEPLOYER = "0x4e59b44847b379578588920ca78fbf26c0b4956c"


def deploy(builder: Builder) -> None:
    """Put the proxy's code at its address."""
    builder.set_code(DEPLOYER, preinstall("DeterministicDeploymentProxyCode"))
    builder.register(
        "Create2Deployer", DEPLOYER, [], "Deploys with CREATE2: its data is a 32-byte salt, then init code"
    )
