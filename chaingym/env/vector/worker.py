"""Where a share of the slots runs."""

import gc
from collections.abc import Mapping
from typing import Any, Protocol

from chaingym.env.vector.slots import Slots
from chaingym.toolchain.remote import Remote


class Worker(Protocol):
    """Runs a share of the slots in another process or on another machine."""

    count: int

    def send(self, method: str, *args: Any) -> None:
        """Start a method of its `Slots`."""

    def receive(self) -> list[Any]:
        """Return a result for each slot. Raises `Lost` if its episodes are gone, or what the method raised."""

    def close(self) -> None:
        """Stop the worker and drop its episodes."""


def own_process_slots(count: int, arguments: Mapping[str, Any]) -> Slots:
    """Make the slots of a process that does nothing else, and tune its garbage collector for them."""
    slots = Slots(count, arguments)
    gc.freeze()
    gc.set_threshold(20_000)
    return slots


class ProcessWorker(Remote):
    """A worker in a child process on this machine."""

    def __init__(self, count: int, arguments: Mapping[str, Any]) -> None:
        super().__init__(own_process_slots, count, arguments)
        self.count = count
