"""Spaces for text and messages. Gymnasium's `Text` has a fixed alphabet, and gives zeros through shared memory."""

import multiprocessing
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from gymnasium import Space
from gymnasium.vector.utils import create_shared_memory, read_from_shared_memory, write_to_shared_memory

from chaingym.errors import UsageError

SHARED_BYTES = 2**20  # for one observation in an `AsyncVectorEnv`

Action = Mapping[str, Any] | str
T = TypeVar("T")


class _Opaque(Space[T]):
    @property
    def is_np_flattenable(self) -> bool:
        return False

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class TextSpace(_Opaque[str]):
    """The space of all strings."""

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return self.np_random.bytes(8).hex()


class MessagesSpace(_Opaque[list[dict[str, Any]]]):
    """The space of lists of chat messages."""

    def contains(self, x: Any) -> bool:
        return isinstance(x, list) and all(isinstance(message, dict) for message in x)

    def sample(self, mask: Any = None, probability: Any = None) -> list[dict[str, Any]]:
        return [{"role": "tool", "content": self.np_random.bytes(8).hex()}]


class ToolCallSpace(_Opaque[Action]):
    """Any dict or text is an action: a malformed one gets an error as its observation."""

    def contains(self, x: Any) -> bool:
        return isinstance(x, Mapping | str)

    def sample(self, mask: Any = None, probability: Any = None) -> Action:
        calls: list[tuple[str, dict[str, str]]] = [
            ("get_task", {}),
            ("lookup", {"query": "wallet"}),
            ("wait", {"seconds": str(self.np_random.integers(1, 1000))}),
            ("send_transaction", {"to": "0x" + self.np_random.bytes(20).hex(), "value": "1"}),
        ]
        name, arguments = calls[self.np_random.integers(len(calls))]
        return {"name": name, "arguments": arguments}


class _SharedTexts(Sequence[str]):
    """What the workers of an `AsyncVectorEnv` last wrote. It hands out a deep copy, which is a plain tuple."""

    def __init__(self, buffers: Sequence[Any]) -> None:
        self._buffers = buffers

    def __len__(self) -> int:
        return len(self._buffers)

    def __getitem__(self, index: Any) -> Any:
        memory = memoryview(self._buffers[index]).cast("B")
        return str(memory[4 : 4 + int.from_bytes(memory[:4])], "utf-8")

    def __deepcopy__(self, _: object) -> tuple[str, ...]:
        return tuple(self)


@create_shared_memory.register(TextSpace)
def _create(space: TextSpace, n: int = 1, ctx: Any = multiprocessing) -> list[Any]:
    return [ctx.RawArray("B", 4 + SHARED_BYTES) for _ in range(n)]


@read_from_shared_memory.register(TextSpace)
def _read(space: TextSpace, shared_memory: Any, n: int = 1) -> _SharedTexts:
    return _SharedTexts(shared_memory)


@write_to_shared_memory.register(TextSpace)
def _write(space: TextSpace, index: int, value: str, shared_memory: Any) -> None:
    if len(data := value.encode()) > SHARED_BYTES:
        raise UsageError(f"An observation is over {SHARED_BYTES} bytes. Pass shared_memory=False.")
    memoryview(shared_memory[index]).cast("B")[: 4 + len(data)] = len(data).to_bytes(4) + data
