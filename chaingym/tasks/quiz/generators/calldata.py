"""ABI encoding: offsets, signs and padding."""

from random import Random

from chaingym.networks.evm.abi import calldata, encode
from chaingym.tasks.quiz.question import Question, address, in_hex

DIFFICULTY = "medium"


def encoding(random: Random) -> Question:
    """Ask for the calldata of a call."""
    function = "rebalance(int24,bytes,(address,uint96[]))"
    tick, memo = -random.randrange(1, 800_000), in_hex(random.randbytes(random.randrange(1, 40)))
    leg = f"({address(random)},[{','.join(str(random.getrandbits(70)) for _ in range(random.randint(1, 3)))}])"
    data = calldata(function, tick, memo, leg)
    mistakes = {
        "the sign is dropped": in_hex(calldata(function, -tick, memo, leg)),
        "the selector is left out": in_hex(data[4:]),
    }
    text = f"What is the calldata of {function} with the arguments {tick}, {memo} and {leg}?"
    return Question(text, "bytes", in_hex(data), f"cast calldata '{function}' -- {tick} {memo} '{leg}'", mistakes)


def decoding(random: Random) -> Question:
    """Ask for a value in some calldata."""
    function = "settle(string,int128[],int128)"
    amounts = [-random.randrange(1, 10**24) for _ in range(random.randint(3, 5))]
    index = random.randrange(1, len(amounts))
    data = in_hex(calldata(function, f"invoice {random.getrandbits(random.choice([30, 120]))}", amounts, 7))
    mistakes = {"it is read as unsigned": amounts[index] % 2**256, "the index counts from 1": amounts[index - 1]}
    text = f"This is a call of settle(string memo, int128[] amounts, int128 fee). What is amounts[{index}]?\n\n{data}"
    pick = f"python -c 'import json; print(json.load(open(0))[1][{index}])'"
    command = f"cast decode-calldata '{function}' {data} --json | {pick}"
    return Question(text, "number", str(amounts[index]), command, mistakes)


def packed(random: Random) -> Question:
    """Ask for a packed encoding."""
    fee, delta, holder = random.choice([100, 500, 3000]), -random.randrange(1, 30_000), address(random)
    ids = [random.randrange(256) for _ in range(2)]
    head = bytes.fromhex(holder[2:]) + fee.to_bytes(3) + delta.to_bytes(2, signed=True)
    mistakes = {"the array's items are packed too": in_hex(head + bytes(ids))}
    text = (
        f"What is abi.encodePacked(address({holder}), uint24({fee}), int16({delta}), ids), where ids is a uint8[] "
        f"that holds {ids[0]} and {ids[1]}?"
    )
    command = f"cast abi-encode --packed 'f(address,uint24,int16,uint8[])' -- {holder} {fee} {delta} '{ids}'"
    return Question(text, "bytes", in_hex(head + encode("uint8,uint8", *ids)), command, mistakes)


KINDS = (encoding, decoding, packed)
