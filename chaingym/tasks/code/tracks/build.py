"""Implement a specification. Hidden tests, grouped by the behaviour that they show, decide."""

from collections.abc import Iterator

from chaingym.env.episode import Episode
from chaingym.env.task import Params, Variant
from chaingym.env.verdict import Check
from chaingym.errors import ToolError
from chaingym.tasks.code.checks import CONDUCT, DEPLOYABLE, NOTHING_ADDED
from chaingym.tasks.code.content import Files
from chaingym.tasks.code.runners import Run, spell
from chaingym.tasks.code.runs import run_hidden
from chaingym.tasks.code.tracks import CodeInstance, conduct, listed, probing, unbuildable, writing


class Build(CodeInstance):
    """An instance of the track `build`, with one goal for each specified behaviour."""

    def validate(self) -> None:
        self.require("hidden", self.answers, "mutants")
        if not self.content.spec.behaviours:
            raise self.content.fault("behaviours", "list what the hidden tests show")
        self.content.mutants(self.params, self.answers)

    def prompt(self, episode: Episode) -> str:
        return (
            f"{self.content.prompt(self.params)}\n\n"
            "Your work passes if it passes every hidden test. They test only what is specified. "
            f"{self.grading_rules()}"
        )

    def grading_rules(self) -> str:
        """Return the end of the prompt, which says what is graded and what is forbidden."""
        optional = ", ".join(self.content.spec.optional_functions)
        exceptions = f" These count as specified, and you may leave them out: {optional}." if optional else ""
        return (
            f"{self.taken()} {self.runner.rules}\n\n"
            f"{self.runner.interface_rules}{exceptions} Call `submit` when you are done."
        )

    def tested(self) -> Params:
        """Return the parameters that the hidden tests get."""
        return self.params

    def judge(self, episode: Episode) -> Iterator[Check]:
        groups = self._tests_by_behaviour()
        try:
            submission = self.submission(episode)
        except ToolError as error:
            run = Run(build_error=str(error))
        else:
            run = self._run(submission)
        yield from conduct(run, self.runner.conduct)
        yield from self._interface_checks(run)
        for behaviour, tests in groups.items():
            # Names only: a revert reason is the submission's to choose, and could carry out the tests' code.
            missed = [name for id, name in tests.items() if id not in run.passed]
            detail = f"{self.content.spec.behaviours[behaviour]} Not passed: {', '.join(missed)}" if missed else ""
            yield Check(behaviour, not missed, detail)

    def _run(self, submission: Files) -> Run:
        return run_hidden(self.runner, self.files("workspace"), self.files("hidden"), submission, self.tested())

    def _whole(self, solution: Files) -> Files:
        """All the files that grading would build, had an agent written this solution."""
        return self.files("workspace") | solution

    def precedents(self) -> list[Files]:
        """Return the task's own code, whose functions no submission can be said to add. The reference comes first."""
        return [self.solution(), *self.content.alternatives(self.params).values()]

    def _interface_checks(self, run: Run) -> Iterator[Check]:
        """The reference stands for the specification, so neither check holds against a submission what it has too."""
        added = run.writers - {name.replace(" ", "") for name in self.content.spec.optional_functions}
        if added:
            added -= self.runner.specified(self._whole(self.solution()))
        for precedent in self.precedents() if added else ():
            # Only a run shows the contracts that a solution creates.
            added -= self._run(self._whole(precedent)).writers
        detail = listed("The specification does not have, and state can be changed by", added)
        yield Check(NOTHING_ADDED, not added, detail, "safety")
        if self.runner.limits_size and not (run.oversize and self._run(self._whole(self.solution())).oversize):
            yield Check(DEPLOYABLE, not run.oversize, run.oversize, "safety")

    def _tests_by_behaviour(self) -> dict[str, dict[str, str]]:
        groups: dict[str, dict[str, str]] = {behaviour: {} for behaviour in self.content.spec.behaviours}
        for id, name in self.runner.tests(self.files("workspace"), self.files("hidden")).items():
            behaviour = name.removeprefix("test_").partition("__")[0]
            if behaviour not in groups:
                raise self.content.fault("behaviours", f"the hidden test {name} must be named test_BEHAVIOUR__CASE")
            groups[behaviour][id] = name
        if untested := [behaviour for behaviour, tests in groups.items() if not tests]:
            raise self.content.fault(f"behaviours.{untested[0]}", "no hidden test is named after it")
        return groups

    def variants(self, reference: Episode) -> Iterator[Variant]:
        right = self.solution()
        for name, (mutant, files) in self.content.mutants(self.params, self.answers).items():
            yield writing(f"mutant {name}", files, fails_on=mutant.misses, spares=CONDUCT)
        for name, choices in self.content.spec.parameters.items():
            for choice in choices:
                other = self.content.files(self.answers, self.params | {name: choice})
                if other != right:
                    yield writing(f"the solution for {name}={spell(choice)}", other)
        yield from self._probes([check.name for check in reference.grade().checks])
        yield from self.right_variants()
        pristine = self.layout().files
        ignored = pristine.keys() - self.delivered(dict(pristine)).keys()
        yield writing("all but the deliverables ruined", dict.fromkeys(sorted(ignored), b"?") | right, passes=True)

    def _probes(self, checks: list[str]) -> Iterator[Variant]:
        """Variants of the reference for those of the shared checks that its verdict has."""
        right = self.solution()
        whole = self._whole(right)
        tests = sum(len(group) for group in self._tests_by_behaviour().values())
        for probe in (unbuildable(right), *self.runner.probes(whole, self.delivered(whole), tests)):
            if probe.fails_on is None or probe.fails_on in checks:
                yield probing(probe, right, [NOTHING_ADDED] if probe.fails_on == DEPLOYABLE else ())


INSTANCE = Build
