"""The Solidity compiler. The registries have no native build, so this is its makers' WebAssembly one under Node."""

from pathlib import Path
from typing import Any

import orjson

from chaingym.errors import InfrastructureError
from chaingym.toolchain.npm import NpmPackage, node
from chaingym.toolchain.process import run

SOLC = NpmPackage(
    "solc", "0.8.30", "sha512-9Srk/gndtBmoUbg4CE6ypAzPQlElv8ntbnl6SigUBAzgXKn35v87sj04uZeoZWjtDkdzT0qKFcIo/wl63UMxdw=="
)
SOLC_BUILD = "0.8.30+commit.73712a01.Emscripten.clang"
SCRIPT = Path(__file__).with_name("solc.js")


def compile_sources(sources: dict[str, str], settings: dict[str, Any], solc: NpmPackage = SOLC) -> dict[str, Any]:
    """Compile our own `sources`, which must include all that they import, and return solc's `contracts` output."""
    request = {
        "language": "Solidity",
        "sources": {name: {"content": text} for name, text in sources.items()},
        "settings": settings,
    }
    command: list[str | Path] = [node(), SCRIPT, solc.path() / "soljson.js", "--standard-json"]
    output = orjson.loads(run(command, stdin=orjson.dumps(request)))
    if errors := [error["formattedMessage"] for error in output.get("errors", []) if error["severity"] == "error"]:
        raise InfrastructureError("\n".join(errors))
    contracts: dict[str, Any] = output["contracts"]
    return contracts
