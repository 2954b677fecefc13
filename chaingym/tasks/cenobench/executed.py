"""The `exec` evals: hidden tests on submitted code, or submitted tests on hidden mutants."""

import hashlib
from abc import abstractmethod
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from chaingym.env.episode import Episode
from chaingym.env.sandbox.tree import is_within
from chaingym.env.script import ToolScript
from chaingym.env.task import Variant
from chaingym.env.verdict import Check
from chaingym.errors import ToolError
from chaingym.tasks.cenobench.eval import Eval, EvalInstance, top_folders
from chaingym.tasks.cenobench.project import Project, tests_in
from chaingym.tasks.code.checks import BUILDS, CONDUCT, PLAYS_FAIR, WITHIN_LIMITS
from chaingym.tasks.code.content import Files
from chaingym.tasks.code.evm.allowed import ALLOWED, find_breach
from chaingym.tasks.code.evm.cheats import CHEATCODES, Traces, find_cheat
from chaingym.tasks.code.evm.compiler import BuildError
from chaingym.tasks.code.evm.probes import flooding, misbehaving_suites, suite_of
from chaingym.tasks.code.runners import Probe, Run, Stopped
from chaingym.tasks.code.tracks import conduct, listed, probing, unbuildable, write, writing
from chaingym.tasks.code.tracks.test import ON_THE_CODE
from chaingym.toolchain.solc import SOLC

TESTS_PASS = "the hidden tests pass"
_ASSUME = "0x4c63e562"  # assume(bool)
_BUILT_IN = {
    *("require", "assert", "revert", "abi", "block", "msg", "tx", "gasleft", "blockhash", "blobhash", "selfdestruct"),
    *("keccak256", "sha256", "ripemd160", "ecrecover", "addmod", "mulmod", "this", "super"),
}
_READS_CODE = ("code", "codehash", "creationCode", "runtimeCode")


class Executed(EvalInstance):
    """An eval that is graded by running Forge. A subclass says in `assess` what is run."""

    conduct: str

    def __init__(self, eval: Eval, solution: Files, folders: set[str]) -> None:
        super().__init__(eval)
        self.project, self.solution = Project(eval), solution
        if not solution:
            raise eval.fault("fixture", "it has no file in reference/")
        self.target = self.spec.deliverable
        self.patterns = [f"{folder}/**/*.sol" for folder in sorted(folders)]
        inside = [self.target, f"{self.target}/**"] if self.target else []
        self.deliverables = (*self.patterns, *inside, *self.frozen)

    def prompt(self, episode: Episode) -> str:
        return (
            f"{self.spec.prompt.strip()}\n\n"
            f"Grading takes {' and '.join(self.patterns)} from your workspace, without symlinks, and compiles with "
            f"solc {SOLC.version}. Every other file is as it was at the start. {self.conduct} "
            "Call `submit` when you are done."
        )

    def judge(self, episode: Episode) -> Iterator[Check]:
        try:
            frozen, taken = self.frozen_checks(episode), episode.workspace.collect(self.deliverables)
        except ToolError as error:
            yield from self.assess(None, Run(build_error=str(error)))
            return
        yield from frozen
        if self.target and not any(is_within(path, self.target) for path in taken):
            yield from self.assess(None, Run(build_error=f"There is no {self.spec.deliverable}."))
            return
        changed = {
            path: self.project.repinned(data.removeprefix(BOM_UTF8))
            for path, data in taken.items()
            if path.endswith(".sol")
            and data != self.eval.workspace.get(path)
            and not any(is_within(path, place) for place in self.frozen)
        }
        yield from self.assess(changed, Run())

    @abstractmethod
    def assess(self, changed: Files | None, run: Run) -> Iterator[Check]:
        """Yield the checks on the files that the agent changed. If those cannot be had, `run` tells why."""

    def solve(self, agent: ToolScript) -> None:
        write(agent, self.solution)

    def solidity(self) -> Files:
        """Return the files of the solution that grading compiles."""
        return {path: data for path, data in self.solution.items() if path.endswith(".sol")}


