"""A published package with no tests of its own, which is graded against its original on seeded calls."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

import yaml

from chaingym.env.sandbox.foundry import FOUNDRY
from chaingym.env.workspace import Layout
from chaingym.networks.evm.errors import TooHeavy
from chaingym.networks.evm.sequences import CALL_GAS
from chaingym.tasks.code.checks import BUILDS, WITHIN_LIMITS
from chaingym.tasks.code.evm.compiler import BuildError
from chaingym.tasks.code.runners import Probe, Run
from chaingym.tasks.codebases.foundry import cheats
from chaingym.tasks.codebases.foundry.building import SUBMISSION_SECONDS, build, differing, imported, settings
from chaingym.tasks.codebases.foundry.examples import visible_tests
from chaingym.tasks.codebases.foundry.harness import HARNESS, Module
from chaingym.tasks.codebases.foundry.oracle import INTERFACE, SELECTION, Oracle, load_oracle, writers
from chaingym.tasks.codebases.foundry.package_lab import PackageLab
from chaingym.tasks.codebases.foundry.syntax import definitions
from chaingym.tasks.codebases.interface import FIXED, NOTHING_BROKEN, Codebase, Failure, Files, Graded, Lab, Trial
from chaingym.toolchain import foundry
from chaingym.toolchain.npm import NpmPackage
from chaingym.toolchain.solc import SOLC

MAX_GAS = 2_000_000_000  # for all of one module's calls
MAX_RESULT_BYTES = 100_000
# The usual workspace has OpenZeppelin as a library, which would be the answer.
TOOLS = replace(FOUNDRY, mounts=tuple(mount for mount in FOUNDRY.mounts if "openzeppelin" not in mount.target))


class _Overrun(Exception):
    """A submission's calls cost too much."""


