"""Taking a user's Foundry project as a codebase."""

import os
from pathlib import Path

import orjson

from chaingym.env.sandbox.foundry import LIBRARIES
from chaingym.errors import InfrastructureError, UsageError
from chaingym.tasks.code.evm.compiler import BuildError
from chaingym.tasks.code.evm.suite import GRADING_SEED
from chaingym.tasks.code.runners import Run
from chaingym.tasks.codebases.foundry.project import COPY, SETTINGS, Project, Settings
from chaingym.tasks.codebases.foundry.project_runs import Suite, compile_tests, run_tests, suites_in
from chaingym.tasks.codebases.interface import Codebase, Files
from chaingym.toolchain import foundry
from chaingym.toolchain.process import run
from chaingym.toolchain.solc import SOLC

RUNS = 5  # on which every test must do the same
_FORGE_STD = "lib/forge-std/src"


def adopt(project: Path, folder: Path) -> None:
    """Copy a project's sources, its tests and what they import into `folder`. Raises `UsageError` if it is unfit."""
    src, test, remappings = _configuration(project)
    files = _solidity_files(project)
    if not any(remapping.startswith("forge-std/") for remapping in remappings):
        remappings.append(f"forge-std/={_FORGE_STD}/")
    if not any(path.startswith(f"{_FORGE_STD}/") for path in files):  # as when its submodule is not checked out
        files |= {f"{_FORGE_STD}/{path}": data for path, data in _solidity_files(LIBRARIES[_FORGE_STD]()).items()}
    roots = [path for path in files if path.startswith((f"{src}/", f"{test}/"))]
    if not any(path.startswith(f"{src}/") for path in roots):
        raise UsageError(f"{project} has no Solidity files in {src}/.")
    try:
        output = compile_tests(files, roots, remappings)
        suites = suites_in(output)
    except BuildError as error:
        raise UsageError(
            f"{project} does not build with solc {SOLC.version}, no optimizer and no via-IR:\n{error}"
        ) from None
    if not suites:
        raise UsageError(
            f"{project} has no tests without parameters in {test}/. Fuzz and invariant tests are not used."
        )
    if misplaced := [suite.path for suite in suites.values() if suite.path.startswith(f"{src}/")]:
        raise UsageError(f"{misplaced[0]} has tests, but an agent may change {src}/. Move them to a folder outside it.")
    paths = {name: suite.path for name, suite in suites.items()}
    settings = Settings(src=src, test=test, remappings=remappings, suites=paths, cheats=_steady(project, suites))
    for path in output["sources"]:
        (folder / COPY / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / COPY / path).write_bytes(files[path])
    (folder / SETTINGS).write_text(settings.model_dump_json(indent=1), encoding="utf-8")


def load(folder: Path, name: str) -> Codebase:
    """Return the project that `adopt` copied into `folder`."""
    return Project(folder, name)


def _configuration(project: Path) -> tuple[str, str, list[str]]:
    """Ask Forge for the folders of the sources and the tests, and for the remappings, some of which it infers."""
    environment = os.environ | {"FOUNDRY_OFFLINE": "true", "FOUNDRY_DISABLE_NIGHTLY_WARNING": "true"}
    try:
        config = orjson.loads(run([foundry.program("forge"), "config", "--json"], cwd=project, env=environment))
    except InfrastructureError as error:
        raise UsageError(f"Forge cannot read the settings of {project}. {error}") from None
    return Path(config["src"]).as_posix(), Path(config["test"]).as_posix(), list(config["remappings"])


def _solidity_files(root: Path) -> Files:
    paths = sorted(path for path in root.rglob("*.sol") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def _steady(project: Path, suites: dict[str, Suite]) -> dict[str, str]:
    """Run the tests with several seeds, and return the digest of the cheatcodes that each calls."""
    runs = []
    for seed in range(GRADING_SEED, GRADING_SEED + RUNS):
        ended = run_tests(suites, seed=seed)
        if isinstance(ended, Run):
            raise UsageError(f"The tests of {project} could not be run. {ended.overrun or ended.violation}")
        runs.append(ended)
    for test in sorted(set().union(*runs)):
        if len({(ended[test].passed, ended[test].cheats) if test in ended else None for ended in runs}) > 1:
            raise UsageError(f"{test} is flaky: it did not do the same in {RUNS} runs. Fix it or remove it.")
    for test, end in runs[0].items():
        if not end.passed:
            raise UsageError(
                f"{test} fails on the project as it is: {end.reason or 'it reverts'}. "
                "Tests run with no network, no files and no `ffi`. Fix it or remove it."
            )
    return {test: end.cheats for test, end in sorted(runs[0].items())}