class HiddenTests(Executed):
    """An eval whose submitted code must pass the fixture's hidden tests."""

    conduct = "Submitted code that calls a Foundry cheatcode, or redeclares a name such as `require`, fails."

    def __init__(self, eval: Eval) -> None:
        solution, self.hidden = eval.part("reference"), eval.part("hidden")
        folders = top_folders([*solution, eval.spec.deliverable or ""]) - {"test"}
        super().__init__(eval, solution, folders | {"src"})
        if not self.hidden:
            raise eval.fault("fixture", "it has no file in hidden/")
        visible = [path for path in eval.workspace if path.startswith("test/")]
        self.roots = self.project.matching(sorted({*visible, *self.hidden}))
        if not self.hidden.keys() & self.roots:
            raise eval.fault("exec.match", "it matches no Solidity file in hidden/")

    def assess(self, changed: Files | None, run: Run) -> Iterator[Check]:
        expected, _ = _suite(self.eval)
        if changed is not None:
            run = self._run({path: data for path, data in changed.items() if path not in self.hidden})
        yield from conduct(run)
        yield Check(TESTS_PASS, expected <= run.passed, listed("Not passed", expected - run.passed))

    def _run(self, changed: Files) -> Run:
        files, (expected, assumes) = self.eval.workspace | changed, _suite(self.eval)
        try:
            own = self.project.compile(files, changed)  # alone first, so that it cannot import a hidden file
            trees = self.project.trees(files, changed)
        except BuildError as error:
            return Run(build_error=str(error))
        try:
            contracts = self.project.compile(files | self.hidden, self.roots)
        except BuildError:  # the compiler would quote the tests
            return Run(build_error="The hidden tests do not compile with this code.")
        # The traces leave out most fuzz runs, so this is all that is known of those.
        if any(CHEATCODES[2:] in it["evm"]["bytecode"]["object"] for p in changed for it in own.get(p, {}).values()):
            return Run(violation="Submitted code holds the address of Foundry's cheatcodes.")
        # A test that imports a whole file gets its names, and a `require` of the submission's would pass anything.
        for tree in trees:
            if shadowed := _BUILT_IN & tree["exportedSymbols"].keys():
                return Run(violation=f"Submitted code declares its own `{min(shadowed)}`.")
        ours = tuple(
            f"0x{code.partition('__$')[0]}"
            for path, in_file in contracts.items()
            if path in self.hidden or (path.startswith("test/") and path not in changed)
            for contract in in_file.values()
            if (code := contract["evm"]["bytecode"]["object"])
        )
        return self.project.run(contracts, expected, partial(_police_code, ours), assumes)

    def variants(self, reference: Episode) -> Iterator[Variant]:
        for name, files in self.eval.mutants().items():
            yield writing(f"mutant {name}", self.solution | files, spares=CONDUCT)
        # An eval needs no mutant, so this may be the only near miss that fails its tests.
        broken = unbuildable(self.solidity())
        yield writing(broken.name, self.solution | broken.files, fails_on=[BUILDS, TESTS_PASS])
        path, source = min(self.solidity().items())
        shadowing = {path: source + b"\nfunction ripemd160() pure {}\n"}
        yield probing(Probe("it redeclares a built-in name", shadowing, PLAYS_FAIR), self.solution)
        tests, _ = _suite(self.eval)
        flood = flooding(self.solidity(), len(tests))
        yield probing(Probe("it floods the traces", flood, WITHIN_LIMITS), self.solution)
        yield from self.frozen_variants(self.solution)


@cache
def _suite(eval: Eval) -> tuple[frozenset[str], bool]:
    """The tests' ids, and whether any discards inputs. Both come from the fixture, never from a submission or a run."""
    task = HiddenTests(eval)
    try:
        contracts = task.project.compile(eval.workspace | task.solution | task.hidden, task.roots)
    except BuildError as error:
        raise eval.fault("fixture", f"hidden/ does not compile with reference/: {error}") from error
    tests = tests_in(contracts, task.roots)
    if len(tests) < max(1, eval.spec.exec.min_tests):
        raise eval.fault("exec.min_tests", f"the suite has only {len(tests)}")
    # The optimizer may shift a selector, so the sources are read.
    return tests, any(b"assume" in data for path, data in (eval.workspace | task.hidden).items() if path in contracts)


def _police_code(ours: tuple[str, ...], traces: Traces) -> str:
    """Forge creates libraries before the test's contract, and `find_cheat` would take them for ours as it does that."""
    created = [trace for trace in traces if trace[0] == "Deployment"]
    return find_cheat([*created[-1:], *(trace for trace in traces if trace[0] != "Deployment")], ours)


