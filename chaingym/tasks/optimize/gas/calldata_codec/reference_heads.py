"""The heads, which find a sender, a nonce and a deadline. All cost five bits, so they are about equally common."""

from itertools import pairwise
from typing import Any

from .reference_blocks import BODY, Block, Fields
from .reference_tables import ADDRESS_MASK, NOW, RAW, USER, USER_BYTES, WALLET, Dictionary

WALLET_NONCES = (0, 1, 2, 3, 4, 7, 10, 15, 32)  # the limits of the ranges that have a head each
DISTANCES = (2, 3, 4, 11)  # likewise, for the number of calls since the sender's last
DRIFTS = 5  # A user's head allows for this many nonces.


def wallet(number: str) -> str:
    """Return the expression for the address of a wallet."""
    return f"derive({WALLET}, {number}) & mem[{ADDRESS_MASK}]"


def heads(problem: dict[str, Any], dictionary: Dictionary) -> list[Block]:
    """Return the heads. The last is the patch, which overwrites a word of the output with raw bytes."""
    found = [_user(index, dictionary) for index in range(len(dictionary.groups))]
    for index, (low, high) in enumerate(pairwise(WALLET_NONCES)):
        fields: Fields = {"number": (problem["wallets"], "wallet_of(new(0))")}
        nonce = _ranged(fields, low, high, "new(1)")
        code = f"sender = {wallet('number')}; nonce = {nonce}; deadline = mem[{NOW}] + {problem['wallet_patience']}"
        found.append(Block(f"wallet_{index}", code, fields, (BODY,)))
    for index, (low, high) in enumerate([*pairwise(DISTANCES), (1, 100)]):
        fields = {}
        code = f"last = end - {_ranged(fields, low, high, 'distance()', 256)}; "
        code += "sender = mem[last]; nonce = mem[last + 32] + 1; deadline = mem[last + 64]"
        found.append(Block(f"again_{index}" if low > 1 else "far", code, fields, (BODY,)))
    code = f"at = mem[{RAW}]; mem[{RAW}] = at + 20; sender = calldata[at] >> 96; "
    found.append(Block("stranger", code + f"nonce = 0; deadline = mem[{NOW}] + 3600", then=(BODY,)))
    code = f"at = mem[{RAW}]; mem[{RAW}] = at + length; mem[end - 32 - place * 32] = calldata[at] >> 256 - length * 8"
    return [*found, Block("patch", code, {"place": (56, "wanted >> 8"), "length": (33, "wanted & 255")})]


def corrections() -> list[Block]:
    """Return the bodies that correct a head, and are followed by another body."""
    skip = Block("skip", "nonce = nonce + more", {"more": (17, "new(1) - nonce")}, (BODY,), share=7)
    fields = {"sent": (2**15 + 99, "new(1)"), "minutes": (61, f"(new(2) - mem[{NOW}]) // 60")}
    return [skip, Block("restate", f"nonce = sent; deadline = mem[{NOW}] + minutes * 60", fields, (BODY,), share=2)]


def _ranged(fields: Fields, low: int, high: int, solver: str, scale: int = 1) -> str:
    """Return the expression for `scale` times a number in a range, and add the field that it needs."""
    if high == low + 1:
        return str(low * scale)
    fields["above"] = (high - low, f"{solver} - {low}")
    return f"(above * {scale} + {low * scale})" if scale > 1 else f"above + {low}"


def _user(index: int, dictionary: Dictionary) -> Block:
    group = dictionary.groups[index]
    address, nonce, patience = group[0]
    fields: Fields = {}
    code = f"sender = {address}; nonce = drift + {nonce}"
    if len(group) > 1:
        first = dictionary.users.index(group[0])
        fields["index"] = (len(group), f"user_of(new(0)) - {first}")
        record = f"index * {USER_BYTES} + {dictionary.start + first * USER_BYTES}"
        code = f"sender = user({record}); nonce = (mem[{USER + 2}] & 65535) + drift"
    fields["drift"] = (DRIFTS, "new(1) - nonce_of(user_of(new(0)))")
    return Block(f"user_{index}", f"{code}; deadline = mem[{NOW}] + {patience}", fields, (BODY,))
