"""A hidden suite: compiled once, then run by Forge on any number of submissions."""

import stat
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import orjson

from chaingym.env.sandbox import WORKSPACE, Entry, Result, Sandbox, SandboxLost, start_sandbox
from chaingym.env.sandbox.foundry import EVM_VERSION, FORGE, FORGE_STD_CARRIER, OPENZEPPELIN, REMAPPINGS, solc_command
from chaingym.env.sandbox.interface import MB
from chaingym.env.task import Params
from chaingym.errors import InfrastructureError
from chaingym.tasks.code.content import Files
from chaingym.tasks.code.evm.built import Built, Inspection
from chaingym.tasks.code.evm.cheats import Traces, find_cheat
from chaingym.tasks.code.evm.compiler import BuildError, Contracts, compile_files
from chaingym.tasks.code.evm.linking import deployable
from chaingym.tasks.code.runners import Run, spell
from chaingym.tasks.code.spec import Budget
from chaingym.toolchain.cache import cached, key_of
from chaingym.toolchain.solc import SOLC

Project = dict[str, bytes | Entry]

MAX_TRACE_BYTES = 64 * MB
PATIENCE = 30  # wall seconds for each allowed second of CPU time, after which Forge counts as hung
_COMMAND = Path(__file__).with_name("forge_test.sh").read_text(encoding="utf-8")
_HARNESS = {f"chaingym/{path.name}": path.read_bytes() for path in Path(__file__).parent.glob("*.sol")}
OUTPUTS = ["abi", "evm.bytecode.object", "evm.deployedBytecode.object", "evm.methodIdentifiers"]
RUN_BY_FORGE = ("test", "invariant", "statefulFuzz", "table")
SUITE = "test/Suite.sol"
GRADING_SEED = 1  # for the fuzzer and `vm.random*`. Forge would draw another for each run, and rewards would vary.


@dataclass(frozen=True)
class Suite:
    """A compiled hidden suite, with the Foundry project that runs it."""

    tests: dict[str, str]  # names by id
    own_code: tuple[str, ...]  # the creation code of every contract that is ours
    project: Project

    def run(self, contracts: Sequence[Built], params: Params, budget: Budget, may_create: bool = True) -> Run:
        """Run every test on these entry points, which `creationCode` in Hidden.sol reads."""
        files = self.project | {f"given/params/{name}": spell(value).encode() for name, value in params.items()}
        given = {f"given/contracts/{it.name}": deployable(it.creation, it.libraries) for it in contracts}
        control = files | dict.fromkeys(given, deployable(b"", {}))
        inspection = Inspection(contracts, self.own_code)

        def police(traces: Traces) -> str:
            inspection.watch(traces)
            return find_cheat(traces, self.own_code, may_create)

        run = run_forge(files | given, control, budget, police)
        return replace(run, writers=frozenset(inspection.writers), oversize=inspection.oversize)


class ForgeSandbox:
    """A sandbox for the runs of one submission. Its tests can write no file, so a run leaves nothing that they see."""

    def __init__(self) -> None:
        self._sandbox: Sandbox | None = None
        self._files: Project = {}
        self.report_bytes = 0  # of the last run

    def run(self, files: Project, seconds: float, threads: int = 2) -> Result:
        """Run Forge with these files in place of the last run's. After any trouble, the next run starts afresh."""
        try:
            if self._sandbox:
                changed = {path: data for path, data in files.items() if self._files.get(path) != data}
                self._sandbox.write({**dict.fromkeys(self._files.keys() - files.keys()), **changed})
            else:
                self._sandbox = start_sandbox(files, FORGE)
            self._files = files
            result = self._sandbox.run(
                _COMMAND,
                timeout=seconds * PATIENCE,
                cpu_seconds=seconds,
                max_output=MAX_TRACE_BYTES,
                env={"THREADS": str(threads)},
            )
        except BaseException:
            self.close()
            raise
        self.report_bytes = len(result.stdout)
        if not result.ok:
            self.close()
        if result.killed:
            raise SandboxLost("Forge was killed from outside its sandbox.")
        return result

    def close(self) -> None:
        """End the sandbox, if there is one."""
        if self._sandbox:
            self._sandbox.close()
        self._sandbox = None


