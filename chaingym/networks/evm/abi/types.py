"""ABI types with their names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Param:
    """One input or output of a signature, or one part of such a value."""

    kind: str  # uint, int, address, bool, bytes, string, tuple or array
    size: int | None = None  # bits of an integer; length of fixed bytes or of a fixed array
    items: tuple["Param", ...] = ()  # a tuple's components, or an array's one element
    name: str = ""
    indexed: bool = False
    type: str = field(init=False)  # as it stands in a canonical signature

    def __post_init__(self) -> None:
        size = "" if self.size is None else self.size
        if self.kind == "tuple":
            text = f"({','.join(item.type for item in self.items)})"
        else:
            text = f"{self.items[0].type}[{size}]" if self.kind == "array" else f"{self.kind}{size}"
        object.__setattr__(self, "type", text)

    def __str__(self) -> str:
        return f"{self._spelt()} {self.name}".rstrip()

    def _spelt(self) -> str:
        if self.kind == "array":
            return f"{self.items[0]._spelt()}[{self.size or ''}]"
        return f"({', '.join(map(str, self.items))})" if self.kind == "tuple" else self.type


def spell(entry: Mapping[str, Any]) -> str:
    """Write a parameter of a JSON ABI as Solidity does."""
    kind = entry["type"]
    if kind.startswith("tuple"):
        kind = f"({', '.join(map(spell, entry['components']))}){kind.removeprefix('tuple')}"
    return f"{kind}{' indexed' if entry.get('indexed') else ''} {entry.get('name', '')}"
