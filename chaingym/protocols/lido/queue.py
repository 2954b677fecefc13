"""A stand-in for Lido's withdrawal queue, which has no package. A request is an NFT for 100 wei to 1,000 stETH, and
is claimed after Lido has finalised it; none is ever discounted, and request ids are ours.
"""

from pathlib import Path

from chaingym.authoring import Builder, compiled
from chaingym.protocols.lido import deployment as lido

QUEUE = "0x889edc2edab5f40e902b864ad4d7ade8e412f9b1"
PAST_REQUESTS = 80_000


def deploy(builder: Builder) -> None:
    """Deploy the withdrawal queue."""
    queue = compiled("lido_queue.sol", root=Path(__file__).parent)["WithdrawalQueueStandIn"]
    builder.place(QUEUE, queue, lido.WSTETH.address, PAST_REQUESTS)
    about = "Lido's withdrawal queue, to unstake stETH or wstETH for ETH. Each request is an NFT (unstETH)"
    builder.register("LidoWithdrawalQueue", QUEUE, queue.abi, about, stand_in=True)
