"""Compiled contracts in the form that a hidden suite deploys."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from eth_abi.abi import encode

from chaingym.networks.evm.abi import keccak
from chaingym.tasks.code.evm.built import Built
from chaingym.tasks.code.evm.compiler import Contracts

LINKED_OUTPUTS = [  # what `link` needs from solc
    "abi",
    "evm.bytecode.object",
    "evm.bytecode.linkReferences",
    "evm.deployedBytecode.object",
    "evm.deployedBytecode.linkReferences",
    "evm.deployedBytecode.immutableReferences",
]


def deployable(code: bytes, libraries: Mapping[bytes, Built]) -> bytes:
    """Encode creation code, and that of its libraries by address, as Hidden.sol reads them."""
    codes = [library.creation for library in libraries.values()]
    return encode(["bytes", "address[]", "bytes[]"], [code, list(libraries), codes])


def link(contracts: Contracts, file: str, name: str) -> Built:
    """Give each library that a contract needs an address, and write those addresses into the code."""
    needed: list[tuple[str, str]] = []

    def linked(bytecode: Mapping[str, Any]) -> bytes:
        text = bytecode["object"]
        for path, in_file in bytecode["linkReferences"].items():
            for library, places in in_file.items():
                if (path, library) not in needed:
                    needed.append((path, library))
                start = 2 * places[0]["start"]
                text = text.replace(text[start : start + 40], _address(path, library).hex())
        return bytes.fromhex(text)

    def built(file: str, name: str) -> Built:
        contract = contracts[file][name]
        creation, runtime = contract["evm"]["bytecode"], contract["evm"]["deployedBytecode"]
        immutables = [place["start"] for places in runtime["immutableReferences"].values() for place in places]
        return Built(name, contract["abi"], linked(creation), linked(runtime), immutables)

    contract = built(file, name)
    libraries = {_address(*library): built(*library) for library in needed}  # which grows as libraries name others
    return replace(contract, libraries=libraries)


def _address(file: str, library: str) -> bytes:
    return keccak(f"{file}:{library}".encode())[:20]
