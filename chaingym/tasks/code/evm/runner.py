"""Grading Solidity and Vyper as EVM bytecode, by a hidden Foundry suite."""

import re
from abc import abstractmethod
from collections.abc import Mapping

from chaingym.env.task import Params
from chaingym.tasks.code.content import Content, Files
from chaingym.tasks.code.evm.built import MAX_CREATION_BYTES, MAX_RUNTIME_BYTES, Built
from chaingym.tasks.code.evm.compiler import BuildError
from chaingym.tasks.code.evm.suite import Suite, load_suite
from chaingym.tasks.code.runners import Run, Runner


class EvmRunner(Runner):
    """A runner for a language that compiles to EVM bytecode. A subclass gives `_build`."""

    suffix: str  # of a source file
    may_create = True  # whether submitted code may create contracts
    limits_size = True
    interface_rules = (
        "Your work fails if it adds a public or external function that can change state and that the specification "
        "does not have, whoever may call it. That includes an inherited one, a fallback, one that takes ether, and one "
        "in a helper contract that it creates. You may add views, internal functions, and functions that always "
        f"revert. It also fails if a contract is too large to deploy: over {MAX_RUNTIME_BYTES:,} bytes of runtime "
        f"code or {MAX_CREATION_BYTES:,} of creation code with its arguments. `forge build --sizes` shows the sizes."
    )

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        self._specified: dict[frozenset[tuple[str, bytes]], frozenset[str]] = {}
        parsed = [re.fullmatch(rf"(.+\.{self.suffix}):(\w+)", entry) for entry in content.spec.entry_points]
        self._files = {found[2]: found[1] for found in parsed if found}  # by contract name
        self.entry_files = frozenset(self._files.values())
        if (content.spec.behaviours and not parsed) or len(self._files) < len(parsed):
            cause = f"list the contracts to deploy as FILE.{self.suffix}:NAME, each name once"
            raise content.fault("entry_points", cause)

    @abstractmethod
    def _build(self, submission: Files) -> list[Built]:
        """Compile each entry point. `BuildError` if the submission is at fault."""

    def specified(self, right: Files) -> frozenset[str]:
        key = frozenset((path, data) for path, data in right.items() if not path.startswith("test/"))
        if key not in self._specified:
            try:
                contracts = self._build(right)
            except BuildError as error:
                raise self.content.fault("files", f"the solution does not build: {error}") from error
            self._specified[key] = frozenset(name for it in contracts for name in it.declared() | it.writers())
        return self._specified[key]

    def _changeable(self, deliverables: Files) -> list[tuple[str, str]]:
        """The name and file of the first entry point that an agent can change, if there is one."""
        return [(name, file) for name, file in self._files.items() if file in deliverables][:1]

    def tests(self, workspace: Files, hidden: Files) -> Mapping[str, str]:
        return self._suite(workspace, hidden).tests

    def run(self, workspace: Files, hidden: Files, submission: Files, params: Params) -> Run:
        try:
            contracts = self._build(submission)
        except BuildError as error:
            return Run(build_error=str(error))
        return self._suite(workspace, hidden).run(contracts, params, self.content.spec.limits, self.may_create)

    def _suite(self, workspace: Files, hidden: Files) -> Suite:
        try:
            return load_suite(workspace, hidden)
        except BuildError as error:
            raise self.content.fault("tests", str(error), "hidden") from error
