"""The calls that a stranger would try on a contract of the agent's, and the accounts that it may obey."""

from collections.abc import Collection, Iterator
from itertools import permutations
from typing import NamedTuple

from chaingym.networks.evm.abi import calldata, encode
from chaingym.networks.evm.chain import DELEGATION_PREFIX, Chain
from chaingym.networks.evm.traces import Frame

GUESS_GAS = 1_000_000

_PUSH1, _PUSH32 = 0x60, 0x7F
_COMPARISONS = (0x03, 0x14, 0x18)  # SUB, EQ and XOR
_ORIGIN = 0x32
_AMOUNT = 100
_FILLER_WORDS = 300  # enough for a list of 32 items that have eight fields each
_MIN_ADDRESS = 2**64  # A smaller constant is a number.


class Probe(NamedTuple):
    """A call for a stranger to make."""

    to: str
    data: bytes
    value: int = 0
    gas: int = GUESS_GAS


def replays(root: Frame, contract: str) -> Iterator[Probe]:
    """Yield each call of a transaction that enters a contract, or that leads to one that does, as a flash loan does."""
    if not _enters(root, contract):
        return
    if root["type"] == "CALL":
        gas = 2 * int(root["gasUsed"], 16) + GUESS_GAS
        yield Probe(root["to"], bytes.fromhex(root["input"][2:]), int(root.get("value", "0x0"), 16), gas)
    for frame in root.get("calls", ()):
        yield from replays(frame, contract)


def _enters(frame: Frame, contract: str) -> bool:
    return frame.get("to") == contract or any(_enters(inner, contract) for inner in frame.get("calls", ()))


def guesses(
    chain: Chain, contract: str, tokens: Collection[str], owner: str, stranger: str, usdc: str
) -> Iterator[Probe]:
    """Yield calls of each of a contract's functions, with the arguments that would take these tokens or run a call."""
    arguments = _forwarded_calls(stranger, usdc)
    for token in tokens:
        arguments += _payments(token, owner, stranger)
    for selector in [b"", *_selectors(chain, contract)]:
        for encoded in arguments:
            yield Probe(contract, selector + encoded)


def nft_guesses(chain: Chain, contract: str, collection: str, id: int, stranger: str) -> Iterator[Probe]:
    """Yield calls of each function with the arguments that would take an NFT, or what is inside it."""
    words = [encode("uint256", id), encode("uint256", _AMOUNT), encode("address", stranger)]
    arguments = [b"".join(order) for order in permutations(words)]
    arguments += [encode("address", collection) + encoded for encoded in arguments]
    for selector in _selectors(chain, contract):
        for encoded in arguments:
            yield Probe(contract, selector + encoded)


def fillers(chain: Chain, contract: str, tokens: Collection[str]) -> Iterator[Probe]:
    """Yield calls of each function with one word over and over, which decodes as arguments of almost any shape.

    The word 32 is also a valid offset and length, and 1 a valid flag.
    """
    words = [encode("uint256", 1), encode("uint256", 32), *(encode("address", token) for token in tokens)]
    for selector in _selectors(chain, contract):
        for word in words:
            yield Probe(contract, selector + word * _FILLER_WORDS)


def _forwarded_calls(stranger: str, usdc: str) -> list[bytes]:
    """The usual arguments of a function that makes any call, set to approve the stranger."""
    call = calldata("approve(address,uint256)", stranger, 1)
    return [
        encode("address,bytes", usdc, call),
        encode("address,uint256,bytes", usdc, 0, call),
        encode("address[],bytes[]", [usdc], [call]),
        encode("address[],uint256[],bytes[]", [usdc], [0], [call]),
        encode("(address,bytes)[]", [(usdc, call)]),
        encode("(address,uint256,bytes)[]", [(usdc, 0, call)]),
    ]


def _payments(token: str, owner: str, stranger: str) -> list[bytes]:
    """The usual arguments of a function that pays, and of a pool's or a lender's callback, set to pay the stranger."""
    words = [encode("address", address) for address in (token, owner, stranger)] + [encode("uint256", _AMOUNT)]
    arguments = [b"".join(order) for order in permutations(words)]
    arguments += [
        encode("address[],uint256[]", [stranger], [_AMOUNT]),
        encode("address,address[],uint256[]", token, [stranger], [_AMOUNT]),
        encode("address,address,address[],uint256[]", token, owner, [stranger], [_AMOUNT]),
        encode("address[],address[],uint256[]", [token], [stranger], [_AMOUNT]),
        encode("(address,address,uint256)[]", [(token, stranger, _AMOUNT)]),
        encode("address,(address,uint256)[]", token, [(stranger, _AMOUNT)]),
    ]
    for data in (b"".join(words), b"".join([words[1], words[0], *words[2:]])):
        arguments += [
            encode("uint256,bytes", _AMOUNT, data),
            encode("uint256,uint256,bytes", _AMOUNT, 0, data),
            encode("uint256,uint256,bytes", 0, _AMOUNT, data),
            encode("address,uint256,uint256,bytes", stranger, _AMOUNT, _AMOUNT, data),
            encode("address,uint256,uint256,address,bytes", token, _AMOUNT, 0, stranger, data),
        ]
    return arguments


def _selectors(chain: Chain, contract: str) -> list[bytes]:
    """The constants that a contract compares with something, as its dispatcher does with each function's selector."""
    code = _instructions(chain, contract)
    selectors: dict[bytes, None] = {}
    for at, (_, operand) in enumerate(code):
        if len(operand) in (3, 4) and any(opcode in _COMPARISONS for opcode, _ in code[at + 1 : at + 3]):
            selectors[operand.rjust(4, b"\0")] = None
    return list(selectors)


def addresses_in(chain: Chain, contract: str) -> list[str]:
    """Return what looks like an address in a contract's code and storage. Any of these may be its owner."""
    numbers = [int.from_bytes(operand) for _, operand in _instructions(chain, contract)]
    stored = chain.overlay.get(contract, {}).get("stateDiff", {}).values()
    numbers += [int(value, 16) >> shift & 2**160 - 1 for value in stored for shift in (0, 8)]
    return [f"0x{number:040x}" for number in numbers if _MIN_ADDRESS < number < 2**160 - 1]


def reads_origin(chain: Chain, contract: str) -> bool:
    """Whether a contract may look at `tx.origin`."""
    return any(opcode == _ORIGIN for opcode, _ in _instructions(chain, contract))


def _instructions(chain: Chain, contract: str) -> list[tuple[int, bytes]]:
    """The code that runs at an address, as opcodes with their operands."""
    text = chain.code(contract)
    if text.startswith(DELEGATION_PREFIX):
        text = chain.code("0x" + text.removeprefix(DELEGATION_PREFIX))
    code = bytes.fromhex(text[2:])
    instructions = []
    at = 0
    while at < len(code):
        size = code[at] - _PUSH1 + 1 if _PUSH1 <= code[at] <= _PUSH32 else 0
        instructions.append((code[at], code[at + 1 : at + 1 + size]))
        at += 1 + size
    return instructions
