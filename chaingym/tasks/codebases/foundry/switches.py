"""Many changes in one build. Each function gets a copy of its body for each change, behind a constant.

With no optimizer, that constant stands in the bytecode as it is. So a change is switched on by overwriting it there.
"""

from collections.abc import Callable, Iterable, Sequence

from chaingym.tasks.codebases.foundry import mistakes
from chaingym.tasks.codebases.foundry.building import Json, SourceErrors
from chaingym.tasks.codebases.foundry.syntax import Definition, span
from chaingym.tasks.codebases.interface import Change, Edit, Files, Function, Subject, edited

MAX_COPIED_BYTES = 100  # A longer body that the codebase also has elsewhere could be copied, and so is not removed.
_MARK = "5a17c4" * 9  # the start of each function's constant

Copies = dict[Edit, tuple[Definition, Change | None]]  # by its span, the copy for a change, or else a whole function


class Switchboard:
    """A build of these functions with all of their changes that compile. Raises `BuildError` if the rest does not."""

    def __init__(self, files: Files, functions: Sequence[Definition], build: Callable[[Files], Json]) -> None:
        self.functions = functions
        self._everything = b"".join(b"".join(files.values()).split())
        self._changes = {it: _changes_to(it) for it in functions}
        while True:
            switched, copies = self._sources(files)
            try:
                self.output = build(switched)
                break
            except SourceErrors as errors:
                if not self._drop(errors.places, copies):
                    raise
        self.switches = {
            change: (_constant(number), position)
            for number, changes in enumerate(self._changes.values())
            for position, change in enumerate(changes)
        }

    def switched(self, code: str, changes: Iterable[Change]) -> str:
        """Return bytecode from this build, in hex, with those of the changes switched on that the build has."""
        for change in changes:
            if change in self.switches:
                constant, position = self.switches[change]
                code = code.replace(constant, f"{position:064x}")
        return code

    def subject(self, function: Definition, reach: frozenset[str], is_settled: bool = True) -> Subject | None:
        """Return a function with its changes, or None if not even its removal compiles."""
        removal, hollows = mistakes.removal(function), mistakes.hollows(function)
        built = self._changes[function]
        if removal not in built:
            return None
        bugs = [change for change in mistakes.bugs(function) if change in built and change not in hollows]
        lapses = [change for change in mistakes.lapses(function) if change in built]
        hollows = [change for change in hollows if change in built]
        body = b"".join(function.source[slice(*function.body)].split())
        is_copied = len(body) > MAX_COPIED_BYTES and self._everything.count(body) > 1
        is_fair = is_settled and "documentation" in function.node and bool(hollows) and not is_copied
        named = Function(function.path, *function.body, function.full_name, is_fair)
        return Subject(named, reach, removal, hollows, bugs, lapses)

    def _sources(self, files: Files) -> tuple[Files, Copies]:
        """Return the files with the switches, and where each copy and each whole function lies in them."""
        edits = []
        copies: Copies = {}
        growth: dict[str, int] = {}
        for number, (function, changes) in enumerate(self._changes.items()):
            path, (start, end) = function.path, function.body
            shift = growth.get(path, 0)
            text = b"{"
            for position, change in enumerate(changes):
                text += f"if (uint256(0x{_constant(number)}) == {position}) ".encode()
                changed = edited({path: files[path]}, change)[path]
                body = changed[start : end + len(changed) - len(files[path])]
                at = start + shift + len(text)
                copies[Edit(path, at, at + len(body), "")] = function, change
                text += body + b" else "
            text += files[path][start:end] + b"}"
            edits.append(Edit(path, start, end, text.decode()))
            copies[Edit(path, span(function.node)[0] + shift, start + shift + len(text), "")] = function, None
            growth[path] = shift + len(text) - (end - start)
        return edited(files, edits), copies

    def _drop(self, places: Iterable[tuple[str, int]], copies: Copies) -> bool:
        """Forget each change that has an error, or all of a function's if the error is in none. Return if any was."""
        dropped = False
        for path, offset in places:
            holders = (it for where, it in copies.items() if where.path == path and where.start <= offset < where.end)
            function, faulty = next(holders, (None, None))
            if function:
                kept = [change for change in self._changes[function] if faulty and change != faulty]
                dropped |= kept != self._changes[function]
                self._changes[function] = kept
        return dropped


def _changes_to(function: Definition) -> list[Change]:
    others = (*mistakes.hollows(function), *mistakes.bugs(function), *mistakes.lapses(function))
    return list(dict.fromkeys((mistakes.removal(function), *others)))


def _constant(number: int) -> str:
    return f"{_MARK}{number:010x}"
