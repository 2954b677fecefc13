"""Slots, epochs, the time of day and blockhashes. All of them follow from the slot's number."""

import hashlib

from solders.hash import Hash

SLOTS_PER_EPOCH = 432_000
SLOT_MILLISECONDS = 400
BLOCKHASH_SLOTS = 150  # how long a blockhash can be used
FIRST_SLOT = 436_000_000
_FIRST_TIMESTAMP = 1_785_000_000


def epoch_of(slot: int) -> int:
    """Return the epoch that a slot is in."""
    return slot // SLOTS_PER_EPOCH


def timestamp_of(slot: int) -> int:
    """Return a slot's Unix time."""
    return _FIRST_TIMESTAMP + (slot - FIRST_SLOT) * SLOT_MILLISECONDS // 1000


def slots_in(seconds: int) -> int:
    """Return how many slots it takes for at least this many seconds to pass."""
    return -(-seconds * 1000 // SLOT_MILLISECONDS)


def seconds_to_next_epoch(slot: int) -> int:
    """Return a wait that reaches the next epoch."""
    slots = SLOTS_PER_EPOCH - slot % SLOTS_PER_EPOCH
    return -(-slots * SLOT_MILLISECONDS // 1000)


def blockhash_of(slot: int) -> Hash:
    """Return a slot's blockhash. It ends with the slot's number, so that no list of them has to be kept."""
    number = slot.to_bytes(8, "little")
    return Hash(hashlib.sha256(number).digest()[:24] + number)


def is_recent(blockhash: Hash, slot: int) -> bool:
    """Tell whether a transaction may use this blockhash at this slot."""
    made = int.from_bytes(bytes(blockhash)[24:], "little")
    return 0 <= slot - made <= BLOCKHASH_SLOTS and blockhash == blockhash_of(made)
