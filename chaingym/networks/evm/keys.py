"""Throw-away keys. The chain id is 1, so what they sign is valid on mainnet: they must never hold anything there."""

from dataclasses import dataclass

from eth_keys.backends import get_backend
from eth_keys.constants import SECPK1_N
from eth_keys.datatypes import PrivateKey, PublicKey, Signature
from eth_keys.exceptions import BadSignature

from chaingym.networks.evm.abi import keccak

_BACKEND = get_backend()  # coincurve where it is installed, and otherwise pure Python


@dataclass(frozen=True, slots=True)
class Key:
    """A private key, and its address in lower case."""

    secret: bytes
    address: str

    @classmethod
    def derive(cls, label: str) -> "Key":
        """Return the key that follows from `label`. Anyone who knows the label has the key."""
        secret = keccak(f"chaingym key {label}".encode())
        return cls(secret, _address(PrivateKey(secret, _BACKEND).public_key))

    def sign(self, digest: bytes) -> bytes:
        """Sign a hash, and return r, s and v, where v is 27 or 28."""
        signature = PrivateKey(self.secret, _BACKEND).sign_msg_hash(digest).to_bytes()
        return signature[:64] + bytes([signature[64] + 27])


def recover(digest: bytes, y_parity: int, r: int, s: int) -> str | None:
    """Return the address that signed `digest`, or None if the signature is not valid."""
    if y_parity not in (0, 1) or not (0 < r < SECPK1_N and 0 < s < SECPK1_N):
        return None
    try:
        return _address(_BACKEND.ecdsa_recover(digest, Signature(vrs=(y_parity, r, s))))
    except BadSignature:
        return None


def _address(key: PublicKey) -> str:
    return "0x" + keccak(key.to_bytes())[12:].hex()
