"""The block fields and limits, pinned so that the overlay and a mining Anvil agree."""

from functools import lru_cache
from typing import NamedTuple

import rlp

from chaingym.env.options import DEFAULT_FORK_BLOCK
from chaingym.networks.evm.abi import keccak
from chaingym.networks.evm.abi.scalars import whole_tokens

HARDFORK = "prague"
BASE_BLOCK = DEFAULT_FORK_BLOCK
BASE_TIMESTAMP = 1_749_103_139
BLOCK_GAS_LIMIT = 36_000_000
DEFAULT_GAS_LIMIT = 8_000_000
ZERO_ADDRESS = "0x" + "00" * 20
COINBASE = "0x" + keccak(b"chaingym coinbase")[12:].hex()

# A call may have to carry the whole overlay, so its size is capped.
MAX_BLOCKS = 2_000
MAX_OVERLAY_SLOTS = 10_000
MAX_OVERLAY_CODE_BYTES = 1_000_000
MAX_JOURNAL_BYTES = 16_000_000  # which keeps a record readable
MAX_DATA_BYTES = 131_072
MAX_LOGS = 1_000
MAX_LOG_BYTES = 131_072
MAX_WAIT_SECONDS = 10 * 365 * 86_400


class Settings(NamedTuple):
    """What tells one EVM chain from another. The defaults are those of Ethereum."""

    chain_id: int = 1
    base_fee: int = 2 * 10**9  # in wei, the same in every block
    block_seconds: int = 12

    @property
    def base_fee_in_gwei(self) -> str:
        """The base fee as people say it."""
        return f"{whole_tokens(self.base_fee, 9)} gwei"


ETHEREUM = Settings()


def block_hash(number: int) -> str:
    """Return what BLOCKHASH gives in Anvil for a block that it never mined."""
    return "0x" + keccak(str(number).encode()).hex()


def blank_header(number: int) -> dict[str, str]:
    """Return a header that has nothing but its number, with its fields in RLP order."""
    zero = "0x" + "00" * 32
    roots = dict.fromkeys(["stateRoot", "transactionsRoot", "receiptsRoot"], zero)
    return {
        **{"parentHash": zero, "sha3Uncles": zero, "miner": ZERO_ADDRESS, **roots, "logsBloom": "0x" + "00" * 256},
        **{"difficulty": "0x0", "number": hex(number), "gasLimit": "0x0", "gasUsed": "0x0", "timestamp": "0x0"},
        **{"extraData": "0x", "mixHash": zero, "nonce": "0x" + "00" * 8},
    }


@lru_cache(maxsize=4096)
def prevrandao(number: int) -> str:
    """Return a block's PREVRANDAO. Anvil cannot be told it: it hashes the parent's hash with the number.

    So the mining engine mines each block on a blank parent, whose hash is known, and the overlay computes the same.
    """
    quantities = {"difficulty", "number", "gasLimit", "gasUsed", "timestamp"}
    header = blank_header(max(number - 1, 0))
    parent = [int(v, 16) if k in quantities else bytes.fromhex(v[2:]) for k, v in header.items()]
    return "0x" + keccak(keccak(rlp.encode(parent)) + number.to_bytes(8, "little")).hex()
