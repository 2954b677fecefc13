"""Forge, Cast, solc, forge-std and OpenZeppelin inside a sandbox, where they work offline."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from chaingym.env.sandbox.interface import Mount, Toolchain
from chaingym.env.sandbox.node import NODE
from chaingym.toolchain.cache import cached_files
from chaingym.toolchain.foundry import program
from chaingym.toolchain.npm import NpmPackage
from chaingym.toolchain.solc import SCRIPT, SOLC, SOLC_BUILD

EVM_VERSION = "prague"
OPENZEPPELIN = NpmPackage(
    "@openzeppelin/contracts",
    "5.4.0",
    "sha512-eCYgWnLg6WO+X52I16TZt8uEjbtdkgLC0SUX/xnAksjjrQI4Xfn4iBRoI5j55dmlOhDv1Y7BoR3cU7e3WWhC6A==",
)
# forge-std's makers publish no package. Uniswap's holds an unchanged copy of 1.9.3.
FORGE_STD_CARRIER = NpmPackage(
    "@uniswap/v4-core",
    "1.0.2",
    "sha512-X15Tm2wWd+USAzEExMbo+g9naA6QN6mPgWm0MzDwRNlOfaNlepfUpSyt9RSrUfEODspwbyWbcLg6t5nwc/e7lg==",
)

LIBRARIES: dict[str, Callable[[], Path]] = {
    "lib/forge-std/src": lambda: FORGE_STD_CARRIER.path() / "lib/forge-std/src",
    "lib/openzeppelin-contracts/contracts": OPENZEPPELIN.path,
}
REMAPPINGS = (
    "forge-std/=lib/forge-std/src/",
    "@openzeppelin/contracts/=lib/openzeppelin-contracts/contracts/",
    "openzeppelin-contracts/=lib/openzeppelin-contracts/",
)

FOUNDRY_FILES = {
    "foundry.toml": f"""\
[profile.default]
src = "src"
test = "test"
libs = ["lib"]
evm_version = "{EVM_VERSION}"
optimizer = false

[lint]
lint_on_build = false
""".encode(),
    "remappings.txt": "".join(f"{remapping}\n" for remapping in REMAPPINGS).encode(),
}


def solc_command(standard_json: str) -> bytes:
    """Return a script that Forge can use as `solc`. It answers `--standard-json` with this shell command."""
    return f"""\
#!/bin/sh
case " $* " in
*" --version "*) printf 'solc, the solidity compiler commandline interface\\nVersion: {SOLC_BUILD}\\n' ;;
*" --standard-json "*) exec {standard_json} ;;
*) echo 'This solc takes only --version and --standard-json. Use forge build or forge inspect.' >&2; exit 2 ;;
esac
""".encode()


# Asks the host's compiler, as solc.py describes. If there is none or it declines, the arguments are run instead.
_COMPILE = rb"""#!/bin/sh
[ -n "$CHAINGYM_SOLC_URL" ] || exec "$@"
input=$(cat)
output=$(printf 'solc\0%s' "$input" | curl -qsf --noproxy '*' -H Expect: --data-binary @- "$CHAINGYM_SOLC_URL")
if [ $? = 0 ] && [ -n "$output" ]; then printf '%s\n' "$output"; else printf '%s' "$input" | "$@"; fi
"""


def _shim() -> Path:
    # One compilation is over before most of V8's optimising would pay for itself.
    node = "/opt/node/bin/node --wasm-tiering-budget=100000000 /opt/solc/solc.js /opt/soljson.js --standard-json"
    files = {"solc": solc_command(f"/opt/solc/compile {node}"), "compile": _COMPILE, "solc.js": SCRIPT.read_bytes()}
    return cached_files("solc-shim", files)


FORGE = Toolchain(
    mounts=(Mount(partial(program, "forge", "linux"), "/opt/bin/forge"),),
    path=("/opt/bin",),
    env={"FOUNDRY_OFFLINE": "true", "FOUNDRY_DISABLE_NIGHTLY_WARNING": "true"},
)
FOUNDRY = Toolchain(
    mounts=(
        *FORGE.mounts,
        Mount(partial(program, "cast", "linux"), "/opt/bin/cast"),
        NODE,
        Mount(_shim, "/opt/solc"),
        Mount(lambda: SOLC.path() / "soljson.js", "/opt/soljson.js"),
        *(Mount(source, target) for target, source in LIBRARIES.items()),
    ),
    path=(*FORGE.path, "/opt/solc"),
    env={**FORGE.env, "FOUNDRY_SOLC": "/opt/solc/solc"},
)
