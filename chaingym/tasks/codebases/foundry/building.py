"""Compiling a codebase from its own files alone. No library can be imported, since one might hold the original."""

import posixpath
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import tomli_w

from chaingym.env.sandbox.foundry import EVM_VERSION
from chaingym.tasks.code.evm.compiler import MAX_ERROR_CHARS, BuildError
from chaingym.toolchain.solc_resident import CompilerOverrun, borrow_compiler

SUBMISSION_SECONDS = 60  # of CPU time
OWN_SECONDS = 900
CODE = ["abi", "evm.bytecode.object"]
_IMPORT = re.compile(rb"""\bimport\b[^"';]*["']([^"']+)["']""")

Json = Mapping[str, Any]


class SourceErrors(BuildError):
    """The compiler refused the sources. Each of `places` is the file and the offset of one error."""

    def __init__(self, errors: Sequence[Json]) -> None:
        messages = [error.get("formattedMessage") or error["message"] for error in errors]
        super().__init__("\n".join(messages)[:MAX_ERROR_CHARS].strip())
        locations = [error["sourceLocation"] for error in errors if "sourceLocation" in error]
        self.places: list[tuple[str, int]] = [(location["file"], location["start"]) for location in locations]


def build(files: Mapping[str, bytes], roots: Collection[str], settings: Json, seconds: float = OWN_SECONDS) -> Json:
    """Compile `roots` and what they import, with no optimizer, and return solc's output. Raises `BuildError`."""
    texts = {path: data.decode(errors="replace") for path, data in files.items() if path.endswith(".sol")}
    if missing := [root for root in roots if root not in texts]:
        raise BuildError(f"There is no regular file {missing[0]}.")
    request = {
        "language": "Solidity",
        "sources": {root: {"content": texts[root]} for root in roots},
        "settings": {"evmVersion": EVM_VERSION, **settings},
    }
    try:
        with borrow_compiler() as compiler:
            output = compiler.compile(request, texts, {}, seconds)
    except CompilerOverrun as error:
        raise BuildError(str(error)) from error
    if errors := [error for error in output.get("errors", []) if error["severity"] == "error"]:
        raise SourceErrors(errors)
    return output


def settings(src: str, test: str, remappings: Sequence[str], skip: Sequence[str] = ()) -> dict[str, bytes]:
    """Return the foundry.toml of a workspace, under which Forge compiles as `build` does."""
    profile = {"src": src, "test": test, "remappings": remappings, "skip": skip, "evm_version": EVM_VERSION}
    return {"foundry.toml": tomli_w.dumps({"profile": {"default": profile}, "lint": {"lint_on_build": False}}).encode()}


def differing(first: Mapping[str, bytes], second: Mapping[str, bytes]) -> set[str]:
    """Return the paths of the files that two trees do not have alike."""
    return {path for path in first.keys() | second.keys() if first.get(path) != second.get(path)}


def imported(files: Mapping[str, bytes], roots: Collection[str], remappings: Sequence[str] = ()) -> set[str]:
    """Return the `roots`, and the files that they may import, directly or not."""
    prefixes = [("", ""), *(remapping.rpartition(":")[2].split("=", 1) for remapping in remappings)]
    found = list(roots)
    for path in found:  # which grows
        for name in (it.decode(errors="replace") for it in _IMPORT.findall(files.get(path, b""))):
            if name.startswith("."):
                targets = [posixpath.normpath(posixpath.join(posixpath.dirname(path), name))]
            else:
                targets = [new + name.removeprefix(old) for old, new in prefixes if name.startswith(old)]
            found += [target for target in targets if target in files and target not in found]
    return set(found)
