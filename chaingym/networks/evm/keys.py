"""Throw-away keys. The chain id is 1, so what they sign is valid on mainnet: they must never hold anything there."""

from dataclasses import dataclass

import coincurve

from chaingym.networks.evm.abi import keccak


@dataclass(frozen=True, slots=True)
class Key:
    """A private key, and its address in lower case."""

    secret: bytes
    address: str

    @classmethod
    def derive(cls, label: str) -> "Key":
        """Return the key that follows from `label`. Anyone who knows the label has the key."""
        secret = keccak(f"chaingym key {label}".encode())
        return cls(secret, _address(coincurve.PublicKey.from_valid_secret(secret)))

    def sign(self, digest: bytes) -> bytes:
        """Sign a hash, and return r, s and v, where v is 27 or 28."""
        signature = coincurve.PrivateKey(self.secret).sign_recoverable(digest, hasher=None)
        return signature[:64] + bytes([signature[64] + 27])


def recover(digest: bytes, y_parity: int, r: int, s: int) -> str | None:
    """Return the address that signed `digest`, or None if the signature is not valid."""
    try:
        signature = r.to_bytes(32) + s.to_bytes(32) + bytes([y_parity])
        return _address(coincurve.PublicKey.from_signature_and_message(signature, digest, hasher=None))
    except (ValueError, OverflowError):
        return None


def _address(key: coincurve.PublicKey) -> str:
    return "0x" + keccak(key.format(compressed=False)[1:])[12:].hex()
