"""The part of a large overlay that a call reads, so that a long episode's steps cost what a short one's do.

A call is tried on a guess at that part, with a trace of all that it reads. If it read nothing that the guess left out,
it ran exactly as it would have on the whole overlay.
"""

from collections.abc import Mapping
from typing import Any

from chaingym.env.chain.anvil import RpcError, TooHeavy
from chaingym.env.chain.journal import Account, State
from chaingym.env.chain.node import Node

WORTH_IT = 200  # slots and accounts. Anvil reads a smaller overlay in less time than the extra trace takes
MAX_GUESS = 100
TRIES = 3

_READS_TRACER = {"tracer": "prestateTracer", "tracerConfig": {"disableCode": True}}

Key = tuple[str, str | None]  # an account, and one of its slots or none


def find(node: Node, overlay: State, guess: set[Key], call: Mapping[str, Any], header: Mapping[str, str]) -> State:
    """`guess` is kept from call to call, and learns what they read again after it was written."""
    if len(guess) > MAX_GUESS:
        guess.clear()
    guess.update((address, None) for address in (call["from"], call["to"]) if address in overlay)
    for _ in range(TRIES):
        part = _only(overlay, guess)
        options = {"stateOverrides": part, "blockOverrides": header, **_READS_TRACER}
        try:
            read = node.request("debug_traceCall", call, "latest", options)
        except (RpcError, TooHeavy):
            break
        if not (missed := _written(overlay, read) - guess):
            return part
        guess |= missed
    return overlay


def _written(overlay: State, read: Mapping[str, Any]) -> set[Key]:
    keys: set[Key] = set()
    for address in read.keys() & overlay.keys():
        slots = read[address].get("storage", {}).keys() & overlay[address].get("stateDiff", {}).keys()
        keys.update((address, slot) for slot in (None, *slots))
    return keys


def _only(overlay: State, keys: set[Key]) -> State:
    part: State = {address: overlay[address] | Account(stateDiff={}) for address, slot in keys if slot is None}
    for address, slot in keys:
        if slot is not None:
            part[address]["stateDiff"][slot] = overlay[address]["stateDiff"][slot]
    return part
