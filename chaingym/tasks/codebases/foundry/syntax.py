"""Finding functions in Solidity source, by the compiler's own syntax tree."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from chaingym.tasks.codebases.foundry.building import Json, build


def span(node: Json) -> tuple[int, int]:
    """Return the offsets of a node's first byte and of the byte after its last."""
    start, length, _ = map(int, node["src"].split(":"))
    return start, start + length


def walk(node: Any) -> Iterator[Json]:
    """Yield a node and every node beneath it, Yul's included."""
    if isinstance(node, dict):
        if "nodeType" in node:
            yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from walk(child)


@dataclass(frozen=True, eq=False)
class Definition:
    """A function or a modifier that has a body."""

    path: str
    source: bytes  # of the whole file
    node: Json
    owner: Json | None  # its contract or library

    def text(self, node: Json) -> str:
        """Return the source of a node in its file."""
        start, end = span(node)
        return self.source[start:end].decode()

    @property
    def name(self) -> str:
        """Its bare name, or its kind if it has none, as a constructor does."""
        return str(self.node["name"] or self.node["kind"])

    @property
    def parameters(self) -> list[Json]:
        """The declarations of its parameters."""
        return list(self.node["parameters"]["parameters"])

    @property
    def results(self) -> list[Json]:
        """The declarations of what it returns."""
        return list(self.node.get("returnParameters", {}).get("parameters", []))

    @property
    def signature(self) -> str:
        """Its name with its parameters' types, as the source spells them."""
        return f"{self.name}({','.join(self.text(it['typeName']) for it in self.parameters)})"

    @property
    def full_name(self) -> str:
        """Its signature, after the name of its contract or library."""
        return f"{self.owner['name']}.{self.signature}" if self.owner else self.signature

    @property
    def body(self) -> tuple[int, int]:
        """The span of its body, with the braces."""
        return span(self.node["body"])

    def holds(self, path: str, offset: int) -> bool:
        """Return whether a byte of a file lies in its body."""
        return path == self.path and self.body[0] <= offset < self.body[1]

    def mentions(self) -> set[str]:
        """Return the names in its body and of its modifiers, among which are those of all that it calls."""
        nodes = walk([self.node["body"], self.node.get("modifiers", [])])
        return {node.get("name") or node.get("memberName") or "" for node in nodes}


def trees(files: Mapping[str, bytes], paths: Collection[str]) -> dict[str, Json]:
    """Return the syntax tree of each of these files. Raises `BuildError` if one does not parse."""
    settings = {"stopAfter": "parsing", "outputSelection": {"*": {"": ["ast"]}}}
    sources = build(files, paths, settings)["sources"] if paths else {}
    return {path: sources[path]["ast"] for path in paths}


def definitions(files: Mapping[str, bytes], paths: Collection[str]) -> list[Definition]:
    """Return the functions and modifiers of these files, in their order."""
    found = []
    for path, tree in trees(files, paths).items():
        for top in tree["nodes"]:
            owner = top if top["nodeType"] == "ContractDefinition" else None
            for node in top["nodes"] if owner else [top]:
                if node["nodeType"] in ("FunctionDefinition", "ModifierDefinition") and node.get("body"):
                    found.append(Definition(path, files[path], node, owner))
    return found
