"""Breaks one part of a JSON-RPC request."""

import copy

from chaingym.networks.evm.abi import word

JUNK = [
    *(None, True, -1, 0, 1.5, 1e300, 2**64, "", "0x", "0x0", "0x1", "0x-1", "0xzz", "é\0", "pending", "earliest"),
    *(hex(2**63), hex(2**64 - 1), hex(2**128), hex(2**256 - 1), hex(2**256), "0xef01", "0x" + "f" * 9000),
    *("0x" + "12" * 20, word(1), [], {}, [[]], [None], {"blockHash": word(1)}),
]


def mutated(rng, value, junk):
    """`value` with one part replaced or dropped."""
    if not isinstance(value, list | dict) or not value or rng.random() < 0.1:
        return rng.choice(junk)
    value = copy.copy(value)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.1:
        del value[key]
    else:
        value[key] = mutated(rng, value[key], junk)
    return value