def run_forge(
    files: Project,
    control: Project,
    budget: Budget,
    police: Callable[[Traces], str],
    fuzzing: str = "",
    sandbox: ForgeSandbox | None = None,
) -> Run:
    """Run Forge on a project, and return which tests passed or why none counts.

    `control` is the project without the submission. `police` describes what is forbidden in one test's traces, if
    anything is. `fuzzing` is further lines of Forge's settings, which continue its table `[fuzz]`. Only with them may
    a test pass without its whole trace. Without a `sandbox`, the run gets one of its own.
    """
    results = forge_results(files, control, budget, fuzzing, sandbox)
    return results if isinstance(results, Run) else judged(results, police, fuzzing)


def forge_results(
    files: Project,
    control: Project,
    budget: Budget,
    fuzzing: str = "",
    sandbox: ForgeSandbox | None = None,
    seed: int = GRADING_SEED,
) -> dict[str, Any] | Run:
    """Return each test's result by its id, or else a run that says why there are none."""
    config = {"foundry.toml": _config(budget, seed, fuzzing)}
    try:
        result = _forge(files | config, budget, sandbox)
        report = _report(result)
    except _NoReport as error:
        # Some cheatcodes crash Forge, put it to sleep or write into its report. The control shows who is to blame.
        _report(_forge(control | config, budget))
        return Run(violation=f"The submission kept Forge from reporting: it {error.how}.")
    if result.limit:
        return Run(overrun=f"The tests went over their limit on {result.limit}.")
    return _by_id(report)


def try_in_order(files: Project, budget: Budget, sandbox: ForgeSandbox) -> dict[str, Any] | None:
    """Run Forge once on one thread. Return each test's result by its id, or None after trouble of any kind."""
    with suppress(SandboxLost, _NoReport):
        result = sandbox.run(files | {"foundry.toml": _config(budget)}, budget.test_seconds, threads=1)
        if result.ok:
            return _by_id(_report(result))
    return None


def _by_id(report: Mapping[str, Any]) -> dict[str, Any]:
    return {
        f"{suite.rpartition(':')[2]}.{signature}": test
        for suite, outcome in report.items()
        for signature, test in outcome["test_results"].items()
    }


def judged(results: Mapping[str, Any], police: Callable[[Traces], str], fuzzing: str = "") -> Run:
    """Return which of Forge's results are passes, or the first thing that `police` forbids."""
    for test in results.values():
        if cheat := police(test["traces"]):
            return Run(violation=cheat)
    return Run(frozenset(id for id, test in results.items() if _passed(test, bool(fuzzing))))


def _report(result: Result) -> Any:
    try:
        return {} if result.limit or result.stdout.lstrip().startswith(b"No tests") else orjson.loads(result.stdout)
    except orjson.JSONDecodeError as error:
        raise _NoReport(result) from error


def _passed(test: Mapping[str, Any], fuzzing: bool) -> bool:
    if test["status"] != "Success":
        return False
    if fuzzing and "Unit" not in test["kind"]:
        return True
    if "Unit" not in test["kind"] or not any(kind == "Execution" for kind, _ in test["traces"]):
        raise InfrastructureError("Forge passed a test without giving its whole trace.")
    return True


class _NoReport(InfrastructureError):
    def __init__(self, result: Result) -> None:
        if result.limit:
            self.how = "hung"
        elif result.ok:
            self.how = "printed something else"
        else:
            self.how = f"exited with {result.exit_code}"
        super().__init__(f"Forge {self.how} on the hidden tests: {result.stderr.decode(errors='replace')[-1000:]}")


