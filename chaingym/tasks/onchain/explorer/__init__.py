"""What `lookup` shows of an address's positions. Each file describes one protocol, and the world hands them over."""

from functools import partial

from chaingym.env.tools import nfts
from chaingym.env.tools.explorer import Describer
from chaingym.tasks.onchain.explorer import aave, ens, lido, morpho, permit2, uniswap_v3, vaults

# In the order of an account's page.
DESCRIBERS: tuple[Describer, ...] = (
    permit2.describe,
    aave.describe,
    morpho.describe,
    vaults.describe,
    uniswap_v3.describe,
    lido.describe,
    ens.describe,
    partial(nfts.describe, described=(*uniswap_v3.COLLECTIONS, *lido.COLLECTIONS, *ens.COLLECTIONS)),
)
