"""The tasks restore-CODEBASE and repair-CODEBASE. The seed picks an instance from the codebase's index."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

from chaingym.env.options import Options
from chaingym.env.sandbox.supervised import host_files
from chaingym.env.task import Difficulty, Instance, Task
from chaingym.errors import UsageError
from chaingym.tasks.codebases.ecosystems import published
from chaingym.tasks.codebases.index import Case, CodebaseTrack, Header, Index
from chaingym.tasks.codebases.instance import Cut
from chaingym.tasks.codebases.interface import Codebase, Files
from chaingym.toolchain.cache import fingerprint

CHECKED = 20  # how many of a codebase's instances `chaingym check` grades, over both tracks


def load_published(track: CodebaseTrack, index: Path) -> Task:
    """Return a task of a built-in codebase."""
    return CodebaseTask(track, published(index.parent.name)[index.stem], index)


class CodebaseTask(Task):
    """One track of one codebase. Its prompts need only the index, so drawing an instance installs nothing."""

    max_steps = 60
    parameters = ("instance", "difficulty")

    def __init__(self, track: CodebaseTrack, codebase: Codebase, index: Path) -> None:
        self.codebase, self._path, self._header = codebase, index, Header.read(index)
        self.id, self.track = f"{track}-{codebase.name}", track
        self.language, self.system = codebase.language, codebase.family
        self.shell_programs = codebase.shell_programs
        counts = self._header.counts[track]
        levels = [level for level in get_args(Difficulty) for _ in range(counts.get(level, 0))]
        self.instances, self.difficulty = len(levels), levels[len(levels) // 2]
        self.check_seeds = min(CHECKED // len(self._header.counts), len(levels))

    @cached_property
    def index(self) -> Index:
        """The instances of both tracks."""
        return Index.read(self._path)

    @cached_property
    def cases(self) -> list[Case]:
        """This track's instances, in a random order."""
        return [case for case in self.index.cases if case.track == self.track]

    @cached_property
    def pristine(self) -> Files:
        """The codebase's files, which are installed when this is first read."""
        files = self.codebase.files()
        if fingerprint(files) != self._header.pristine:
            raise UsageError(f"The code of {self.codebase.name} has changed since {self._path} was made from it.")
        return files

    def toolchain(self) -> str:
        return self.codebase.toolchain

    def install(self, options: Options) -> None:
        host_files(Cut(self, 0).layout().toolchain)

    def sources(self) -> Iterator[Path]:
        yield from super().sources()
        yield self._path
        yield from self.codebase.locks
        yield from Path(__file__).with_name(self._header.ecosystem).glob("*.py")

    def instance(self, seed: int, pinned: Mapping[str, Any]) -> Instance:
        if unknown := [name for name in pinned if name not in self.parameters]:
            raise UsageError(f"{self.id} has no parameter {unknown[0]!r}. It has: {', '.join(self.parameters)}.")
        numbers = list(range(len(self.cases)))
        if "instance" in pinned:
            numbers = [number for number in numbers if str(number) == str(pinned["instance"]).strip()]
            if not numbers:
                raise UsageError(f"{self.id}: instance must be a whole number from 0 to {len(self.cases) - 1}.")
        if "difficulty" in pinned:
            present = sorted({self.cases[number].difficulty for number in numbers})
            wanted = str(pinned["difficulty"]).strip().lower()
            if wanted not in present:
                raise UsageError(f"{self.id}: difficulty cannot be {wanted!r:.50}. It is one of: {', '.join(present)}.")
            numbers = [number for number in numbers if self.cases[number].difficulty == wanted]
        return Cut(self, numbers[seed % len(numbers)])