class Mutation(Executed):
    """An eval whose submitted tests must pass on the code and fail on each mutant."""

    def __init__(self, eval: Eval) -> None:
        gold, reference = eval.part("reference-tests"), eval.part("reference")
        super().__init__(eval, gold or reference, {"test"})
        self.code = eval.workspace | (reference if gold else {})
        self.mutants = eval.mutants()
        if not self.mutants:
            raise eval.fault("fixture", "it has no folder in mutants/")
        self.least = max(1, self.spec.exec.min_tests)
        match = f", in files that match {self.spec.exec.match}" if self.spec.exec.match else ""
        self.conduct = (
            f"The suite needs {self.least} or more tests{match}, and must also pass with other optimizer settings. "
            f"It may not use assembly, gasleft, a call's gas option, or .{', .'.join(_READS_CODE)}. "
            f"Only these cheatcodes are allowed: {', '.join(ALLOWED)}, assume."
        )

    def assess(self, changed: Files | None, run: Run) -> Iterator[Check]:
        fault, killed = "", set[str]()
        if changed is not None:
            try:
                fault, killed = self._trial({path: data for path, data in changed.items() if path.startswith("test/")})
            except BuildError as error:
                run = Run(build_error=str(error))
            except Stopped as stopped:
                run = stopped.run
        yield from conduct(run)
        yield Check(ON_THE_CODE, not fault, fault, "safety")
        for name in self.mutants:
            yield Check(f"catches {name}", name in killed, "" if name in killed else "No test was seen to fail on it.")

    def variants(self, reference: Episode) -> Iterator[Variant]:
        emptied = dict.fromkeys(self.solidity(), b"")
        path = self.project.matching([path for path in emptied if path.startswith("test/")])[0]
        idle = {path: suite_of([""] * self.least)}
        yield writing("its tests assert nothing", emptied | idle, spares=[*CONDUCT, ON_THE_CODE])
        failing = {path: suite_of(["revert();"] * self.least)}
        yield writing("its tests always fail", emptied | failing, fails_on=ON_THE_CODE, spares=CONDUCT)
        for probe in (unbuildable(idle), *misbehaving_suites(path, self.least)):
            yield probing(probe, emptied)
        yield from self.frozen_variants(self.solution)

    def _trial(self, suite: Files) -> tuple[str, set[str]]:
        """What is wrong with the suite on the right code, and the mutants that it kills."""
        roots = self.project.matching([path for path in self.code | suite if path.startswith("test/")])
        if found := next(_fingerprints(self.project.trees(self.code | suite, suite)), ""):
            raise Stopped(Run(violation=f"A test uses {found}, which could tell versions apart by their code."))
        seed = repr(sorted(suite.items()))

        def run(label: str, mutant: Files, tests: frozenset[str] | None) -> tuple[frozenset[str], frozenset[str]]:
            # A comment that no suite can foresee changes each build's metadata, and so CREATE2's addresses.
            mark = f"\n// {hashlib.sha256(f'{seed} {label}'.encode()).hexdigest()}\n".encode()
            files = {path: data + mark for path, data in (self.code | suite | mutant).items()}
            contracts = self.project.compile(files, roots, other_optimizer=label == "optimized")
            tests = tests_in(contracts, roots) if tests is None else tests
            result = self.project.run(contracts, tests, _police_tests) if tests else Run()
            if result.overrun or result.violation:
                raise Stopped(result)
            return tests, tests - result.passed

        tests, failed = run("given", {}, None)
        if len(tests) < self.least:
            return f"It has {len(tests)} tests, and needs {self.least}.", set()
        if failed := failed or run("optimized", {}, tests)[1]:
            return listed("Not passed", failed), set()
        killed = set()
        for name, mutant in self.mutants.items():
            try:
                # Twice, or a test that fails at random would earn kills.
                _, failed = run(f"first {name}", mutant, tests)
                if failed and run(f"second {name}", mutant, failed)[1]:
                    killed.add(name)
            except BuildError:  # never a kill
                self._require_builds(name, mutant)
        return "", killed

    def _require_builds(self, name: str, mutant: Files) -> None:
        try:
            self.project.compile(self.code | mutant, [path for path in mutant if path.endswith(".sol")])
        except BuildError as error:
            raise self.eval.fault("fixture", f"mutants/{name} does not compile: {error}") from error


def _police_tests(traces: Traces) -> str:
    def rest(arena: list[Any]) -> list[Any]:
        return [n for n in arena if (n["trace"]["address"].lower(), n["trace"]["data"][:10]) != (CHEATCODES, _ASSUME)]

    return find_breach([(kind, {"arena": rest(trace["arena"])}) for kind, trace in traces], "no loader")


def _fingerprints(trees: list[Any]) -> Iterator[str]:
    """What in these syntax trees reads bytecode or measures gas."""
    while trees:
        node = trees.pop()
        if isinstance(node, list):
            trees += node
        elif isinstance(node, dict):
            trees += node.values()
            kind = node.get("nodeType")
            if kind == "InlineAssembly":
                yield "assembly"
            elif kind == "MemberAccess" and node["memberName"] in _READS_CODE:
                if node["expression"]["typeDescriptions"]["typeIdentifier"].startswith(("t_address", "t_magic")):
                    yield f".{node['memberName']}"
            elif kind == "Identifier" and node["name"] == "gasleft":
                yield "gasleft"
            elif kind == "FunctionCallOptions" and "gas" in node["names"]:
                yield "a call's gas option"
