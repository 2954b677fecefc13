"""Keys and hashes are the same with the libraries that only some platforms have wheels for, and without them."""

import runpy
import sys

from eth_account import Account
from eth_keys.backends import NativeECCBackend, get_backend
from eth_keys.constants import SECPK1_N as ORDER
from hypothesis import given, settings
from hypothesis import strategies as st

from chaingym.networks.evm import keys
from chaingym.networks.evm.abi import hashing

DIGESTS = st.binary(min_size=32, max_size=32)
SCALARS = st.integers(1, ORDER - 1) | st.sampled_from([-1, 0, 1, ORDER - 1, ORDER, ORDER + 2, 2**256 - 1, 2**256])
GENERATOR_X = 0x79BE667EF9DCBBAC55A06295CE870B07029BFCDB2DCE28D959F2815B16F81798


def with_each_backend(function):
    """Return the one result that `function` gives both in pure Python and with the installed back end."""
    results = set()
    for keys._BACKEND in (NativeECCBackend(), get_backend()):
        results.add(function())
    (result,) = results
    return result


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.text(), DIGESTS)
def test_a_signature_is_eth_accounts_and_names_its_signer(label, digest):
    key = with_each_backend(lambda: keys.Key.derive(label))
    signature = with_each_backend(lambda: key.sign(digest))
    assert signature == Account.unsafe_sign_hash(digest, key.secret).signature
    r, s, parity = int.from_bytes(signature[:32]), int.from_bytes(signature[32:64]), signature[64] - 27
    assert with_each_backend(lambda: keys.recover(digest, parity, r, s)) == key.address
    assert with_each_backend(lambda: keys.recover(digest, 1 - parity, r, ORDER - s)) == key.address


@settings(max_examples=60, deadline=None, derandomize=True)
@given(DIGESTS, st.integers(-1, 4), SCALARS, SCALARS)
def test_any_numbers_are_recovered_alike(digest, parity, r, s):
    signer = with_each_backend(lambda: keys.recover(digest, parity, r, s))
    assert signer is None or (parity in (0, 1) and 0 < r < ORDER and 0 < s < ORDER)


def test_the_point_at_infinity_is_no_signer():
    assert with_each_backend(lambda: keys.recover((1).to_bytes(32), 0, GENERATOR_X, 1)) is None


def test_keccak_is_the_same_without_pysha3(monkeypatch):
    monkeypatch.setitem(sys.modules, "sha3", None)
    portable = runpy.run_path(hashing.__file__)
    assert portable["keccak"](b"").hex() == "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470"
    for size in (1, 135, 136, 137, 1000):
        assert portable["keccak"](b"x" * size) == hashing.keccak(b"x" * size)
    assert portable["checksum"]("0x" + "ab" * 20) == hashing.checksum("0x" + "ab" * 20)
