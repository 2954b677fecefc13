"""The memory and the tables that the reference's encoder and decoder have in common."""

from typing import Any

from ..trial import MAX_CODE_BYTES
from .traffic import create2, pack

MARKET_COUNT = 11  # Tokens are numbered with the markets first, and the dollar last.
HEADER_BYTES = MARKET_COUNT + 3  # a byte for each market's price, and the time
PRICE_BIAS = 128

# Memory starts with the table of the bodies' addresses. Up to IMAGE_BYTES, it is copied from the code.
TOKENS = 128  # A token's entry has its address, its heartbeat and its lot, and leaves its price as a remainder.
LOT_BITS, PRICE_MODULUS = 52, 65535
PRICE_BYTE = 23  # The header's byte is put here, where a unit leaves a remainder of 1.
POOLS = TOKENS + 32 * (MARKET_COUNT + 1)  # A market's word has its pool, its first round and its lowest tick.
REWARDS = POOLS + 32 * MARKET_COUNT  # eight bytes for each market
WALLET = REWARDS + 8 * MARKET_COUNT  # what is hashed to derive a wallet's address
DEPOSIT = WALLET + 85
SALT = 21  # its place in each of those
DIGITS = DEPOSIT + 85  # This word ends with the first four entries of LOTS, which are set for each odd number of lots.
LOTS = DIGITS + 16
ADDRESS_MASK = LOTS + 4 * 20
RAW = ADDRESS_MASK + 32  # the place in the encoding of the next raw bytes
USER = RAW + 32
IMAGE_BYTES = USER + 12
NOW, CHUNK = USER + 34, USER + 66
OUTPUT = (CHUNK + 63) // 32 * 32

ROUND_NUMBERS = [digits * 10**power for digits in (1, 2, 5, 25) for power in (1, 2, 3, 4)]
USER_BYTES = 22  # an address and a nonce
STARS, REGULARS = 4, 56  # Users of a rank below these have code of their own, or short indices.


def lanes(values: list[int], bits: int = 16) -> int:
    """Return a constant that holds a small table, with its first entry lowest."""
    return sum(value << bits * index for index, value in enumerate(values))


def derived(problem: dict[str, Any], factory: str, salt: int) -> int:
    """Return the address of a contract that one of the problem's factories deploys."""
    return create2(problem[factory]["address"], salt, problem[factory]["code_hash"])


def tokens_of(problem: dict[str, Any]) -> list[dict[str, int]]:
    """Return the tokens in the order of their numbers."""
    dollar, *markets = problem["tokens"]
    return [*markets, dollar]


def _entry(token: dict[str, int]) -> int:
    entry = token["address"] << 96 | token["heartbeat"] << LOT_BITS | token["lot"]
    return entry | (token["price"] - PRICE_BIAS - entry) % PRICE_MODULUS << 80


def image(problem: dict[str, Any]) -> bytes:
    """Return the first contents of memory, from TOKENS on."""
    tokens = tokens_of(problem)
    data = pack([_entry(token) for token in tokens])
    for token in tokens[:MARKET_COUNT]:
        data += derived(problem, "pool_factory", token["address"]).to_bytes(20) + token["first_round"].to_bytes(9)
        data += (token["tick"] - 8 * 60).to_bytes(3, signed=True)
    data += b"".join(token["reward"].to_bytes(8) for token in tokens[:MARKET_COUNT])
    for factory in (problem["wallet_factory"], problem["deposit_factory"]):
        data += b"\xff" + factory["address"].to_bytes(20) + pack([0, factory["code_hash"]])
    data += bytes(32) + b"".join(number.to_bytes(4) for number in ROUND_NUMBERS)
    return data + pack([2**160 - 1, HEADER_BYTES]) + bytes(12)


class Dictionary:
    """The most common users, whose records end the decoder. A group shares a patience, and is about equally common."""

    def __init__(self, problem: dict[str, Any], size: int) -> None:
        users = problem["users"][:size]
        self.groups: list[list[list[int]]] = [[user] for user in users[:STARS]]
        for ranks in (users[STARS:REGULARS], users[REGULARS:]):
            for patience in sorted({user[2] for user in ranks}):
                self.groups.append([user for user in ranks if user[2] == patience])
        self.users = [user for group in self.groups for user in group]
        self.records = b"".join(address.to_bytes(20) + nonce.to_bytes(2) for address, nonce, _ in self.users)
        self.start = MAX_CODE_BYTES - len(self.records)
