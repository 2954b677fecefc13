"""Our parsers of signatures, arguments and amounts give a right value or a `ToolError`, whatever the text."""

import os
from contextlib import suppress
from fractions import Fraction

import eth_abi
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chaingym.errors import ToolError
from chaingym.networks.evm import abi
from chaingym.networks.evm.abi.scalars import read_unsigned

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "400"))
fuzz = settings(derandomize=True, deadline=None, max_examples=EXAMPLES, database=None)

FRIEND = "0x" + "12" * 20
ODD = ["", " ", "\r\n", "\0", "\u00a0", "\ufeff", "\ud800", "é", "²", "\u0663", "9" * 80]
SIGNATURES = [
    "f(uint256,(address,bytes)[])",
    "balanceOf(address)(uint256)",
    "function f(int8[2][] calldata a, tuple(bool b, string c) memory d) external view returns (bytes32 e);",
]
CALLS = [
    ("f(uint8,address,bool)", f'[7, "{FRIEND}", true]'),
    ("f((int16,string)[],bytes2)", "([(-1,'a,b'),(2,\"c\")],0x12ab)"),
    ("f((uint256 amount,bytes data) order)", '{"amount": "1.5 ether", "data": "0x"}'),
    ("f(string[2][])", "[[[a,b]]]"),
    ("f()", "[]"),
]
NUMBERS = st.integers(0, 10**40)
UNITS = {"": 1, " wei": 1, "gwei": 10**9, " Ether": 10**18}


@st.composite
def damaged(draw, text, pieces):
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(st.sampled_from([*pieces, *ODD])) + text[at + draw(st.integers(0, 3)) :]
    return text


@fuzz
@given(st.sampled_from(SIGNATURES), st.data())
def test_signatures(clean, data):
    pieces = [*"()[],;:018", "[]", "[3]", "uint", "bytes", "tuple", "returns", " indexed", "(" * 20, "[10000]" * 4]
    try:
        signature = abi.parse_signature(data.draw(damaged(clean, pieces)))
    except ToolError:
        return
    assert all(eth_abi.is_encodable_type(param.type) for param in signature.inputs)
    assert abi.parse_signature(str(signature)).canonical == signature.canonical
    with suppress(abi.Undecodable):
        signature.decode_input(b"\xff" * 68)


@fuzz
@given(st.sampled_from(CALLS), st.data())
def test_arguments(call, data):
    signature, pieces = abi.parse_signature(call[0]), [*"()[]{},:'\"\\-.01", "null", "1e999", "[" * 2000, "\\ud800"]
    assert signature.encode(call[1])
    try:
        encoded = signature.encode(data.draw(damaged(call[1], pieces)))[4:]
    except ToolError:
        return
    kinds = [param.type for param in signature.inputs]
    assert eth_abi.encode(kinds, eth_abi.decode(kinds, encoded)) == encoded


@fuzz
@given(st.sampled_from(["1500", "0x5dc", "1.5e18", "1_500 gwei", "2**256-1", "type(uint128).max"]), st.data())
def test_amounts(clean, data):
    try:
        number = read_unsigned(data.draw(damaged(clean, [*"+-._,e0159x^", "e999", "e-999", "ether"])))
    except ToolError:
        return
    assert type(number) is int and 0 <= number < 2**256


@fuzz
@given(st.builds("{}.{}e{}".format, NUMBERS, NUMBERS, st.integers(-30, 80)), st.sampled_from(list(UNITS)))
def test_an_amount_is_exact_or_refused(digits, unit):
    exact = Fraction(digits) * UNITS[unit]
    if exact.denominator == 1 and exact < 2**256:
        assert read_unsigned(digits + unit) == exact
    else:
        with pytest.raises(ToolError):
            read_unsigned(digits + unit)
