"""How a part of a system is judged, on `build` and `translate` alike."""

from collections.abc import Iterator
from pathlib import Path

from chaingym.env.episode import Episode
from chaingym.env.task import Params, Task, Track, Variant
from chaingym.env.verdict import Check
from chaingym.tasks.code.checks import CONDUCT
from chaingym.tasks.code.content import Files
from chaingym.tasks.code.folder import FolderTask
from chaingym.tasks.code.multichain.content import ORIGINAL, WHOLE, PartContent
from chaingym.tasks.code.tracks import writing
from chaingym.tasks.code.tracks.build import Build


def load_part(path: Path, track: Track, part: str) -> Task:
    """Return the task for one part of the system whose port to a language is in `path`."""
    return FolderTask(PartContent(path, track, part), Completion)


class Completion(Build):
    """An instance that starts with a part cut out. Only the behaviours that the cut breaks are goals."""

    content: PartContent

    def validate(self) -> None:
        super().validate()
        content, workspace = self.content, self.files("workspace")
        if "NOTES.md" not in workspace or self.solution().keys() - workspace.keys():
            raise content.fault("files", "it needs NOTES.md, and a skeleton of each file of the reference", "workspace")
        if content.start() == self.solution():
            raise content.fault("markers", f"none cuts the part {content.name}", "reference")
        if self.delivered(content.original(self.params)):
            raise content.fault("deliverables", f"none may match a file in {ORIGINAL}/")
        kinds = {mutant.kind for mutant, _ in content.mutants(self.params).values()}
        if lacking := [kind for kind in content.part.kinds if kind not in kinds]:
            raise content.fault("kind", f"no {lacking[0]} mutant misses a goal of the part {content.name}", "mutants")

    def workspace(self) -> Files:
        return self.files("workspace") | self.content.start() | self.content.original(self.params)

    def submission(self, episode: Episode) -> Files:
        original = self.content.original(self.params)
        return {path: data for path, data in super().submission(episode).items() if path not in original}

    def tested(self) -> Params:
        return {}

    def judge(self, episode: Episode) -> Iterator[Check]:
        for check in super().judge(episode):
            yield check if check.name in self.content.goals else check._replace(kind="safety")

    def variants(self, reference: Episode) -> Iterator[Variant]:
        goals = self.content.goals
        intact = [*CONDUCT, *(name for name in self.content.spec.behaviours if name not in goals)]
        yield writing("the part left out", {}, fails_on=goals, spares=intact)
        if self.content.name != WHOLE:
            skeleton = self.delivered(self.files("workspace"))
            yield writing("every part left out", skeleton, fails_on=list(self.content.spec.behaviours), spares=CONDUCT)
        yield from super().variants(reference)
