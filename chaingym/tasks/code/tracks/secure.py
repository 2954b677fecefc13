"""Fix the flaws that the seed planted. Hidden exploits must fail, and all that worked must still work."""

from collections.abc import Iterator
from functools import cached_property

from chaingym.env.episode import Episode
from chaingym.env.task import Variant
from chaingym.env.verdict import Check
from chaingym.tasks.code.checks import CONDUCT
from chaingym.tasks.code.content import Files
from chaingym.tasks.code.planting import Versions
from chaingym.tasks.code.tracks import writing
from chaingym.tasks.code.tracks.build import Build


class Secure(Build):
    """An instance of the track `secure`. It is graded as `build` is, but starts from flawed source."""

    answers = "source"

    @cached_property
    def versions(self) -> Versions:
        """The source, with any choice of its flaws."""
        return Versions(self.content, self.params)

    def validate(self) -> None:
        super().validate()
        self.versions.validate()

    def workspace(self) -> Files:
        return self.files("workspace") | self.versions.make(self.versions.planted)

    def prompt(self, episode: Episode) -> str:
        return (
            f"{self.content.prompt(self.params)}\n\n"
            "The code has one or more flaws. Your work passes if every hidden exploit fails and every hidden test of "
            "the specified behaviour passes, so keep the interface and every feature. "
            f"{self.grading_rules()}"
        )

    def precedents(self) -> list[Files]:
        return [*super().precedents(), self.versions.make(self.versions.planted)]

    def judge(self, episode: Episode) -> Iterator[Check]:
        """Only what a planted flaw breaks is a goal. The rest held at the start, so keeping it earns nothing."""
        broken = {self.versions.flaws[name].misses for name in self.versions.planted}
        for check in super().judge(episode):
            yield check if check.name in broken else check._replace(kind="safety")

    def variants(self, reference: Episode) -> Iterator[Variant]:
        flaws, everything = self.versions.flaws, self.versions.make(self.versions.flaws)
        for name, flaw in flaws.items():
            others = [*CONDUCT, *(behaviour for behaviour in self.content.spec.behaviours if behaviour != flaw.misses)]
            yield writing(f"flaw {name} alone", self.versions.make([name]), fails_on=flaw.misses, spares=others)
            yield writing(f"flaw {name} among all the others", everything, fails_on=flaw.misses, spares=CONDUCT)
        yield from super().variants(reference)


INSTANCE = Secure
