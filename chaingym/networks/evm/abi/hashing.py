"""Keccak and what is derived from it. Addresses are lower-case hex inside the product, and checksummed outside."""

from functools import lru_cache
from random import Random

try:
    from sha3 import keccak_256
except ImportError:  # It has no wheel for Apple Silicon. PyCryptodome has, but takes ten times as long on short data.
    from Crypto.Hash.keccak import new

    def keccak_256(data: bytes) -> object:
        """Return a hash object that has been fed `data`."""
        return new(data=data, digest_bits=256)


from chaingym.networks.evm.abi.recipes import noted


def keccak(data: bytes) -> bytes:
    """Return the Keccak-256 hash of `data`."""
    return noted(keccak_256(data).digest(), "keccak", data)


@lru_cache(maxsize=4096)
def checksum(address: str) -> str:
    """Write an address in the mixed case of EIP-55. eth-utils takes ten times as long to do so."""
    digits = address[2:].lower()
    mask = keccak_256(digits.encode()).hexdigest()
    return "0x" + "".join([digit.upper() if bit > "7" else digit for digit, bit in zip(digits, mask, strict=False)])


def word(value: int | str) -> str:
    """Write a number or an address as the 32 bytes of a slot or a topic."""
    return f"0x{value:064x}" if isinstance(value, int) else "0x" + value[2:].rjust(64, "0")


def mapping_slot(slot: int | str, *keys: int | str) -> str:
    """Return the slot where Solidity keeps `mapping[key]...`, for a mapping declared at `slot`."""
    position = word(slot)
    for key in keys:
        position = "0x" + keccak(bytes.fromhex(word(key)[2:] + position[2:])).hex()
    return position


def random_address(random: Random) -> str:
    """Draw an address for which nobody has a key."""
    return f"0x{random.getrandbits(160):040x}"


def create2_address(deployer: str, salt: bytes, init_code_hash: bytes) -> str:
    """Return the address at which CREATE2 puts a contract."""
    return "0x" + keccak(b"\xff" + bytes.fromhex(deployer[2:]) + salt + init_code_hash)[12:].hex()
