"""Signatures and values as people write them, to calldata and back."""

from typing import Any

from chaingym.networks.evm.abi.codec import Undecodable
from chaingym.networks.evm.abi.hashing import checksum, create2_address, keccak, mapping_slot, random_address, word
from chaingym.networks.evm.abi.recipes import noted
from chaingym.networks.evm.abi.signature import Signature, parse_signature

__all__ = [
    "Signature",
    "Undecodable",
    "calldata",
    "checksum",
    "create2_address",
    "decode",
    "encode",
    "keccak",
    "mapping_slot",
    "parse_signature",
    "random_address",
    "word",
]


def calldata(function: str, *args: object) -> bytes:
    """Encode a call of `function`, such as "transfer(address,uint256)", with these arguments."""
    signature = parse_signature(function)
    return noted(signature.encode(args), "calldata", signature, args)


def encode(types: str, *values: object) -> bytes:
    """Encode values as Solidity's `abi.encode` does, for types such as `"address,uint256"`."""
    signature = parse_signature(f"f({types})")
    return noted(signature.encode(values)[4:], "abi-encode", signature, values)


def decode(types: str, data: bytes) -> tuple[Any, ...]:
    """Decode data as Solidity's `abi.decode` does. Raises `Undecodable`."""
    return parse_signature(f"f()({types})").decode_output(data)
