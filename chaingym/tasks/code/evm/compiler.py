"""Compiling Solidity with the libraries and remappings of the agent's workspace."""

from collections.abc import Collection, Mapping
from typing import Any

from chaingym.env.sandbox.foundry import EVM_VERSION, LIBRARIES, REMAPPINGS
from chaingym.env.sandbox.solc import compile_pruned
from chaingym.toolchain.solc_resident import CompilerOverrun, borrow_compiler

Contracts = dict[str, dict[str, Any]]  # solc's output, by file and name

MAX_ERROR_CHARS = 2000


class BuildError(Exception):
    """The sources do not compile."""


def compile_files(
    files: Mapping[str, bytes], roots: Collection[str], selection: Mapping[str, Mapping[str, list[str]]], seconds: float
) -> Contracts:
    """Compile `roots` and what they import. Only `files` and the pinned libraries can be imported."""
    contracts: Contracts = compile_with(files, roots, {"outputSelection": selection}, seconds).get("contracts", {})
    return contracts


def compile_with(
    files: Mapping[str, bytes], roots: Collection[str], settings: Mapping[str, Any], seconds: float
) -> Mapping[str, Any]:
    """Compile as `compile_files` does, but with any of solc's settings, and return its whole output."""
    libraries = {f"{prefix}/": source() for prefix, source in LIBRARIES.items()}
    texts = {path: data.decode(errors="replace") for path, data in files.items() if not path.startswith((*libraries,))}
    if missing := [root for root in roots if root not in texts]:
        raise BuildError(f"There is no regular file {missing[0]}.")
    request = {
        "language": "Solidity",
        "sources": {root: {"content": texts[root]} for root in roots},
        "settings": {"evmVersion": EVM_VERSION, "remappings": REMAPPINGS, **settings},
    }
    try:
        with borrow_compiler() as compiler:
            output = compile_pruned(compiler, request, texts, libraries, seconds)
    except CompilerOverrun as error:
        raise BuildError(str(error)) from error
    if errors := [error for error in output.get("errors", []) if error["severity"] == "error"]:
        messages = (error.get("formattedMessage") or error["message"] for error in errors)  # the first is optional
        raise BuildError("\n".join(messages)[:MAX_ERROR_CHARS].strip())
    return output
