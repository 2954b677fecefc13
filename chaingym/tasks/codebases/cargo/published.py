"""The crates that chaingym has indexes for. Their versions and hashes are pinned by the platforms' locks."""

import tomllib
from functools import partial

from chaingym.tasks.codebases.cargo import platforms
from chaingym.tasks.codebases.cargo.crate import Crate
from chaingym.tasks.codebases.cargo.dependencies import published
from chaingym.tasks.codebases.cargo.harness import Harness
from chaingym.tasks.codebases.cargo.syntax import outline
from chaingym.tasks.codebases.interface import Codebase, Files
from chaingym.toolchain.rust import Crates

# For each platform, the licence under which its crates are used, and what each is.
_CRATES: dict[Crates, tuple[str, dict[str, str]]] = {
    platforms.SOROBAN: (
        "MIT",
        {
            "stellar-access": "OpenZeppelin's access control for Soroban",
            "stellar-accounts": "OpenZeppelin's smart accounts for Soroban",
            "stellar-contract-utils": "OpenZeppelin's maths, cryptography and utilities for Soroban",
            "stellar-governance": "OpenZeppelin's governor, timelock and votes for Soroban",
            "stellar-tokens": "OpenZeppelin's tokens, vaults and real-world assets for Soroban",
        },
    ),
    platforms.COSMWASM: (
        "Apache-2.0",
        {
            "cw-storage-plus": "CosmWasm's storage library",
            "cw-utils": "CosmWasm's helpers for payments, expiry and voting thresholds",
            "cw20-base": "CosmWasm's fungible token",
        },
    ),
    platforms.SOLANA: (
        "Apache-2.0",
        {
            "spl-governance": "Solana's governance program",
            "spl-math": "Solana's fixed-point maths",
            "spl-token": "Solana's token program",
            "spl-token-swap": "Solana's automated market maker",
        },
    ),
    platforms.NEAR: ("Apache-2.0", {"near-sdk-contract-tools": "token standards, roles and approvals for NEAR"}),
}
_UNBUILDABLE = {"spl-token-swap": ["curve::stable::tests"]}  # test modules that need a crate which was not published


def _files(tests: Harness) -> Files:
    return outline(tests.published_files(), tests.root).without((), _UNBUILDABLE.get(tests.package, ()))


def _codebases() -> dict[str, Codebase]:
    found: dict[str, Codebase] = {}
    for platform, (licence, crates) in _CRATES.items():
        dependencies, pins = published(platform), tomllib.loads(platform.manifest)["dependencies"]
        for name, description in crates.items():
            version = (pins[name] if isinstance(pins[name], str) else pins[name]["version"]).removeprefix("=")
            tests = Harness(dependencies, name, version, withheld=frozenset(crates))
            title = f"the crate {name} {version}, {description}"
            found[name] = Crate(name, title, licence, tests, partial(_files, tests))
            found[name].locks = [platform.lock_file]
    return found


CODEBASES = _codebases()
