"""A contract's ABI and init code, read from its makers' package or compiled."""

import hashlib
import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import orjson

from chaingym.env.sandbox.foundry import OPENZEPPELIN
from chaingym.networks.evm.artifact import Artifact
from chaingym.toolchain.cache import cached
from chaingym.toolchain.npm import NpmPackage
from chaingym.toolchain.solc import SOLC, compile_sources

SETTINGS = {"optimizer": {"enabled": True, "runs": 200}, "metadata": {"bytecodeHash": "none"}}

_IMPORT = re.compile(r"""^\s*import\s[^;"']*["']([^"']+)["']""", re.MULTILINE)


def published(package: NpmPackage, path: str) -> Artifact:
    """Return the compiled contract at `path` in a package."""
    return Artifact.parse(orjson.loads((package.path() / path).read_bytes()))


@cache
def openzeppelin(name: str) -> Artifact:
    """Return one of OpenZeppelin's own contracts, such as "TimelockController"."""
    return published(OPENZEPPELIN, f"build/contracts/{name}.json")


def hardhat(package: NpmPackage, source: str, root: str = "artifacts/contracts") -> Artifact:
    """Return a contract from a package in Hardhat's layout, for a `source` such as "lens/Quoter"."""
    return published(package, f"{root}/{source}.sol/{posixpath.basename(source)}.json")


def compiled(
    *files: str,
    root: Path | NpmPackage,
    imports: Mapping[str, Path | NpmPackage] | None = None,
    solc: NpmPackage = SOLC,
    settings: Mapping[str, Any] = SETTINGS,
) -> dict[str, Artifact]:
    """Compile Solidity, and return the contracts that `files` define, by name. Each compilation is cached.

    `files` are under `root`, such as `Path(__file__).parent`. They may import `@openzeppelin/contracts/`, and `imports`
    says where the paths that start with any other prefix are.
    """
    sources = _gather(files, {"@openzeppelin/contracts/": OPENZEPPELIN, **(imports or {}), "": root})
    wanted = {file: {"*": ["abi", "evm.bytecode.object", "evm.bytecode.linkReferences"]} for file in files}
    request = {**settings, "outputSelection": wanted}
    key = hashlib.sha256(orjson.dumps([sources, request, solc], option=orjson.OPT_SORT_KEYS)).hexdigest()[:24]

    def build(folder: Path) -> None:
        (folder / "output.json").write_bytes(orjson.dumps(compile_sources(sources, request, solc)))

    output = orjson.loads((cached(f"compiled/{key}", build) / "output.json").read_bytes())
    artifacts = {}
    for file in files:
        for name, contract in output.get(file, {}).items():
            source = (root / file, name) if isinstance(root, Path) else None
            artifacts[name] = replace(Artifact.parse(contract), source=source)
    return artifacts


def _gather(files: tuple[str, ...], roots: Mapping[str, Path | NpmPackage]) -> dict[str, str]:
    """These files and all that they import, by the names that solc will ask for."""
    sources: dict[str, str] = {}
    waiting = list(files)
    while waiting:
        if (name := waiting.pop()) not in sources:
            prefix = max(filter(name.startswith, roots), key=len)
            root = roots[prefix]
            folder = root.path() if isinstance(root, NpmPackage) else root
            sources[name] = (folder / name.removeprefix(prefix).lstrip("/")).read_text(encoding="utf-8")
            for target in _IMPORT.findall(sources[name]):
                waiting.append(posixpath.normpath(posixpath.join(name, "..", target)) if target[0] == "." else target)
    return sources
