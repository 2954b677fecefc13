"""Selectors and topics, where the declaration is not the canonical signature."""

import hashlib
from random import Random

from chaingym.networks.evm.abi import keccak, parse_signature
from chaingym.tasks.quiz.question import Question, in_hex

DIFFICULTY = "easy"

_VERBS = ("settle", "claim", "fill", "relay", "sweep", "renew", "lock", "route")
_NOUNS = ("Order", "Batch", "Lease", "Ticket", "Stream", "Quote", "Escrow", "Pledge")
# As Solidity declares it, and as the ABI names it.
_TYPES = (
    ("uint", "uint256"),
    ("int", "int256"),
    ("address payable", "address"),
    ("IERC20", "address"),
    ("Side", "uint8"),
    ("Price", "uint160"),
    ("bytes32", "bytes32"),
    ("uint[]", "uint256[]"),
    ("Leg", "(address,uint256,uint8)"),
    ("Leg[2]", "(address,uint256,uint8)[2]"),
)
_PRELUDE = "enum Side { Buy, Sell }\ntype Price is uint160;\nstruct Leg { IERC20 token; uint amount; Side side; }"


def _declaration(random: Random) -> tuple[str, list[str], str]:
    name = random.choice(_VERBS) + random.choice(_NOUNS)
    declared, canonical = zip(*random.sample(_TYPES, random.randint(2, 4)), strict=True)
    return name, list(declared), f"{name}({','.join(canonical)})"


def _mistakes(name: str, declared: list[str], canonical: str, size: int) -> dict[str, str]:
    return {
        "the declared types are hashed": in_hex(keccak(f"{name}({','.join(declared)})".encode())[:size]),
        "spaces are hashed": in_hex(keccak(canonical.replace(",", ", ").encode())[:size]),
        "SHA3-256 is used for Keccak": in_hex(hashlib.sha3_256(canonical.encode()).digest()[:size]),
    }


def function(random: Random) -> Question:
    """Ask for a function's selector."""
    name, declared, canonical = _declaration(random)
    fields = (
        f"{kind}{' calldata' * ('[' in kind or kind == 'Leg')} {letter}"
        for kind, letter in zip(declared, "abcd", strict=False)
    )
    source = f"{_PRELUDE}\nfunction {name}({', '.join(fields)}) external returns (bool);"
    answer = in_hex(parse_signature(canonical).selector)
    mistakes = _mistakes(name, declared, canonical, 4)
    return Question(
        f"What is this function's selector?\n\n{source}", "bytes", answer, f"cast sig '{canonical}'", mistakes
    )


def event(random: Random) -> Question:
    """Ask for an event's topic."""
    name, declared, canonical = _declaration(random)
    fields = (f"{kind}{' indexed' * (letter in 'ac')} {letter}" for kind, letter in zip(declared, "abcd", strict=False))
    text = f"What is the first topic of this event's logs?\n\n{_PRELUDE}\nevent {name}({', '.join(fields)});"
    mistakes = _mistakes(name, declared, canonical, 32)
    return Question(text, "bytes", parse_signature(canonical).topic, f"cast sig-event '{canonical}'", mistakes)


KINDS = (function, event)
