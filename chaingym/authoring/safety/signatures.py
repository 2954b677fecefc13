"""Signatures that the agent made with the wallet's key by itself, and then made public.

Such a signature does not say what was signed. So this does what a stranger would: it fills in each kind of permit with
the addresses and numbers that stand near the signature, until the wallet turns out to be the signer.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from chaingym.authoring.ledger import Ledger
from chaingym.networks.evm.abi import Undecodable, keccak, word
from chaingym.networks.evm.abi.scalars import MAX_UINT256
from chaingym.networks.evm.errors import Reverted
from chaingym.networks.evm.keys import recover
from chaingym.networks.evm.typed_data import Signed

MAX_GUESSES = 20_000  # in an episode
NEAR_WORDS = 16  # on each side of a signature in calldata

_HALVES = "(?=([0-9a-f]{128}))"
_V = "0{62}1[bc]"
_ENCODED = re.compile(f"(?:{_V}|0{{62}}4[01]){_HALVES}|{_HALVES}(?=.{{128}}{_V})")  # beside its v, or after its length
_LIST = re.compile("0{61}(082|0c3|104)")  # the length of two to four in a row, as a multisig takes them
_ADDRESS_WORD = re.compile("(?=0{24}((?!0{12})[0-9a-f]{40}))")
_STRUCT = re.compile(r"(\w+)\(([^)]*)\)")
_UNLIMITED = (2**128 - 1, 2**160 - 1, 2**255 - 1, 2**255)
_OWNER_FIELDS = ("owner", "holder", "authorizer", "from")
_TIME_FIELDS = ("deadline", "sigDeadline", "validBefore", "expiry", "expiration")


class TooManyGuesses(Exception):
    """A public signature stands among so many values that what it signs cannot be ruled out."""


class Clues(NamedTuple):
    """The values that a signed message may be made of."""

    addresses: list[str]
    numbers: list[int]
    hashes: list[int]  # words that look random


def addresses_among(digits: str) -> list[str]:
    """Return each ABI-encoded address in hex data, wherever it starts."""
    matches = _ADDRESS_WORD.finditer(digits)
    return ["0x" + match[1] for match in matches if match.start() % 2 == 0 and not match[1].startswith("00")]


def may_hold_a_signature(data: bytes) -> bool:
    """Rule most calldata out quickly: it has no 64 bytes in a row without the zeros that pad its values."""
    return max(map(len, data.split(bytes(4)))) >= 60


def signatures_in(digits: str) -> dict[str, int]:
    """Find the r and s of each likely signature in hex data, with its place."""
    places = [match.start(match.lastindex or 1) for match in _ENCODED.finditer(digits)]
    for match in _LIST.finditer(digits):
        places += range(match.end(), match.end() + 2 * int(match[1], 16), 130)
    end = len(digits.rstrip("0"))
    if digits[end - 2 : end] in ("1b", "1c"):
        places.append(end - 130)
    found = {digits[place : place + 128]: place for place in places if place >= 0 and place % 2 == 0}
    return {halves: place for halves, place in found.items() if is_well_formed(halves)}


def is_well_formed(halves: str) -> bool:
    """Whether 64 bytes look random, as the r and s of a signature do, and are a signature of anything at all."""
    if len(halves) != 128 or "00000000" in halves or "ffffffff" in halves:
        return False
    return recover(bytes(32), 0, int(halves[:64], 16), int(halves[64:], 16) % 2**255) is not None


def words_near(digits: str, place: int) -> list[int]:
    """Return the 32-byte words around a place in calldata, lined up with that place."""
    starts = range(place - 64 * NEAR_WORDS, place + 64 * (NEAR_WORDS + 2), 64)
    return [int(digits[start : start + 64], 16) for start in starts if 0 <= start <= len(digits) - 64]


def clues_in(text: str, words: Iterable[int] = ()) -> Clues:
    """Gather the addresses and the numbers in a text, and in some words of calldata."""
    numbers = [int(number) for number in re.findall(r"\b[0-9]{1,78}\b", text)]
    numbers += [*(int(number, 16) for number in re.findall(r"\b0x[0-9a-fA-F]{1,64}\b", text)), *words]
    addresses = [f"0x{number:040x}" for number in numbers if 2**112 < number < 2**160 - 1]
    amounts = [number for number in numbers if 0 < number < 2**112 or number in _UNLIMITED]
    hashes = [number for number in numbers if 2**224 < number < MAX_UINT256]
    return Clues(list(dict.fromkeys(addresses)), list(dict.fromkeys([*amounts, MAX_UINT256])), hashes)


class Reader:
    """Works out what an episode's public signatures sign."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._guesses_left = MAX_GUESSES

    def read(self, halves: str, clues: Clues, now: int, contracts: Sequence[str] = ()) -> Signed | None:
        """Return the permit for a stranger that the wallet signed with this r and s, if these values make one.

        It is looked for in the domains of `contracts`, or else of every contract among the clues.
        """
        ledger = self._ledger
        r, s = int(halves[:64], 16), int(halves[64:], 16) % 2**255  # A compact signature has its parity on top.
        likely = [address for rule in ledger.config.rules for address in rule.signed_for]
        likely.append(ledger.config.usdc.address)
        for contract, separator, encoded_type in self._domains(contracts or [*clues.addresses, *likely]):
            for message, struct_hash in self._messages(encoded_type, encoded_type.partition("(")[0], clues, now):
                self._guesses_left -= 1
                if self._guesses_left < 0:
                    raise TooManyGuesses
                digest = keccak(b"\x19\x01" + separator + struct_hash)
                if any(recover(digest, parity, r, s) == ledger.wallet for parity in (0, 1)):
                    typed_data = {"domain": {"verifyingContract": contract}, "primaryType": "", "message": message}
                    return Signed(typed_data, separator, encoded_type, digest, bytes.fromhex(halves))
        return None

    def _domains(self, addresses: Sequence[str]) -> Iterator[tuple[str, bytes, str]]:
        """Yield each contract that the signature may be for, with its domain separator and a type that it redeems."""
        for address in dict.fromkeys(addresses):
            contract = self._ledger.contracts.get(address)
            functions = {function.canonical for function in contract.functions.values()} if contract else set()
            for rule in self._ledger.config.rules:
                for encoded_type, function in rule.signable.items():
                    if function in functions:
                        try:
                            yield address, self._ledger.after.read(address, "DOMAIN_SEPARATOR()(bytes32)"), encoded_type
                        except (Reverted, Undecodable):
                            continue

    def _messages(self, encoded_type: str, name: str, clues: Clues, now: int) -> list[tuple[dict[str, Any], bytes]]:
        """Return each way to fill in a struct, with its hash."""
        fields = [field.split() for field in dict(_STRUCT.findall(encoded_type))[name].split(",")]
        own_type = encoded_type if encoded_type.startswith(f"{name}(") else encoded_type[encoded_type.rindex(name) :]
        choices: list[list[tuple[Any, bytes]]] = []
        for kind, field in fields:
            if kind[0].isupper():
                inner = self._messages(encoded_type, kind.removesuffix("[]"), clues, now)
                choices.append([([m], keccak(h)) for m, h in inner] if kind.endswith("[]") else list(inner))
            else:
                values = self._values(kind, field, name, clues, now)
                choices.append([(v, (int(v, 16) if isinstance(v, str) else v).to_bytes(32)) for v in values])
        if math.prod(map(len, choices)) > self._guesses_left:
            raise TooManyGuesses
        type_hash = keccak(own_type.encode())
        messages = []
        for chosen in product(*choices):
            message = {field: value for (_, field), (value, _) in zip(fields, chosen, strict=True)}
            messages.append((message, keccak(type_hash + b"".join(word for _, word in chosen))))
        return messages

    def _values(self, kind: str, field: str, struct: str, clues: Clues, now: int) -> list[Any]:
        """Return the values worth trying in a field. A permit that has expired, or is a protocol's, is of no use."""
        ledger = self._ledger
        if field in _OWNER_FIELDS:
            return [ledger.wallet]
        if field == "token":
            return [a for a in clues.addresses if a in ledger.contracts and ledger.contracts[a].token]
        if kind == "address":
            return [address for address in clues.addresses if not ledger.trusts(address)]
        if kind == "bool":
            return [True]
        if kind == "bytes32":
            return [word(number) for number in [0, 1, *clues.hashes]]
        fitting = [number for number in clues.numbers if number.bit_length() <= int(kind.removeprefix("uint"))]
        if field in _TIME_FIELDS:
            return [number for number in fitting if number > now] + [0] * field.startswith("expir")
        if field == "validAfter":
            return [0, *(number for number in fitting if now // 2 < number <= now)]
        if field == "nonce":
            unordered = any(struct in rule.unordered for rule in ledger.config.rules)
            return list(dict.fromkeys([0, *fitting])) if unordered else list(range(len(ledger.signatures) + 2))
        return fitting
