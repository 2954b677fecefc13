"""The memory and the tables that the reference's encoder and decoder have in common."""

from typing import Any

from .traffic import create2, pack

USER_BYTES = 24  # an address, a nonce and a patience
HEADER_BYTES = 14  # the time, and a byte for each market's price
PRICE_BIAS = 128
STEP_BIAS = 32

# Memory starts with the jump table. Its first IMAGE_BYTES are copied from the code.
WALLET, DEPOSIT = 286, 371  # what is hashed to derive such an address
SALT = 21  # its place in each of those
# These tables have a word for each token or round number. The dollar has no price, so PRICES starts a word early.
ADDRESSES, LOT_SIZES, ROUND_LOTS, PRICES = 456, 840, 1224, 1704
IMAGE_BYTES = PRICES + 32
NOW, STEP, GROWTH, NUMBER, MARKET, WORD, USER = range(2088, 2312, 32)
OUTPUT = 2336

# The code ends with the image of memory, a row for each token in POOLS and in FEEDS, and the dictionary of users.
POOLS, FEEDS, USERS = IMAGE_BYTES - 32, IMAGE_BYTES + 320, IMAGE_BYTES + 704

ROUND_NUMBERS = [digits * 10**power for digits in (1, 2, 5, 25) for power in (1, 2, 3, 4)]


def lanes(values: list[int]) -> int:
    """Return a constant that holds a small table, with 16 bits for each entry."""
    return sum(value << 16 * index for index, value in enumerate(values))


def derived(problem: dict[str, Any], factory: str, salt: int) -> int:
    """Return the address of a contract that one of the problem's factories deploys."""
    return create2(problem[factory]["address"], salt, problem[factory]["code_hash"])


def tables(problem: dict[str, Any], jumps: bytes = b"") -> bytes:
    """Return the data that both programs end with. The decoder keeps as much of the dictionary as fits."""
    tokens = problem["tokens"]
    data = jumps.ljust(WALLET, b"\0")
    for factory in (problem["wallet_factory"], problem["deposit_factory"]):
        data += b"\xff" + factory["address"].to_bytes(20) + pack([0, factory["code_hash"]])
    data += pack([token["address"] for token in tokens] + [token["lot"] for token in tokens] + ROUND_NUMBERS)
    for token in tokens[1:]:
        data += derived(problem, "pool_factory", token["address"]).to_bytes(20)
        data += (token["tick"] - 8 * 60).to_bytes(12, signed=True)
    data += pack([token["reward"] << 128 | token["first_round"] << 16 | token["heartbeat"] for token in tokens[1:]])
    for address, nonce, patience in problem["users"]:
        data += address.to_bytes(20) + nonce.to_bytes(2) + patience.to_bytes(2)
    return data