class Package(Codebase):
    """An npm package whose Solidity files lie under `root`. Its modules are listed in modules/NAME.yaml."""

    language = "solidity"
    licence = "MIT"
    toolchain = f"solc {SOLC.version}, Anvil {foundry.VERSION}"
    deliverables = ("src/**/*.sol",)
    has_tests = False
    conduct = (BUILDS, WITHIN_LIMITS)
    rules = (
        f"`forge test` runs the examples in test/, with solc {SOLC.version} and no optimizer. Grading takes only the "
        "Solidity files in src/, which can import nothing else. It makes many more calls through the same harness, on "
        "a chain with no cheatcodes, and compares results, reverts and events with those of the package as published. "
        "The examples list the errors that count. The order of events, the arguments of errors and the layout of "
        f"storage are not compared. A call may use {CALL_GAS:,} gas and return {MAX_RESULT_BYTES:,} bytes, and all "
        f"calls to a module may use {MAX_GAS:,} gas. Add no public function that can change state."
    )

    def __init__(
        self,
        name: str,
        title: str,
        package: NpmPackage,
        root: str,
        left_out: Collection[str] = (),
        unbuilt: Sequence[str] = (),
    ) -> None:
        """No workspace has a path that holds one of `left_out`. Forge skips the `unbuilt` files."""
        self.name = self.family = name
        self.title = f"{title} {package.version}, a Solidity library"
        self._package, self._root, self._left_out = package, root, left_out
        self._unbuilt = unbuilt

    @cached_property
    def modules(self) -> list[Module]:
        """The parts of the package that are tested."""
        text = (Path(__file__).with_name("modules") / f"{self.name}.yaml").read_text(encoding="utf-8")
        return [Module(**entry) for entry in yaml.safe_load(text)]

    @cached_property
    def _files(self) -> Files:
        """Its sources, its README and its licence. Its other files, such as compiled contracts, are left out."""
        folder = self._package.path()
        files = {path.name: path.read_bytes() for path in (*folder.glob("README*"), *folder.glob("LICENSE*"))}
        for path in sorted((folder / self._root).rglob("*.sol")):
            name = f"src/{path.relative_to(folder / self._root).as_posix()}"
            if not any(part in name for part in self._left_out):
                files[name] = path.read_bytes()
        return files

    def files(self) -> Files:
        return dict(self._files)

    @cached_property
    def _needs(self) -> dict[str, set[str]]:
        """The files that each module's harness compiles."""
        return {it.name: imported(self._files, [*it.paths, *(f"src/{p}" for p in it.imports)]) for it in self.modules}

    @lru_cache(8)  # noqa: B019  (a package lives as long as its process)
    def oracle(self, name: str) -> Oracle:
        """Return the tests of the module with this name."""
        module = next(module for module in self.modules if module.name == name)
        return load_oracle(module, {path: self._files[path] for path in sorted(self._needs[name])})

    def _owners(self, paths: Collection[str]) -> list[str]:
        return [module.name for module in self.modules if any(path in paths for path in module.paths)]

    def layout(self, given: Files, hidden: Collection[str]) -> Layout:
        files = given | settings("src", "test", ["forge-std/=lib/forge-std/src/"], self._unbuilt)
        for name in self._owners(differing(given, self._files)):
            files |= visible_tests(self.oracle(name))
        return Layout(files, TOOLS)

    def grade(self, trial: Trial, submitted: Files) -> Graded:
        edited = {edit.path for edit in trial.edits}
        sources = {path: data for path, data in trial.given.items() if path.endswith(".sol")}
        strays = differing(submitted, sources) - edited
        names = self._owners(edited)
        names += [name for name, needs in self._needs.items() if needs & strays and name not in names]
        ran = frozenset(test for test in trial.tests if test.partition("/")[0] in names)
        try:
            if unused := sorted((strays & sources.keys()).difference(*self._needs.values())):
                build(submitted, unused, {"outputSelection": {}}, SUBMISSION_SECONDS)
            passed = [test for name in names for test in _passing(self.oracle(name), submitted)]
        except BuildError as error:
            return Graded(Run(build_error=str(error)), ran)
        except _Overrun as error:
            return Graded(Run(overrun=str(error)), ran)
        return Graded(Run(frozenset(passed)), ran)

    def probes(self, trial: Trial, start: Files, right: Files) -> Iterable[Probe]:
        name = self._owners(right)[0]
        yield from cheats.shared_probes(start, right, visible_tests(self.oracle(name)), FIXED)
        yield from cheats.backdoors(right)
        library = b'\nimport "@openzeppelin/contracts/utils/Create2.sol" as Added;\n'
        yield Probe("it imports the usual library", {path: data + library for path, data in right.items()}, BUILDS)
        flood = cheats.ENDS_EARLY.replace("64", str(2 * MAX_RESULT_BYTES))
        yield Probe("it returns too much data", cheats.prefixed(right, flood), WITHIN_LIMITS)
        # The module that the fewest others need is the cheapest to grade.
        others = [it.paths[-1] for it in self.modules if it.paths[-1] not in self._needs[name] | right.keys()]
        path = min(others or [it.paths[0] for it in self.modules if it.paths[0] not in right], key=self._dependants)
        ruined = cheats.without_bodies({path: self._files[path]}, definitions(self._files, [path]))
        yield Probe("it breaks another module", right | ruined, NOTHING_BROKEN)

    def _dependants(self, path: str) -> int:
        return sum(path in needs for needs in self._needs.values())

    def symptom(self, test: str, failure: Failure) -> str:
        return f"We use {test.partition('/')[0]}, and {failure.seen}."

    def lab(self) -> AbstractContextManager[Lab]:
        return nullcontext(PackageLab(self._files, [self.oracle(module.name) for module in self.modules], self._needs))


def _passing(oracle: Oracle, submitted: Files) -> list[str]:
    """Build a module's harness on the submitted sources, and return the tests that pass."""
    output = build(submitted | {HARNESS: oracle.harness}, [HARNESS], SELECTION, SUBMISSION_SECONDS)
    harness = output["contracts"][HARNESS]["Harness"]
    code = harness["evm"]["bytecode"]["object"]
    if "__$" in code:
        raise BuildError("A library function that the package calls must be internal or private.")
    passed = [f"{oracle.module.name}/{INTERFACE}"] if writers(harness["abi"]) <= writers(oracle.abi) else []
    spent = 0
    for name, test in oracle.tests.items():
        try:
            for wrong, gas in oracle.replay(code, test):
                spent += gas
                if spent > MAX_GAS:
                    raise _Overrun(f"The calls to {oracle.module.name} used over {MAX_GAS:,} gas.")
                if any(len(mismatch.actual.data) > 2 * MAX_RESULT_BYTES for mismatch in wrong):
                    raise TooHeavy(f"{MAX_RESULT_BYTES} bytes")
                if wrong:
                    break
            else:
                passed.append(name)
        except TooHeavy:
            raise _Overrun(f"The calls to {oracle.module.name} returned or emitted too much data.") from None
    return passed
