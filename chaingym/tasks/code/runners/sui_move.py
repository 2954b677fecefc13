"""Sui Move: built and verified as for publishing, then tested by Sui's unit test runner."""

import re
from collections.abc import Iterable

import orjson

from chaingym.env.sandbox.sui import BUILDER, HOME, SETTING, SUI_VERSION, framework
from chaingym.env.workspace import Layout
from chaingym.tasks.code.content import Content, Files
from chaingym.tasks.code.limited import run_limited
from chaingym.tasks.code.move.probes import SUI_MEMBERS, probes
from chaingym.tasks.code.move.runner import WRONG_INTERFACE, MoveRunner, reported
from chaingym.tasks.code.move.writers import sui_writers
from chaingym.tasks.code.runners import Probe, Run
from chaingym.tasks.code.spec import Budget

_MANIFEST = '[package]\nname = "{0}"\nedition = "2024"\n\n[addresses]\nstd = "0x1"\nsui = "0x2"\n{0} = "0x0"\n'
_HIDDEN = 'hidden = "0xc0de"\n'  # an address of their own, so that the tests reach only what is `public`
_PASSED = re.compile(r"^\[ PASS +\] (?:hidden|0x0*c0de)::\w+::(\w+)$", re.MULTILINE)


class SuiMove(MoveRunner):
    """The runner for Sui Move."""

    harness = "sui_harness.move"
    never = "#[mode(never)]"
    interface_rules = (
        "Your work fails if it adds a `public` or `entry` function that can change state and that the specification "
        "does not have: one that takes or returns an object other than by `&`, or that can emit an event or transfer "
        "an object. You may add views, and private or `public(package)` functions."
    )

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        self._manifest = _MANIFEST.format(self._package)
        self._framework = used = framework()
        self.toolchain = f"Sui {SUI_VERSION} ({BUILDER.name} {BUILDER.version}), framework: {used.name}"
        self.hint = "" if used.is_subset else f" {SETTING} should name a checkout of Sui {SUI_VERSION}."
        limits = content.spec.limits
        modules = (
            f"The framework is a subset of Sui's, with only these modules and not all their functions: "
            f"{', '.join(used.modules)}."
            if used.is_subset
            else "The framework is Sui's own."
        )
        self.rules = (
            f"`sui move build` and `sui move test` work in the shell, without options, with Sui {SUI_VERSION}'s "
            f"compiler and edition 2024. {modules} Its sources are under {HOME}. Grading leaves out what you mark for "
            f"tests, and the rest must pass `sui move build`, with every module declared as `{self._package}::NAME`. "
            f"It allows {limits.compile_seconds + limits.test_seconds:g} s of CPU time."
        )

    def layout(self, files: Files) -> Layout:
        return Layout({"Move.toml": self._manifest.encode(), **files}, self._framework.toolchain)

    def probes(self, right: Files, deliverables: Files, tests: int) -> Iterable[Probe]:
        return probes(deliverables, self._module, SUI_MEMBERS, tests)

    def _writers(self, code: str) -> frozenset[str]:
        return sui_writers(code, self.never)

    def _grade(self, project: Files, limits: Budget) -> tuple[Run, str]:
        project = project | {"Move.toml": (self._manifest + _HIDDEN).encode()}
        seconds = limits.compile_seconds + limits.test_seconds
        result = run_limited(["sui", "move", "grade"], project, self._framework.toolchain, seconds)
        steps = [orjson.loads(line) for line in result.stdout.split(b"\n")[:-1]]
        said = "\n".join([*(step["output"] for step in steps), result.stderr.decode(errors="replace")])
        if not steps:
            how = f"went over its limit on {result.limit}" if result.limit else "crashed"
            return Run(build_error=f"The compiler {how}."), said
        if not steps[0]["ok"]:
            return Run(build_error=steps[0]["output"][:4000] or "It does not build."), said
        if result.limit:
            return Run(overrun=f"The tests went over their limit on {result.limit}."), said
        if len(steps) < 2:
            return Run(violation="The submission crashed the test runner."), said
        if not (report := steps[1]["output"]).startswith("Running Move unit tests"):
            return WRONG_INTERFACE, said
        # What follows the list quotes the submission's source.
        return reported(frozenset(_PASSED.findall(report.partition("\nTest failures:")[0]))), said


RUNNER = SuiMove
