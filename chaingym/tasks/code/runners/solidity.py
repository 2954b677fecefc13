"""Solidity: compiled by the resident compiler, and graded as bytecode by a hidden Foundry suite."""

from collections.abc import Iterator

from chaingym.env.sandbox.foundry import OPENZEPPELIN
from chaingym.env.workspace import Layout, foundry_project
from chaingym.tasks.code.content import Content, Files
from chaingym.tasks.code.evm.bench import RULES, ForgeBench
from chaingym.tasks.code.evm.built import Built
from chaingym.tasks.code.evm.compiler import BuildError, compile_files
from chaingym.tasks.code.evm.linking import LINKED_OUTPUTS, link
from chaingym.tasks.code.evm.probes import solidity_probes
from chaingym.tasks.code.evm.runner import EvmRunner
from chaingym.tasks.code.runners import Bench, Probe, Run
from chaingym.toolchain import foundry
from chaingym.toolchain.solc import SOLC


class Solidity(EvmRunner):
    """The runner for Solidity, which is the one language that can also run submitted tests."""

    suffix = "sol"
    toolchain = f"solc {SOLC.version}, Forge {foundry.VERSION}"

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        limits = content.spec.limits
        tools = (
            f"`forge build` and `forge test` work in the shell, with solc {SOLC.version}, forge-std and OpenZeppelin "
            f"{OPENZEPPELIN.version}. Grading uses the original settings and remappings: no optimizer and no via-IR. "
            f"It allows {limits.compile_seconds:g} s of CPU time to compile and {limits.test_seconds:g} s to test."
        )
        self.rules = f"{tools} Submitted code that calls a Foundry cheatcode fails."
        self.suite_rules = f"{tools} Each test may use {limits.gas:,} gas.\n{RULES}"

    def layout(self, files: Files) -> Layout:
        return foundry_project(files)

    def probes(self, right: Files, deliverables: Files, tests: int) -> Iterator[Probe]:
        for name, file in self._changeable(deliverables):
            yield from solidity_probes(file, right[file].decode(), name, self.specified(right), tests)

    def bench(self, fixed: Files, source: Files, suite: Files) -> Bench | Run:
        try:
            return ForgeBench(self.content, fixed, source, suite)
        except BuildError as error:
            return Run(build_error=str(error))

    def _build(self, submission: Files) -> list[Built]:
        seconds = self.content.spec.limits.compile_seconds
        contracts = compile_files(submission, self._files.values(), {"*": {"*": LINKED_OUTPUTS}}, seconds)
        for name, file in self._files.items():
            if name not in contracts.get(file, {}) or not contracts[file][name]["evm"]["bytecode"]["object"]:
                raise BuildError(f"{file} must define the contract {name}, and it may not be abstract.")
        return [link(contracts, file, name) for name, file in self._files.items()]


RUNNER = Solidity
