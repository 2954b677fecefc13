"""Cairo's compiler and test runner inside a sandbox, as the command `cairo-test`."""

from pathlib import Path

from chaingym import toolchain
from chaingym.env.sandbox.interface import Mount, Toolchain
from chaingym.env.sandbox.node import NODE
from chaingym.toolchain.cache import cached_files
from chaingym.toolchain.npm import NpmPackage

VERSION = "2.8.2"
# toolchain/cairo/patches.mjs holds offsets into this very build.
WASM_CAIRO = NpmPackage(
    "wasm-cairo",
    "0.10.2",
    "sha512-EstsXzGx11dzg+77k8e4c1w/cGXnPsjMVwrp4VmjTxT3adfvBV9eKLHO9cU2tfB4XJKX6HVBjGWYjqZ+7WCCkA==",
)
_COMMAND = b"""\
#!/bin/sh
exec /opt/node/bin/node --wasm-tiering-budget=100000000 --stack-size=4000 /opt/cairo/main.mjs "$@"
"""


def _command() -> Path:
    scripts = sorted((Path(toolchain.__file__).parent / "cairo").glob("*.mjs"))
    files = {"cairo-test": _COMMAND} | {script.name: script.read_bytes() for script in scripts}
    return cached_files("cairo-command", files)


CAIRO = Toolchain(
    mounts=(
        NODE,
        Mount(WASM_CAIRO.path, "/opt/wasm-cairo"),
        Mount(_command, "/opt/cairo"),
    ),
    path=("/opt/cairo",),
)
