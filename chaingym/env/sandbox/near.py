"""Rust and near-sdk inside a sandbox, with the commands `near-build` and `near-test`."""

import io
import os
import shutil
import tarfile
from pathlib import Path

from chaingym.env.sandbox.interface import MB, Limits, Mount, Toolchain
from chaingym.env.sandbox.node import NODE
from chaingym.env.sandbox.start import start_sandbox
from chaingym.env.sandbox.system import share
from chaingym.errors import InfrastructureError
from chaingym.toolchain import rust
from chaingym.toolchain.cache import cached, cached_files, key_of
from chaingym.toolchain.machine import processor
from chaingym.toolchain.npm import NpmPackage
from chaingym.toolchain.progress import progress

SDK_VERSION = "5.30.0"
WASM = "target/contract.wasm"
# Nothing is optimized: a contract then reuses the libraries' generic code, and compiles sooner.
CRATES = rust.Crates(
    "near-sdk",
    f"""\
[package]
name = "dependencies"
version = "0.0.0"
edition = "2024"

[dependencies]
near-sdk = {{ version = "={SDK_VERSION}", features = ["legacy", "unstable"] }}

[profile.dev]
debug = false
debug-assertions = false
overflow-checks = true
panic = "abort"

[workspace]
""",
)
_BUILD_SDK = f"""\
set -e
cp -r /opt/project/Cargo.* /opt/project/src .
export CARGO_TARGET_{processor().upper()}_UNKNOWN_LINUX_GNU_LINKER={processor()}-conda-linux-gnu-gcc
RUSTFLAGS='--cfg near' nice cargo build --frozen --target {rust.TARGET} \\
    --config 'source.crates-io.replace-with="vendor"' --config 'source.vendor.directory="/opt/project/vendor"'
mkdir sdk
mv target/debug/deps/*.so target/{rust.TARGET}/debug/deps/*.rlib sdk
python -m tarfile --create sdk.tar sdk
"""
_RUST = Mount(rust.RUST.for_sandbox().path, "/opt/rust")
_SCRIPTS = Path(rust.__file__).with_name("near")


def _sdk() -> Path:
    """The compiled libraries and macros."""
    digest = key_of((rust.RUST.digest, CRATES, CRATES.lock, _BUILD_SDK))
    return cached(f"near/sdk-{digest}", _build_sdk) / "sdk"


def _build_sdk(folder: Path) -> None:
    """In a sandbox, so that they suit its system, record no path of the host, and run their build scripts there."""
    project = folder / "project"
    with progress("Building near-sdk"):
        CRATES.vendor(project)
        project.chmod(0o700)  # so that `share` goes through it: some crates hold files that only their owner may read
        share(project)
        jobs = {"CARGO_BUILD_JOBS": os.environ.get("CARGO_BUILD_JOBS", "2")}
        toolchain = Toolchain((_RUST, Mount(lambda: project, "/opt/project")), ("/opt/rust/bin",), jobs)
        with start_sandbox({}, toolchain, Limits(memory=4096 * MB, disk=1024 * MB)) as sandbox:
            result = sandbox.run(_BUILD_SDK, timeout=3600)
            if not result.ok or not (archive := sandbox.read("sdk.tar")):
                cause = result.limit or result.stderr.decode(errors="replace")[-2000:]
                raise InfrastructureError(f"Could not build near-sdk: {cause}")
    shutil.rmtree(project)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")


def _scripts() -> Path:
    return cached_files("near/scripts", {file.name: file.read_bytes() for file in sorted(_SCRIPTS.iterdir())})


_SHA3 = NpmPackage(
    "js-sha3",
    "0.9.3",
    "sha512-BcJPCQeLg6WjEx3FE591wVAevlli8lxsxm9/FzV4HXkV49TmBH38Yvrpce6fjbADGMKFrBMGTqrVz3qPIZ88Gg==",
)
NEAR = Toolchain(
    mounts=(
        _RUST,
        Mount(_sdk, "/opt/near-sdk"),
        Mount(_scripts, "/opt/near"),
        NODE,
        Mount(_SHA3.path, "/opt/js-sha3"),
    ),
    path=("/opt/near", "/opt/rust/bin", "/opt/node/bin"),
)
