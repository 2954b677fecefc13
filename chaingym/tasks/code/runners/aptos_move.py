"""Aptos Move: built as for publishing, then tested by Move's unit test runner."""

import re
import secrets
from collections.abc import Iterable

from chaingym.env.sandbox.aptos import BUILDER, HOME, SETTING, aptos
from chaingym.env.workspace import Layout
from chaingym.tasks.code.content import Content, Files
from chaingym.tasks.code.limited import run_limited
from chaingym.tasks.code.move.probes import APTOS_MEMBERS, probes
from chaingym.tasks.code.move.runner import WRONG_INTERFACE, MoveRunner, reported
from chaingym.tasks.code.move.writers import aptos_writers
from chaingym.tasks.code.runners import Licence, Probe, Run
from chaingym.tasks.code.spec import Budget

LICENCE = Licence(
    "initia",
    f"Its compiler and VM, {BUILDER.name}, are under the Business Source License 1.1, which allows only non-production "
    f"use. {SETTING} uses Aptos's own CLI in their place.",
)
_MANIFEST = f"""\
[package]
name = "{{package}}"
version = "1.0.0"

[dependencies]
AptosFramework = {{{{ local = "{HOME}/aptos-framework" }}}}

[addresses]
{{package}} = "0xcafe"
"""
_BUILT = "built"
# The tests' address, $0, is named only once the submission has been built without it.
_GRADE = f'aptos move compile >&2 && echo {_BUILT} && echo "hidden = \\"$0\\"" >>Move.toml && aptos move test 2>&1'
_CHECKOUT_SECONDS = 240  # of CPU time, since each of the two steps compiles the whole framework


class AptosMove(MoveRunner):
    """The runner for Aptos Move. Its default compiler needs the user to accept a licence."""

    harness = "aptos_harness.move"
    never = "#[verify_only]"
    interface_rules = (
        "Your work fails if it adds a `public` or `entry` function that can change state and that the specification "
        "does not have: one that, itself or through another, moves a resource, borrows one mutably or emits an event. "
        "You may add other views, and private or `public(friend)` functions."
    )

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        self._manifest = _MANIFEST.format(package=self._package)
        self._aptos = used = aptos()
        self.toolchain = used.name
        if used.is_subset:
            self.licence = LICENCE
            about = (
                f"That `aptos` takes no option but `--filter`, and its language is Move 2.1, which needs `acquires`. "
                f"The framework is a subset of Aptos's, with only these modules and not all their functions: "
                f"{', '.join(used.modules)}."
            )
        else:
            self.hint = f" The `aptos` on PATH must run in the sandbox, and {SETTING} must be of the same release."
            about = "The CLI and the framework are Aptos's own."
        self.rules = (
            f"`aptos move compile` and `aptos move test` work in the shell. {about} The framework's sources are under "
            f"{HOME}. Grading leaves out what you mark for tests, and the rest must pass `aptos move compile`, with "
            f"every module declared as `{self._package}::NAME`. It allows {self._seconds(content.spec.limits):g} s of "
            "CPU time."
        )

    def layout(self, files: Files) -> Layout:
        return Layout({"Move.toml": self._manifest.encode(), **files}, self._aptos.toolchain)

    def probes(self, right: Files, deliverables: Files, tests: int) -> Iterable[Probe]:
        return probes(deliverables, self._module, APTOS_MEMBERS, tests)

    def _writers(self, code: str) -> frozenset[str]:
        return aptos_writers(code, self.never)

    def _seconds(self, limits: Budget) -> float:
        return limits.compile_seconds + limits.test_seconds + (0 if self._aptos.is_subset else _CHECKOUT_SECONDS)

    def _grade(self, project: Files, limits: Budget) -> tuple[Run, str]:
        # Aptos's own framework can print. So the report is read by the tests' address, which a submission cannot guess.
        hidden = f"0xf{secrets.token_hex(16)}"
        project = project | {"Move.toml": self._manifest.encode()}
        result = run_limited(["bash", "-c", _GRADE, hidden], project, self._aptos.toolchain, self._seconds(limits))
        diagnostics, report = result.stderr.decode(errors="replace"), result.stdout.decode(errors="replace")
        said = diagnostics + report
        if not report.startswith(_BUILT):
            if result.limit:
                return Run(build_error=f"The compiler went over its limit on {result.limit}."), said
            error = re.search(r"^(?:error|bug|failure)\b.*", diagnostics, re.MULTILINE | re.DOTALL)
            return Run(build_error=error[0][:4000] if error else "The compiler crashed."), said
        if result.limit or f"\n[ TIMEOUT ] {hidden}::" in report:
            return Run(overrun=f"The tests went over their limit on {result.limit or 'gas'}."), said
        if "\nRunning Move unit tests" not in report:
            return WRONG_INTERFACE, said
        if "\nTest result: " not in report:
            return Run(violation="The submission crashed the test runner."), said
        return reported(frozenset(re.findall(rf"\[ PASS +\] {hidden}::\w+::(\w+)$", report, re.MULTILINE))), said


RUNNER = AptosMove
