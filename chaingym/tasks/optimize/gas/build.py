"""Compiling a source file in the workspace to runtime code."""

import json
import subprocess
import sys
from pathlib import Path

from .trial import Undeployable

EVM_VERSION = "prague"
_LANGUAGES = {".sol": "Solidity", ".yul": "Yul"}
_NO_CONSTRUCTOR = "No constructor runs, so use constants in place of immutables."


def build(path: Path) -> str:
    """Return the runtime code of a .sol, .yul, .vy or .hex file, in hex. Raises `Undeployable`."""
    if not path.is_file():
        raise Undeployable(f"There is no file {path}.")
    if path.suffix not in (*_LANGUAGES, ".vy", ".hex"):
        raise Undeployable(f"{path} does not end in .sol, .yul, .vy or .hex.")
    if path.suffix == ".hex":
        return path.read_text(errors="replace")
    if path.suffix in _LANGUAGES:
        return _solc(path)
    formats = ["-f", "layout,bytecode_runtime"]
    layout, code = _run(["vyper", "--evm-version", EVM_VERSION, *formats, str(path)]).splitlines()[-2:]
    if json.loads(layout).get("code_layout"):
        raise Undeployable(_NO_CONSTRUCTOR)
    return code


def _solc(path: Path) -> str:
    settings: dict[str, object] = {
        "evmVersion": EVM_VERSION,
        "optimizer": {"enabled": True, "runs": 1_000_000},
        "outputSelection": {str(path): {"*": ["evm.bytecode.object", "evm.deployedBytecode"]}},
    }
    if path.suffix == ".sol":
        settings |= {"viaIR": True, "metadata": {"appendCBOR": False}}
        settings["remappings"] = Path("remappings.txt").read_text().split()
    sources = {str(path): {"content": path.read_text(errors="replace")}}
    request = {"language": _LANGUAGES[path.suffix], "sources": sources, "settings": settings}
    output = json.loads(_run(["solc", "--standard-json"], json.dumps(request)))
    errors = [error for error in output.get("errors", []) if error["severity"] == "error"]
    if errors:
        raise Undeployable("\n".join(error.get("formattedMessage") or error["message"] for error in errors))
    contracts = {name: it["evm"] for name, it in output.get("contracts", {}).get(str(path), {}).items()}
    if len(contracts) > 1:
        contracts = {name: it for name, it in contracts.items() if name == path.stem}
    if not contracts:
        raise Undeployable(f"{path} must have only one contract, or one named {path.stem}.")
    (contract,) = contracts.values()
    deployed = contract.get("deployedBytecode", {})
    if deployed.get("immutableReferences"):
        raise Undeployable(_NO_CONSTRUCTOR)
    return str(deployed.get("object") or contract["bytecode"]["object"])  # A bare Yul block is itself the runtime.


def _run(command: list[str], stdin: str = "") -> str:
    result = subprocess.run(command, input=stdin, capture_output=True, text=True)
    if result.returncode:
        raise Undeployable(result.stderr)
    sys.stderr.write(result.stderr)
    return result.stdout
