"""What the languages share that are graded as EVM bytecode, by a hidden Foundry suite."""

import re
from abc import abstractmethod
from collections.abc import Mapping

from chaingym.env.task import Params
from chaingym.tasks.code.content import Content, Files
from chaingym.tasks.code.evm.compiler import BuildError
from chaingym.tasks.code.evm.suite import Suite, load_suite
from chaingym.tasks.code.runners import Run, Runner


class EvmRunner(Runner):
    suffix: str  # of a source file
    may_create = True  # whether submitted code may create contracts

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        parsed = [re.fullmatch(rf"(.+\.{self.suffix}):(\w+)", entry) for entry in content.spec.entry_points]
        self._files = {found[2]: found[1] for found in parsed if found}  # by contract name
        self.entry_files = frozenset(self._files.values())
        if (content.spec.behaviours and not parsed) or len(self._files) < len(parsed):
            cause = f"list the contracts to deploy as FILE.{self.suffix}:NAME, each name once"
            raise content.fault("entry_points", cause)

    @abstractmethod
    def _build(self, submission: Files) -> Files:
        """Each entry point by its name, as `deployable` gives it. `BuildError` if the submission is at fault."""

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
