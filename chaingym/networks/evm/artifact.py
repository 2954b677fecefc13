"""A compiled contract."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from chaingym.networks.evm.abi import Signature
from chaingym.networks.evm.abi.recipes import noted

Abi = list[dict[str, Any]]


@dataclass(frozen=True)
class Artifact:
    """A contract's ABI and creation code."""

    abi: Abi
    bytecode: str  # hex without 0x, with a placeholder wherever a library is still to be linked
    links: Mapping[str, list[int]] = field(default_factory=dict)  # by library name, the byte offsets of those
    source: tuple[Path, str] | None = None  # the Solidity file and the contract's name, if it is one of ours

    @classmethod
    def parse(cls, output: Mapping[str, Any]) -> Self:
        """Read the JSON that solc, Hardhat, Foundry, Truffle or Waffle writes for one contract."""
        code = output["evm"]["bytecode"] if "evm" in output else output["bytecode"]
        if isinstance(code, str):
            code = {"object": code, "linkReferences": output.get("linkReferences", {})}
        links = {
            name: [place["start"] for place in places]
            for libraries in code.get("linkReferences", {}).values()
            for name, places in libraries.items()
        }
        return cls(output["abi"], code["object"].removeprefix("0x"), links)

    def link(self, **libraries: str) -> Self:
        """Return it with these libraries' addresses filled in. Those that it does not use are ignored."""
        code = self.bytecode
        for name, address in libraries.items():
            for start in self.links.get(name, ()):
                code = code[: 2 * start] + address[2:] + code[2 * start + 40 :]
        return replace(self, bytecode=code, links={k: v for k, v in self.links.items() if k not in libraries})

    def init_code(self, *args: object) -> bytes:
        """Return the data of a transaction that creates it with these constructor arguments."""
        if self.links:
            raise ValueError(f"Link {', '.join(self.links)} first.")
        constructor = next((entry for entry in self.abi if entry["type"] == "constructor"), None)
        signature = Signature.from_abi(constructor or {"type": "constructor", "inputs": []})
        code = bytes.fromhex(self.bytecode) + signature.encode(args)[4:]
        return noted(code, "create", *self.source, signature, args) if self.source else code
