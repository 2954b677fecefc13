"""Which of a folder's flaws a seed plants in its correct source."""

import random
from collections.abc import Iterable

from chaingym.env.task import Params
from chaingym.errors import UsageError
from chaingym.tasks.code.content import Content, Files, edited

FLAWS = "flaws"  # the parameter that names them


def draw_flaws(content: Content, params: Params, seed: int, pinned: object) -> str:
    """Return the names of the flaws to plant, joined by commas: those that are `pinned`, or else the seed's."""
    known = list(content.changes("flaws", params, content.files("source", params)))
    counts, id = content.spec.planted, content.root.name
    if max(counts) > len(known) or FLAWS in params:
        raise content.fault("planted", f"flaws/ has {len(known)} to pick from, and no parameter may be named {FLAWS}")
    if pinned is None:
        rng = random.Random(f"{id} {seed} {FLAWS}")
        chosen = sorted(known, key=lambda _: rng.random())[: counts[int(rng.random() * len(counts))]]
    else:
        chosen = [str(name).strip() for name in (pinned if isinstance(pinned, list) else str(pinned).split(","))]
        if not chosen or set(chosen) - set(known):
            raise UsageError(f"{id}: {FLAWS} cannot be {pinned!r}. Name some of these: {', '.join(known)}.")
    return ",".join(name for name in known if name in chosen)


class Versions:
    """The correct source, with any of its flaws and rewrites."""

    def __init__(self, content: Content, params: Params) -> None:
        self._content, self._params, self._source = content, params, content.files("source", params)
        self.flaws = content.changes("flaws", params, self._source)
        self.rewrites = content.changes("rewrites", params, self._source)
        self.planted: list[str] = params[FLAWS].split(",") if FLAWS in params else []

    def make(self, flaws: Iterable[str] = (), rewrites: Iterable[str] = ()) -> Files:
        """Return the correct source with these flaws and rewrites applied."""
        files = self._source
        for part, changes, names in (("flaws", self.flaws, flaws), ("rewrites", self.rewrites, rewrites)):
            for name in names:
                try:
                    files = edited(files, changes[name].edits)
                except ValueError as error:
                    raise self._content.fault(name, f"it overlaps another entry: {error}", part) from error
        return files

    def validate(self) -> None:
        """Raise `UsageError` if flaws and rewrites overlap, or if a flaw's layout would give it away."""
        if not self.planted:
            raise self._content.fault("planted", "list how many flaws a seed may plant")
        for flaws in (list(self.flaws), [], *([name] for name in self.flaws)):
            self.make(flaws, self.rewrites)
        for name, flaw in self.flaws.items():
            for edit in flaw.edits:
                if any(mark in edit.replace and mark not in edit.find for mark in ("//", "/*")):
                    raise self._content.fault(name, "a comment of its own would give it away", "flaws")
        correct = self._source
        for name in self.flaws:
            if any(_blanks(data) > _blanks(correct[path]) for path, data in self.make([name]).items()):
                raise self._content.fault(name, "the blank line or space that it leaves would give it away", "flaws")
        if twice := sorted(correct.keys() & self._content.files("workspace", self._params).keys()):
            raise self._content.fault("files", f"{twice[0]} is in source/ too", "workspace")


def _blanks(text: bytes) -> int:
    """Count the signs of a removed statement: trailing or doubled spaces, and needless empty lines."""
    untidy = sum(line != line.rstrip() or b"  " in line.strip() for line in text.splitlines())
    return untidy + text.count(b"\n\n\n") + text.count(b"{\n\n")
