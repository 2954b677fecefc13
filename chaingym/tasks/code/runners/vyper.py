"""Vyper: compiled in a sandbox of its own, and graded as bytecode by the same hidden suites as Solidity."""

from collections.abc import Iterator

import orjson

from chaingym.env.sandbox import Result
from chaingym.env.sandbox.foundry import EVM_VERSION, FOUNDRY_FILES
from chaingym.env.sandbox.vyper import FOUNDRY_WITH_VYPER, VERSION, VYPER
from chaingym.env.workspace import Layout
from chaingym.errors import InfrastructureError
from chaingym.tasks.code.content import Content, Files
from chaingym.tasks.code.evm.built import Built
from chaingym.tasks.code.evm.compiler import MAX_ERROR_CHARS, BuildError
from chaingym.tasks.code.evm.probes import vyper_probes
from chaingym.tasks.code.evm.runner import EvmRunner
from chaingym.tasks.code.limited import run_limited
from chaingym.tasks.code.runners import Probe
from chaingym.toolchain import foundry


class Vyper(EvmRunner):
    """The runner for Vyper."""

    suffix = "vy"
    toolchain = f"Vyper {VERSION}, Forge {foundry.VERSION}"

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        limits = content.spec.limits
        # The shell has solc, so a few lines of Vyper could deploy a Solidity original's bytecode and forward to it.
        self.may_create = content.needs_factories
        creates = "" if self.may_create else " or creates a contract"
        self.rules = (
            f"`vyper`, `forge build` and `forge test` work in the shell, with Vyper {VERSION} and no Vyper library. "
            f"Grading allows {limits.compile_seconds:g} s of CPU time to compile and {limits.test_seconds:g} s to "
            f"test. Submitted code that calls a Foundry cheatcode{creates} fails."
        )

    def layout(self, files: Files) -> Layout:
        return Layout(FOUNDRY_FILES | files, FOUNDRY_WITH_VYPER)

    def probes(self, right: Files, deliverables: Files, tests: int) -> Iterator[Probe]:
        for _, file in self._changeable(deliverables):
            yield from vyper_probes(file, right[file].decode(), tests)

    def _build(self, submission: Files) -> list[Built]:
        if missing := [file for file in self._files.values() if file not in submission]:
            raise BuildError(f"There is no regular file {missing[0]}.")
        result = self._compile(submission, *self._files.values())
        if not result.ok:
            if not (control := self._compile({"Empty.vy": b""}, "Empty.vy")).ok:
                raise InfrastructureError(f"Vyper compiles nothing: {control.stderr.decode(errors='replace')[-1000:]}")
            if result.limit:
                raise BuildError(f"The compiler went over its limit on {result.limit}.")
            # Warnings come first, and could crowd out the error.
            raise BuildError(result.stderr.decode(errors="replace")[-MAX_ERROR_CHARS:].strip() or "Vyper crashed.")
        lines = result.stdout.decode().splitlines()[-3 * len(self._files) :]
        return [
            Built(name, orjson.loads(abi), bytes.fromhex(creation[2:]), bytes.fromhex(runtime[2:]))
            for name, abi, creation, runtime in zip(self._files, lines[0::3], lines[1::3], lines[2::3], strict=True)
        ]

    def _compile(self, files: Files, *roots: str) -> Result:
        command = ["vyper", "--evm-version", EVM_VERSION, "-f", "abi,bytecode,bytecode_runtime", *roots]
        return run_limited(command, files, VYPER, self.content.spec.limits.compile_seconds)


RUNNER = Vyper
