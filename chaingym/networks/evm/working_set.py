"""The part of the overlay that a call reads. Anvil parses all that it is sent, for each trace.

A call is run on a guess at that part. If its trace shows that it read nothing that the guess left out, it ran exactly
as it would have on the whole overlay.

A fork makes no guess. A wrong one reads base state that the real call does not, so what the fork's node is asked would
depend on what the process had run before, and a warm cache would still need the node.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from chaingym.networks.evm.errors import Rejected, TooHeavy
from chaingym.networks.evm.executor import Executor
from chaingym.networks.evm.journal import Account, State
from chaingym.networks.evm.traces import called

WORTH_IT = 200  # slots and accounts. Anvil reads a smaller overlay in less time than the extra trace takes
MAX_GUESS = 100
TRIES = 3

READS_TRACER = {"tracer": "prestateTracer", "tracerConfig": {"disableCode": True}}

Key = tuple[str, str | None]  # an account, and one of its slots or none


def on_entered(overlay: State, entered: set[str], trace: Callable[[State], list[Any]]) -> list[Any]:
    """Trace a transaction on the storage of the contracts in `entered`, and again on all if it called others.

    The first trace must be of its calls. `entered` is kept for one function, and learns which contracts that calls.
    """
    left_out = {address for address, change in overlay.items() if len(change) == 1 and "stateDiff" in change} - entered
    if left_out:
        with suppress(Rejected, TooHeavy):
            traces = trace({address: change for address, change in overlay.items() if address not in left_out})
            if not (missed := left_out & called(traces[0])):
                return traces
            entered |= missed
    return trace(overlay)


def find(
    executor: Executor, overlay: State, guess: set[Key], call: Mapping[str, Any], header: Mapping[str, str]
) -> State:
    """Return the part of a large overlay that a call reads, so that a long episode's steps stay quick.

    `guess` is kept from call to call, and learns which slots they read again after those were written.
    """
    if len(guess) > MAX_GUESS:
        guess.clear()
    guess.update((address, None) for address in (call["from"], call["to"]) if address in overlay)
    for _ in range(TRIES):
        part = _only(overlay, guess)
        try:
            (read,) = executor.trace(call, part, header, [READS_TRACER])
        except (Rejected, TooHeavy):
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