def _forge(files: Project, budget: Budget, sandbox: ForgeSandbox | None = None) -> Result:
    """Return a result that has Forge's report, or a limit that the submission hit. Anything else is tried twice."""
    if sandbox is None:
        with closing(ForgeSandbox()) as own:
            return _forge(files, budget, own)
    with suppress(SandboxLost):
        result = sandbox.run(files, budget.test_seconds)
        if _is_final(result):
            return result
    result = sandbox.run(files, budget.test_seconds)
    if not _is_final(result):
        raise _NoReport(result)
    return result


def _is_final(result: Result) -> bool:
    return result.ok or result.limit in ("cpu", "memory", "output")


def _config(budget: Budget, seed: int = GRADING_SEED, fuzzing: str = "") -> bytes:
    return f"""\
[profile.default]
solc = "{WORKSPACE}/solc"
evm_version = "{EVM_VERSION}"
cache = false
gas_limit = {budget.gas}
fs_permissions = [{{ access = "read", path = "given" }}]
[fuzz]
seed = "{seed:#x}"
{fuzzing}""".encode()


def load_suite(workspace: Files, hidden: Files) -> Suite:
    """Compile the hidden files as hidden/, beside the original workspace. Raise `BuildError` if they are at fault."""
    sources = workspace | {f"hidden/{path}": data for path, data in hidden.items()} | _HARNESS
    return _load(tuple(sorted((path, data) for path, data in sources.items() if _is_needed(path))))


def _is_needed(path: str) -> bool:
    """Leave out the visible tests, which often vary with the seed and would have the suite compiled again."""
    return path.endswith(".sol") and not path.startswith("test/")


@lru_cache(64)
def _load(sources: tuple[tuple[str, bytes], ...]) -> Suite:
    roots = [path for path, _ in sources if path.startswith("hidden/")]
    return _assemble(compile_ours(dict(sources), roots, OUTPUTS))


def compile_ours(files: Files, roots: list[str], outputs: list[str]) -> Contracts:
    """Compile a task's own files, once on each machine."""

    def build(folder: Path) -> None:
        contracts = compile_files(files, roots, {"*": {"*": outputs}}, seconds=600)
        (folder / "contracts.json").write_bytes(orjson.dumps(contracts))

    inputs = sorted(files.items()), roots, SOLC, OPENZEPPELIN, FORGE_STD_CARRIER, EVM_VERSION, REMAPPINGS, outputs
    folder = cached(f"suites/{key_of(inputs, 24)}", build)
    compiled: Contracts = orjson.loads((folder / "contracts.json").read_bytes())
    return compiled


def _assemble(contracts: Contracts) -> Suite:
    tests, suites, own_code = {}, {}, []
    for file, in_file in contracts.items():
        for name, contract in in_file.items():
            if not (code := contract["evm"]["bytecode"]["object"]):
                continue
            own_code.append(f"0x{code}")
            found = [s for s in contract["evm"]["methodIdentifiers"] if s.startswith(RUN_BY_FORGE)]
            if not found or not file.startswith("hidden/"):
                continue
            if name in suites or "__$" in code:
                raise BuildError(f"The test contract {name} must have a name of its own, and need no linked library.")
            suites[name] = contract
            for signature in found:
                if not (signature.startswith("test") and signature.endswith("()")):
                    raise BuildError(
                        f"{name}.{signature} would be run by Forge's fuzzer, which keeps too few traces to show every "
                        "cheatcode call. Write it as a test without arguments, with the `fuzz` modifier."
                    )
                tests[f"{name}.{signature}"] = signature.removesuffix("()")
    return Suite(tests, tuple(own_code), precompiled(suites))


def precompiled(suites: Mapping[str, Any]) -> Project:
    """Return a project with one empty source and a `solc` that answers with these contracts, so nothing is compiled."""
    output = {"contracts": {SUITE: suites}, "sources": {SUITE: {"id": 0}}}
    solc = solc_command(f"sed -n '$r {WORKSPACE}/compiled.json'")  # One process reads the request and prints this.
    program = Entry(solc, stat.S_IFREG | 0o755)
    return {SUITE: b"", "compiled.json": orjson.dumps(output), "solc": program}
