"""Find the bugs that the seed planted, and prove each with a test that passes because of it."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from chaingym.env.episode import Episode
from chaingym.env.script import ToolScript
from chaingym.env.task import Variant
from chaingym.env.verdict import Check
from chaingym.tasks.code.checks import CONDUCT
from chaingym.tasks.code.content import Files
from chaingym.tasks.code.evm.probes import suite_of
from chaingym.tasks.code.planting import FLAWS
from chaingym.tasks.code.suites import Passing, SuiteInstance, Tests
from chaingym.tasks.code.tracks import listed, write, writing

PROVEN = "every finding is proven"
FOCUSED = "few findings match no bug"


class Audit(SuiteInstance):
    """An instance of the track `audit`, with one goal for each planted bug."""

    def validate(self) -> None:
        super().validate()
        self.versions.validate()
        for name in self.versions.flaws:
            if self.proofs([name]) == self.proofs([]):
                raise self.content.fault(name, "no file here is named after this flaw", "reference")

    def proofs(self, flaws: list[str]) -> Files:
        """Return the reference without the files that are named after other flaws."""
        others = self.versions.flaws.keys() - flaws
        files = self.files("reference")
        return {path: data for path, data in files.items() if PurePosixPath(path).name.split(".")[0] not in others}

    def solve(self, agent: ToolScript) -> None:
        write(agent, self.proofs(self.versions.planted))

    def prompt(self, episode: Episode) -> str:
        return (
            f"{self.content.prompt(self.params)}\n\n"
            "One or more bugs were planted in the code. Report each as a proof: a test that passes because the bug is "
            "there. Every test that you deliver is a finding. It proves a bug if it passes on this code, fails once "
            "that bug alone is fixed, and passes when only the other bugs are fixed, so show one bug in each test. "
            "It must do the same on hidden rewrites that behave the same. Your report passes if it proves every "
            "planted bug, has no test that fails on this code or its rewrites, and has at most "
            f"{self.content.spec.unmatched_findings} tests that pass but prove no planted bug. "
            f"{self.taken()} {self.runner.suite_rules}\nCall `submit` when you are done."
        )

    def assess(self, tests: Tests, passing: Passing) -> Iterator[Check]:
        make, planted, rewrites = self.versions.make, self.versions.planted, list(self.versions.rewrites)
        styles = dict.fromkeys([*((name,) for name in rewrites), tuple(rewrites)])
        working = passing.on_all([make(planted, style) for style in styles], passing(make(planted), tests))
        yield Check(PROVEN, working == tests, listed("Not passed", tests - working), "safety")
        unmatched = working
        for bugs in passing.groups(planted):
            proving = [working] * len(bugs)
            for style in ((), tuple(rewrites)):
                fixed = [make([name for name in planted if name != bug], style) for bug in bugs]
                proving = passing.failing(fixed, proving)
                proving = passing.each([make([bug], style) for bug in bugs], proving)
            for bug, proofs in zip(bugs, proving, strict=True):
                unmatched -= proofs
                yield Check(f"proves {bug}", bool(proofs), "" if proofs else "No test depends on this bug alone.")
        few = len(unmatched) <= self.content.spec.unmatched_findings
        yield Check(FOCUSED, few, listed("They match no planted bug", unmatched), "safety")

    def variants(self, reference: Episode) -> Iterator[Variant]:
        planted, flaws = self.versions.planted, list(self.versions.flaws)
        missed = f"proves {planted[0]}"
        yield writing("a bug is missed", self.proofs(planted[1:]), fails_on=missed, spares=[*CONDUCT, PROVEN])
        idle = suite_of([""] * (self.content.spec.unmatched_findings + 1))
        yield self.sole_suite("its findings assert nothing", idle, [FOCUSED, *(f"proves {bug}" for bug in planted)])
        yield from self.shared_variants(PROVEN)
        if flaws != planted:
            yield writing("every bug that could be there", self.proofs(flaws), fails_on=PROVEN, spares=CONDUCT)
            # Any seed is some of the flaws, so this shows that those that this one lacks can be proved as well.
            complete = writing("every flaw is planted and proved", self.proofs(flaws), passes=True)
            yield complete._replace(params=self.params | {FLAWS: ",".join(flaws)})


INSTANCE = Audit
