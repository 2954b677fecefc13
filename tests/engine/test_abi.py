"""Our reading of signatures and values, against eth-abi and eth-utils."""

import json

import eth_abi
import eth_utils
import pytest
from eth_abi.tools import get_abi_strategy
from hypothesis import given, settings
from hypothesis import strategies as st

from chaingym.errors import ToolError
from chaingym.networks.evm import abi
from chaingym.networks.evm.abi.scalars import read_integer, read_wei, whole_tokens
from chaingym.networks.evm.tools.render import spell

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)
elementary = st.sampled_from(
    ["address", "bool", "uint8", "uint160", "uint256", "int24", "int256", "bytes4", "bytes32", "bytes", "string"]
)
types = st.recursive(
    elementary,
    lambda inner: st.one_of(
        inner.map("{}[]".format),
        inner.map("{}[2]".format),
        st.lists(inner, min_size=1, max_size=3).map(lambda items: f"({','.join(items)})"),
    ),
    max_leaves=4,
)


@seeded
@given(st.lists(types, max_size=3), st.data())
def test_values_encode_as_eth_abi_does_in_every_spelling(kinds, data):
    values = [data.draw(get_abi_strategy(kind)) for kind in kinds]
    encoded, text = eth_abi.encode(kinds, values), ",".join(kinds)
    assert abi.encode(text, *values) == encoded
    assert abi.decode(text, encoded) == eth_abi.decode(kinds, encoded)
    params = abi.parse_signature(f"f({text})").inputs
    cast = [v if p.kind == "string" else spell(p, v) for p, v in zip(params, values, strict=True)]
    assert abi.encode(text, *cast) == encoded
    as_json = json.dumps(values, default=lambda data: "0x" + data.hex())
    assert abi.parse_signature(f"f({text})").encode(as_json)[4:] == encoded


@seeded
@given(st.lists(st.sampled_from(["address", "bool", "uint8", "int24", "int256"]), max_size=2), st.data())
def test_words_that_do_not_fit_are_refused_as_eth_abi_does(kinds, data):
    words = st.integers(-(2**30), 2**30) | st.integers(2**159, 2**161)
    encoded = b"".join(data.draw(words).to_bytes(32, signed=True) for _ in kinds)
    try:
        expected = eth_abi.decode(kinds, encoded)
    except eth_abi.exceptions.DecodingError:
        with pytest.raises(abi.Undecodable):
            abi.decode(",".join(kinds), encoded)
    else:
        assert abi.decode(",".join(kinds), encoded) == expected


@seeded
@given(st.binary(min_size=20, max_size=20))
def test_checksums(address):
    assert abi.checksum("0x" + address.hex()) == eth_utils.to_checksum_address(address)


@seeded
@given(st.integers(-(2**256), 2**256))
def test_whole_tokens_read_back(raw):
    assert read_integer(whole_tokens(raw, 18) + " ether") == raw
    assert whole_tokens(raw, 0) == str(raw)


def test_overlapping_offsets_cannot_blow_up():
    level = abi.word(60)[2:] + abi.word(60 * 32)[2:] * 60
    with pytest.raises(abi.Undecodable):
        abi.decode("uint256[][][][][]", bytes.fromhex(abi.word(32)[2:] + level * 5))


@pytest.mark.parametrize(
    "text",
    [
        "f(uint256,(address,bytes)[])",
        " f( uint , (address , bytes) [ ] ) ",
        "f(uint256,tuple(address,bytes)[])(bool)",
        "function f(uint amount, (address payable to, bytes data)[] calldata calls) external payable returns (bool);",
    ],
)
def test_signatures_as_people_write_them(text):
    assert abi.parse_signature(text).canonical == "f(uint256,(address,bytes)[])"


@pytest.mark.parametrize(
    "text", ["f", "f(", "f(uint7)", "f(bytes33)", "f(Order o)", "f(1,2)", "f(())", "f(uint[0])", "f(uint,)", "f() x"]
)
def test_signatures_that_are_not(text):
    with pytest.raises(ToolError, match="Cannot read the signature"):
        abi.parse_signature(text)


@pytest.mark.parametrize(
    "written",
    [
        *(1500000000000000000, 1.5e18, "1500000000000000000", " 1_500_000_000_000_000_000\n", "0x14D1120D7B160000"),
        *("1.5e18", "15E+17", "1.5 ether", "1.5ETH", "1500000000 gwei", "1.5e18 wei", "1.50 Ether"),
    ],
)
def test_amounts_as_models_write_them(written):
    assert read_wei(written) == 15 * 10**17


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        *((w, "no unit") for w in ("1.5", 1.5, "1.0", 2.0)),
        (1.2345678901234567e18, "lost digits"),
        ("0.5 wei", "whole number"),
        ("5 USDC", "unknown unit"),
        ("-1", "negative"),
        ("1e78", "too large"),
        *((w, "not a number") for w in ("1,000", "١٢", True, [], float("nan"), "1e9999", "9" * 5000)),
    ],
)
def test_ambiguous_amounts(written, cause):
    with pytest.raises(ToolError, match=cause):
        read_wei(written)
