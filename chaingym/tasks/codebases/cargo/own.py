"""A user's Cargo project as a codebase. Its task folder has a copy of the project, and crate.json."""

import json
import logging
import os
import re
import shutil
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from chaingym.env.sandbox import start_sandbox
from chaingym.env.sandbox.interface import MB
from chaingym.errors import InfrastructureError, UsageError
from chaingym.tasks.codebases.cargo import harness
from chaingym.tasks.codebases.cargo.crate import Crate
from chaingym.tasks.codebases.cargo.dependencies import Dependencies
from chaingym.tasks.codebases.cargo.harness import Harness
from chaingym.tasks.codebases.cargo.lab import BUILD_SECONDS
from chaingym.tasks.codebases.interface import Files
from chaingym.tasks.saved import parse, read_text
from chaingym.toolchain import rust
from chaingym.toolchain.cache import fingerprint

MAX_BYTES = 50 * MB
_NOT_COPIED = ("target", "vendor", "node_modules", "test_snapshots")


class _Choice(BaseModel):
    """The fields of crate.json, which say what part of the project the tasks are cut from."""

    package: str
    version: str
    folder: str  # of the package, in the project
    licence: str
    integration_tests: bool  # whether those under tests/ are used


def adopt(project: Path, folder: Path) -> None:
    """Copy the workspace that a package is in, lock its dependencies if they are not, and build them."""
    try:
        metadata = json.loads(rust.cargo("metadata --no-deps --format-version 1", project))
        package, root = _package(metadata, project), Path(metadata["workspace_root"])
        for path, data in _files(root, but=folder).items():
            (folder / "project" / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / "project" / path).write_bytes(data)
        rust.cargo("update --workspace --quiet", folder / "project")
        choice = _Choice(
            package=package["name"],
            version=package["version"],
            folder=os.path.relpath(Path(package["manifest_path"]).parent, root),
            licence=package["license"] or "",
            integration_tests=True,
        )
        crate = _crate(folder, folder.name, choice)
        crate.harness.dependencies.path()
    except InfrastructureError as error:
        raise UsageError(f"{project} does not build with Rust {rust.VERSION}. {error}") from error
    with start_sandbox(crate.files(), crate.harness.toolchain, harness.LIMITS) as sandbox:
        if not sandbox.run((*harness.COMPILE, "--emit=metadata"), timeout=BUILD_SECONDS).ok:
            logging.getLogger(__name__).warning("The tests in tests/ do not build as modules, and are left out.")
            choice.integration_tests = False
    (folder / "crate.json").write_text(choice.model_dump_json(indent=2))


def load(folder: Path, name: str) -> Crate:
    """Return the crate that `adopt` put in a folder."""
    return _crate(folder, name, parse(read_text(folder / "crate.json"), _Choice, folder / "crate.json"))


def _package(metadata: Any, project: Path) -> Any:
    packages = metadata["packages"]
    named = [each for each in packages if Path(each["manifest_path"]).parent.samefile(project)] or packages
    if len(named) != 1:
        members = ", ".join(str(Path(each["manifest_path"]).parent) for each in named[:10])
        raise UsageError(f"{project} is a workspace. Give --from one of its packages: {members}.")
    if not any({"lib", "rlib", "cdylib"} & set(target["kind"]) for target in named[0]["targets"]):
        raise UsageError(f"{project} has no library, such as src/lib.rs, to cut tasks from.")
    return named[0]


def _crate(folder: Path, name: str, choice: _Choice) -> Crate:
    project = folder / "project"

    def vendor(copy: Path) -> None:
        shutil.copytree(project, copy)
        (copy / "vendor").mkdir()
        rust.cargo(rust.VENDOR, copy)

    command = ("test", "--lib", "--no-run", "--package", f"{choice.package}@{choice.version}")
    dependencies = Dependencies(choice.package, lambda: fingerprint(_files(project)), vendor, command)
    tests = Harness(dependencies, choice.package, choice.version)
    read = partial(_package_files, project / choice.folder, tests, choice.integration_tests)
    return Crate(name, f"the crate {choice.package} {choice.version}", choice.licence, tests, read)


def _package_files(package: Path, tests: Harness, integration_tests: bool) -> Files:
    """One program runs every test, so each file of integration tests becomes a module of the library."""
    files = _files(package)
    suites = [path for path in files if re.fullmatch(r"tests/[\w-]+(/main)?\.rs", path)]
    if integration_tests and suites:
        (library,) = tests.call.values("--crate-name")
        lines = [f"#[cfg(test)]\nextern crate self as {library};"]
        for path in suites:
            place, module = os.path.relpath(path, Path(tests.root).parent), re.sub(r"\W", "_", path[: -len(".rs")])
            lines.append(f'#[cfg(test)]\n#[path = "{place}"]\nmod {module};')
        files[tests.root] += "\n".join(["", *lines, ""]).encode()
    return files


def _files(root: Path, but: Path | None = None) -> Files:
    """A folder's files, without build output, symlinks or hidden files, which may hold secrets."""
    files: Files = {}
    size = 0
    for folder, folders, names in os.walk(root):
        kept = (name for name in folders if name not in _NOT_COPIED and not name.startswith("."))
        folders[:] = sorted(name for name in kept if Path(folder, name) != but)
        for path in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            if path.is_file() and not path.is_symlink():
                size += path.stat().st_size
                if size > MAX_BYTES:
                    raise UsageError(f"{root} has more than {MAX_BYTES // MB} MB of files, not counting target/.")
                files[str(path.relative_to(root))] = path.read_bytes()
    return files
