"""Single values as models write them. What could mean two things is refused, with the cause."""

import math
import re
from decimal import Decimal
from functools import lru_cache

from chaingym.env.reading import EXACT, as_written, quote
from chaingym.errors import ToolError
from chaingym.networks.evm.abi.hashing import checksum

MAX_UINT256 = 2**256 - 1

_UNITS = {"wei": 0, "gwei": 9, "eth": 18, "ether": 18, "ethers": 18}
_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_DECIMAL = re.compile(rf"([+-]?(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS}))(?:e([+-]?[0-9]{{1,3}}))?\s*([a-z]*)")
_HEX_NUMBER = re.compile(r"[+-]?0x[0-9a-f]+(?:_[0-9a-f]+)*")
_MAXIMUM = re.compile(r"type\(uint([0-9]{1,3})?\)\.max|2(?:\*\*|\^)([0-9]{1,3})-1|max_?uint_?([0-9]{1,3})?")
_ADDRESS = re.compile(r"(?:0[xX])?([0-9a-fA-F]{40})")
_HEX = re.compile(r"[0-9a-fA-F]*")


def read_integer(value: object) -> int:
    """Read a whole number, such as 1500, "0x5dc", "1.5e18", "1.5 ether" or "type(uint256).max"."""
    if isinstance(value, int) and not isinstance(value, bool):
        return value
    if isinstance(value, float):
        return _from_float(value)
    if not isinstance(value, str) or len(value) > 200:
        raise ToolError(f"{quote(value)} is not a number.")
    if value.isascii() and value.isdigit():
        return int(value)
    text = value.strip().lower()
    if _HEX_NUMBER.fullmatch(text):
        return int(text, 16)
    if match := _MAXIMUM.fullmatch(text.replace(" ", "")):
        return (1 << int(match[1] or match[2] or match[3] or 256)) - 1
    if not (match := _DECIMAL.fullmatch(text)):
        raise ToolError(f'{quote(value)} is not a number. Write it like "1500", "0x5dc", "1.5e18" or "1.5 ether".')
    digits, exponent, unit = match.groups()
    if unit and unit not in _UNITS:
        raise ToolError(f"{quote(value)} has an unknown unit. Use wei, gwei or ether, or a token's raw integer amount.")
    number = Decimal(digits).scaleb(int(exponent or 0) + _UNITS.get(unit, 0), EXACT)
    if number and "." in digits and not exponent and not unit:
        raise _no_unit(value)
    if number != int(number):
        raise ToolError(f"{quote(value)} is not a whole number of the smallest unit.")
    return int(number)


def _from_float(value: float) -> int:
    if not math.isfinite(value):
        raise ToolError(f"{value} is not a number.")
    if not value.is_integer():
        raise _no_unit(value)
    return int(value if abs(value) < 2**53 else as_written(value))


def _no_unit(value: object) -> ToolError:
    return ToolError(
        f"{quote(value)} has a decimal point and no unit, so it is ambiguous. "
        'Give a unit, as in "1.5 ether", or the raw integer amount.'
    )


def read_unsigned(value: object) -> int:
    """Read a number that fits a uint256."""
    number = read_integer(value)
    if not 0 <= number <= MAX_UINT256:
        raise ToolError(f"{quote(value)} is {'negative' if number < 0 else 'too large for a uint256'}.")
    return number


def read_wei(value: object) -> int:
    """Read an amount of ether, and return it in wei."""
    if isinstance(value, float) and 0 < value < 1e9:  # 2.0 means ether or gwei more often than wei
        raise _no_unit(value)
    return read_unsigned(value)


def read_address(value: object) -> str:
    """Read an address, and return it in lower case. One in mixed case must have the right checksum."""
    if not isinstance(value, str) or not (match := _ADDRESS.fullmatch(value.strip())):
        raise ToolError(f"{quote(value)} is not an address, which is 0x and 40 hex digits. `lookup` finds one by name.")
    digits = match[1]
    address = "0x" + digits.lower()
    if digits != address[2:] and not digits.isupper() and checksum(address)[2:] != digits:
        raise ToolError(
            f"0x{digits} has a wrong checksum, so it may be mistyped. If it is right, write it in lower case."
        )
    return address


def read_bytes(value: object) -> bytes:
    """Read bytes in hex, with or without 0x."""
    if isinstance(value, bytes):
        return value
    if not isinstance(value, str) or not _HEX.fullmatch(digits := value.strip().removeprefix("0x").removeprefix("0X")):
        raise ToolError(f'{quote(value)} is not hex bytes, such as "0x12ab".')
    if len(digits) % 2:
        raise ToolError(f"{quote(value)} has an odd number of hex digits.")
    return bytes.fromhex(digits)


def read_bool(value: object) -> bool:
    """Read true or false, which may also be written as 1 or 0."""
    word = value.strip().lower() if isinstance(value, str) else value
    if word not in (True, False, "true", "false", "1", "0"):
        raise ToolError(f"{quote(value)} is not true or false.")
    return word in (True, "true", "1")


@lru_cache(maxsize=256)
def whole_tokens(raw: int, decimals: int) -> str:
    """Write a raw amount in whole tokens: 1500000 at 6 decimals is "1.5"."""
    digits = str(raw).zfill(decimals + 1 + (raw < 0))
    point = len(digits) - decimals
    return f"{digits[:point]}.{digits[point:]}".rstrip("0").rstrip(".")
