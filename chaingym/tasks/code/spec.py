"""The YAML files of a task folder."""

from pathlib import PureWindowsPath
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, model_validator

from chaingym.env.task import Difficulty, Language, Track


def _relative(given: str) -> str:
    path = PureWindowsPath(given.strip())  # which takes either slash
    if path.anchor or not path.parts or ".." in path.parts:
        raise ValueError("a path must be relative to the workspace, not empty, and without `..`")
    return path.as_posix()


Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9]*(_[a-z0-9]+)*$")]
RelativePath = Annotated[str, AfterValidator(_relative)]
Value = bool | int | str
Kind = Literal["initialization", "error", "blocklist", "pause", "logic"]  # what a mutant gets wrong


class Strict(BaseModel):
    """A part of a YAML file. An unknown field is an error, and an optional field that is left empty is absent."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _empty_is_absent(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()}
        return {name: value for name, value in given.items() if name not in optional or value not in (None, "")}


class Budget(Strict):
    """What grading may cost. No limit is in wall time, so a busy machine changes no reward."""

    compile_seconds: float = Field(default=30, gt=0)
    test_seconds: float = Field(default=30, gt=0)
    gas: int = Field(default=300_000_000, gt=0, lt=2**63)  # for each test


class Spec(Strict):
    """The fields of task.yaml."""

    format: Literal[1]
    track: Track
    language: Language
    difficulty: Difficulty
    system: str | None = None  # shared by tasks about the same kind of contract. Default: the task's id
    prompt: str = Field(min_length=1)
    deliverables: list[RelativePath] = Field(min_length=1)
    entry_points: list[str] = []
    optional_functions: list[str] = []  # state-changing ones that a solution may have, though the reference does not
    parameters: dict[Name, Annotated[list[Value], Field(min_length=1)]] = {}
    behaviours: dict[Name, str] = {}
    planted: list[Annotated[int, Field(ge=1)]] = []  # how many flaws a seed may plant
    unmatched_findings: int = Field(default=2, ge=0)
    limits: Budget = Budget()
    image: Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^\w[\w./:@-]*$")] | None = None
    max_steps: int = Field(default=60, ge=1)
    check_seeds: int = Field(default=2, ge=1)


class Edit(Strict):
    """A replacement of text that occurs exactly once."""

    find: str = Field(min_length=1)
    replace: str
    file: RelativePath | None = None  # without it, all the files are searched


class Change(Strict):
    """One entry of a file in mutants/, flaws/ or rewrites/."""

    misses: Name | None = None  # the behaviour that catches it, on a track with hidden tests
    kind: Kind = "logic"
    edits: list[Edit] = Field(min_length=1)
