"""One part of one system in one language, as the content of a task."""

from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import Field

from chaingym.env.task import Difficulty, Language, Params, Track
from chaingym.errors import UsageError
from chaingym.tasks.code.content import Content, Files, read_texts
from chaingym.tasks.code.multichain.cuts import cut
from chaingym.tasks.code.spec import Budget, Change, Kind, Name, RelativePath, Spec, Strict
from chaingym.tasks.saved import parse, read_text

WHOLE = "whole"  # the part that starts from the skeleton in workspace/
SOURCE = "source"  # the parameter that names the language to translate from
ORIGINAL = "original"  # where the workspace has it
TITLES: dict[Language, str] = {
    "solidity": "Solidity",
    "vyper": "Vyper",
    "near-rust": "NEAR Rust",
    "cairo": "Cairo",
    "sui-move": "Sui Move",
    "aptos-move": "Aptos Move",
}


class SystemSpec(Strict):
    """The fields of system.yaml."""

    format: Literal[1]
    behaviours: dict[Name, str] = Field(min_length=1)


class Part(Strict):
    """The fields of a file in parts/."""

    difficulty: Difficulty
    missing: str  # for the prompt
    goals: tuple[Name, ...] = ()  # the behaviours that the cut breaks. The whole breaks them all
    kinds: list[Kind]  # of mutants that it must have


class PortSpec(Strict):
    """The fields of language.yaml."""

    format: Literal[1]
    deliverables: list[RelativePath] = Field(min_length=1)
    entry_points: tuple[str, ...] = ()
    limits: Budget = Budget()
    borrows: tuple[RelativePath, ...] = ()  # files or folders of another language, as LANGUAGE/PATH
    also_breaks: dict[str, list[Name]] = Field(default_factory=dict)  # by part: what the cut breaks beyond its goals


class Port:
    """A system in one language. All of its tasks share what is read here."""

    def __init__(self, root: Path) -> None:
        system = root.parent
        self.spec = parse(read_text(root / "language.yaml"), PortSpec, root / "language.yaml")
        self.system = parse(read_text(system / "system.yaml"), SystemSpec, system / "system.yaml")
        self.parts = {path.stem: parse(read_text(path), Part, path) for path in sorted(system.glob("parts/*.yaml"))}
        self.texts = read_texts(root) | {"workspace/SPEC.md": read_text(system / "SPEC.md")}
        for borrowed in self.spec.borrows:
            language, _, path = borrowed.partition("/")
            texts = read_texts(system / language)
            if not (found := {name: text for name, text in texts.items() if f"{name}/".startswith(f"{path}/")}):
                raise UsageError(f"{root / 'language.yaml'}: borrows: there is no file at {borrowed}")
            self.texts |= found
        self.cuts: dict[str | None, dict[str, str]] = {}
        marked = {name: text for name, text in self.texts.items() if name.startswith("reference/")}
        parts = [part for part in self.parts if part != WHOLE]
        for part in (None, *parts):
            self.cuts[part] = {}
            for name, text in marked.items():
                try:
                    self.cuts[part][name.removeprefix("reference/")] = cut(text, part, parts)
                except ValueError as error:
                    raise UsageError(f"{root / name}: {error}") from error
        self.texts |= {f"reference/{name}": text for name, text in self.cuts[None].items()}
        self.cuts[WHOLE] = {}


port = cache(Port)


class PartContent(Content):
    """One part's task. Its `workspace` is that of the whole system, so that all of a port's tasks share a grader."""

    needs_factories = False

    def __init__(self, root: Path, track: Track, part: str) -> None:
        self.root, self.port, self.name = root, port(root), part
        self.part, self._texts = self.port.parts[part], self.port.texts
        self.id = f"{track}-{root.parent.name}-{part}-{root.name}"
        behaviours = self.port.system.behaviours
        self.goals = [*(self.part.goals or behaviours), *self.port.spec.also_breaks.get(part, ())]
        if unknown := [goal for goal in self.goals if goal not in behaviours]:
            raise self.fault("goals", f"system.yaml has no behaviour {unknown[0]!r}", f"../parts/{part}.yaml")
        others = [name for name in TITLES if name != root.name and (root.parent / name / "language.yaml").exists()]
        self.spec = Spec.model_validate(
            self.port.spec.model_dump(exclude={"also_breaks", "borrows"})
            | {"track": track, "language": root.name, "difficulty": self.part.difficulty, "system": root.parent.name}
            | {"prompt": self.part.missing, "behaviours": behaviours, "check_seeds": 1}
            | {"parameters": {SOURCE: others} if track == "translate" else {}}
        )

    def fault(self, field: str, cause: str, file: str = "language.yaml") -> UsageError:
        return super().fault(field, cause, file)

    def start(self) -> Files:
        """Return the reference with this part cut out, which the agent gets in place of the skeleton."""
        return {name: text.encode() for name, text in self.port.cuts[self.name].items()}

    def original(self, params: Params) -> Files:
        """Return the reference in the language to translate from, if there is one."""
        texts = port(self.root.parent / params[SOURCE]).cuts[None] if SOURCE in params else {}
        return {f"{ORIGINAL}/{name}": text.encode() for name, text in texts.items()}

    def changes(self, part: str, params: Params, base: Files) -> dict[str, Change]:
        return {name: it for name, it in super().changes(part, params, base).items() if it.misses in self.goals}

    def prompt(self, params: Params) -> str:
        files = " and ".join(self.files("reference", params))
        lines = [
            f"SPEC.md specifies a {self.spec.system}, and NOTES.md its interface in {TITLES[self.spec.language]}.",
            f"Write all of it, starting from the skeleton in {files}."
            if self.name == WHOLE
            else f"Complete {files}, which lacks {self.part.missing.strip()}. What is there must go on working.",
        ]
        if SOURCE in params:
            lines.append(
                f"{ORIGINAL}/ has a correct implementation in {TITLES[params[SOURCE]]} to translate from. Where the "
                "languages differ, NOTES.md decides."
            )
        return " ".join([*lines, "The project has a few tests to start from."])
