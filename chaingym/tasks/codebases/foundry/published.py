"""The published Solidity packages that tasks are cut from. None has tests, so each is compared with its original."""

from chaingym.env.sandbox.foundry import OPENZEPPELIN
from chaingym.tasks.codebases.foundry.package import Package
from chaingym.tasks.codebases.interface import Codebase
from chaingym.toolchain.npm import NpmPackage

SOLADY = NpmPackage(
    "solady",
    "0.1.26",
    "sha512-dhGr/ptJFdea/1KE6xgqgwEdbMhUiSfRc6A+jLeltPe16zyt9qtED3PElIBVRnzEmUO5aZTjKVAr6SlqXBBcIw==",
)
PRB_MATH = NpmPackage(
    "@prb/math",
    "4.2.0",
    "sha512-6ghwaW/w8r6h8I2b6e14yLNz/T7JutAxa2nGv50KslyJX0dx3fFO1zJA8ZwlOObcKcL/VBtmZzgkST71w31r2w==",
)

_PACKAGES = (
    # That one contract compiles only with the optimizer.
    Package("openzeppelin", "OpenZeppelin Contracts", OPENZEPPELIN, root="", unbuilt=("ERC7913P256Verifier.sol",)),
    # These folders hold copies of its other files.
    Package("solady", "Solady", SOLADY, root="src", left_out=("/g/", "/zksync/")),
    Package("prb-math", "PRBMath", PRB_MATH, root="src"),
)
CODEBASES: dict[str, Codebase] = {package.name: package for package in _PACKAGES}
