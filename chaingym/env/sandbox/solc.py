"""Quick compilation of a Foundry project by a resident compiler, for graders and for `solc` in the shell.

A compiler that starts inside the sandbox spends a second warming up. So the shell's `solc` first posts its input to
the host, where the compiler sees that input and nothing else. What the host declines is compiled in the sandbox.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import orjson

from chaingym.env.sandbox.foundry import LIBRARIES
from chaingym.env.sandbox.interface import MB, RPC_PORT
from chaingym.errors import InfrastructureError
from chaingym.toolchain.solc_pruning import forge_std
from chaingym.toolchain.solc_resident import CompilerOverrun, ResidentCompiler, borrow_compiler

MARK = b"solc\0"  # starts a body that is not JSON-RPC
VARIABLES = {"CHAINGYM_SOLC_URL": f"http://127.0.0.1:{RPC_PORT}"}
MAX_INPUT = 2 * MB
MAX_SECONDS = 8  # of CPU time, by which a compilation may outlast its command's timeout

_FORGE_STD = "lib/forge-std/src"


def compile_pruned(
    compiler: ResidentCompiler,
    request: Mapping[str, Any],
    files: Mapping[str, str],
    libraries: Mapping[str, Path],
    seconds: float,
) -> dict[str, Any]:
    """Compile as `compiler` would, but first try without the unused part of forge-std. Errors come from the whole."""
    given = {path: source["content"] for path, source in request["sources"].items()}
    pruned = _pruned({**files, **given}, request["settings"].get("outputSelection", {}))
    if pruned:
        sources = {path: {"content": pruned.get(path, text)} for path, text in given.items()}
        importable = {**files, **pruned} if libraries else files
        output = compiler.compile({**request, "sources": sources}, importable, libraries, seconds)
        if all(error["severity"] != "error" for error in output.get("errors", [])):
            return output
    return compiler.compile(request, files, libraries, seconds)


def _pruned(texts: Mapping[str, str], selection: Mapping[str, Mapping[str, list[str]]]) -> dict[str, str]:
    """Return forge-std's pruned files by path, or none if it is unused, is not our copy, or has output of its own."""
    wanted = {path for path, outputs in selection.items() if any(outputs.values())}
    if "*" in wanted or not any("forge-std" in text for text in texts.values()):
        return {}
    library = forge_std(LIBRARIES[_FORGE_STD]())
    whole = {f"{_FORGE_STD}/{file}": text for file, text in library.texts.items()}
    if wanted & whole.keys() or any(texts.get(path, text) != text for path, text in whole.items()):
        return {}
    pruned = library.pruned(text for path, text in texts.items() if path not in whole)
    return {f"{_FORGE_STD}/{file}": text for file, text in pruned.items()}


def answer(body: bytes) -> bytes:
    """Return solc's output for what the shell posted, or nothing if the sandbox should compile it. It never raises."""
    if len(body) > MAX_INPUT:
        return b""
    try:
        request = orjson.loads(body.removeprefix(MARK))
        if not _is_quick(request):
            return b""
        with borrow_compiler(for_shells=True) as compiler:
            return orjson.dumps(compile_pruned(compiler, request, {}, {}, MAX_SECONDS))
    except (CompilerOverrun, InfrastructureError):
        return b""
    except (AttributeError, KeyError, TypeError, ValueError):  # It is not standard JSON, and solc will say why.
        return b""


def _is_quick(request: Mapping[str, Any]) -> bool:
    """Whether it is Solidity without the optimizer, which would often use up the time."""
    settings = request["settings"]
    slow = settings.get("viaIR") or settings.get("optimizer", {}).get("enabled") or "modelChecker" in settings
    return request["language"] == "Solidity" and not slow
