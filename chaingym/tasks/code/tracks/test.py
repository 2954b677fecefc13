"""Write a suite that passes on the code and its rewrites, and fails on every regression."""

from collections.abc import Iterator

from chaingym.env.episode import Episode
from chaingym.env.task import Variant
from chaingym.env.verdict import Check
from chaingym.tasks.code.evm.probes import suite_of
from chaingym.tasks.code.suites import Passing, SuiteInstance, Tests
from chaingym.tasks.code.tracks import listed

ON_THE_CODE = "passes on the code"
ON_REWRITES = "passes on rewrites"
NOT_CAUGHT = "No test fails on it that passes on right code."


class Regressions(SuiteInstance):
    """An instance of the track `test`, with one goal for each regression."""

    def validate(self) -> None:
        super().validate()
        self.require("mutants")
        self.content.mutants(self.params, "source")

    def prompt(self, episode: Episode) -> str:
        return (
            f"{self.content.prompt(self.params)}\n\n"
            "Your suite passes if all its tests pass on this code and on hidden rewrites of it that behave the same, "
            "and if at least one test fails on each of a number of hidden regressions. Each regression is a small "
            f"change that breaks specified behaviour. {self.taken()} {self.runner.suite_rules}\n"
            "Call `submit` when you are done."
        )

    def assess(self, tests: Tests, passing: Passing) -> Iterator[Check]:
        sound = passing(self.versions.make(), tests)
        fault = listed("Not passed", tests - sound) if tests else "There is no test to run."
        yield Check(ON_THE_CODE, not fault, fault, "safety")
        robust = passing.on_all([self.versions.make(rewrites=[name]) for name in self.versions.rewrites], sound)
        yield Check(ON_REWRITES, robust == sound, listed("Not passed", sound - robust), "safety")
        mutants = {name: files for name, (_, files) in self.content.mutants(self.params, "source").items()}
        for names in passing.groups(list(mutants)):
            versions, failing = [mutants[name] for name in names], [robust] * len(names)
            for _ in range(2):  # Twice, or a test that fails at random would earn kills.
                failing = passing.failing(versions, failing)
            for name, kills in zip(names, failing, strict=True):
                yield Check(f"catches {name}", bool(kills), "" if kills else NOT_CAUGHT)

    def variants(self, reference: Episode) -> Iterator[Variant]:
        """The reference's pass has shown that each regression builds and can be caught."""
        catches = [f"catches {name}" for name in self.content.mutants(self.params, "source")]
        yield self.sole_suite("its test asserts nothing", suite_of([""]), catches)
        yield self.sole_suite("its test always fails", suite_of(["revert();"]), [ON_THE_CODE, *catches])
        yield from self.shared_variants(ON_REWRITES)
        yield from self.right_variants()


INSTANCE = Regressions
