"""Other benchmarks' cards, in cenobench's and ETHEVALS's forms, found through `sources/ID.yaml`."""

import json
import os
from datetime import UTC, datetime
from glob import glob
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, NamedTuple, Self

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from chaingym.env.options import explain
from chaingym.errors import UsageError
from chaingym.results.rows import BENCHMARK
from chaingym.results.values import Text
from chaingym.tasks.saved import YAML, parse, read_text

_Place = Annotated[str, AfterValidator(lambda path: PureWindowsPath(path).as_posix())]  # with either slash


class _Theirs(BaseModel):
    """Fields that we have no use for are passed over."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        return {name: it for name, it in given.items() if it not in (None, "")} if isinstance(given, dict) else given


class Source(_Theirs):
    """Says where another benchmark keeps its cards."""

    id: Text = Field(min_length=1)
    name: Text | None = None
    dir: _Place = "."
    results_glob: _Place
    current_manifest: _Place | None = None  # FILE, or FILE#ID in a list of benchmarks


class Count(_Theirs):
    """How many of another benchmark's evals passed."""

    passed: int = Field(alias="pass", ge=0)
    total: int = Field(ge=0)
    score: float | None = Field(default=None, ge=0, le=100)

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.passed > self.total:
            raise ValueError("`pass` is more than `total`")
        return self

    def percent(self, asked: int = 0) -> float:
        """Return the card's own score, or else the share of `asked` that passed. ETHEVALS gives no score."""
        return round(100 * self.passed / max(self.total, asked, 1), 2) if self.score is None else self.score


class _Row(_Theirs):
    dead: Any = None
    ungraded: Any = None


class _Benchmark(_Theirs):
    manifest: Text | None = None


class ForeignCard(_Theirs):
    """The fields that we read from another benchmark's card."""

    name: Text | None = None
    model: Text | None = None
    harness: Text | None = None
    variant: Text | None = None
    skill: Text | None = None
    started: datetime = datetime.min.replace(tzinfo=UTC)
    manifest: Text | None = None
    benchmarks: dict[str, _Benchmark] = {}
    tracks: dict[Text, Count] = Field(default={}, validation_alias=AliasChoices("tracks", "pillars"))
    total: Count
    cost_usd: float | None = Field(default=None, ge=0)
    rows: list[_Row] = []

    @field_validator("started")
    @classmethod
    def _aware(cls, started: datetime) -> datetime:
        return started if started.tzinfo else started.replace(tzinfo=UTC)


class Found(NamedTuple):
    """Another benchmark's card, and where it came from."""

    source: Source
    path: Path
    card: ForeignCard
    asked: int  # how many evals the fullest card with its manifest has
    stale: bool


def find_sources(given: Path) -> list[Path]:
    """Return the source's file that was given, or those in the folder that was."""
    if not (given := given.expanduser()).is_dir():
        return [given]
    if found := sorted(path for path in given.glob("[!.]*") if path.suffix.lower() in YAML):
        return found
    raise UsageError(f"There is no .yaml file in {given}.")


def read_source(path: Path) -> list[Found]:
    """Read every card that a source's file points to."""
    source = parse(read_text(path), Source, path)
    given, source.id = source.id, source.id.lower()
    if source.id.partition(":")[0] == BENCHMARK:
        raise UsageError(f"{path}: id: a source is another benchmark. Give chaingym's runs as folders.")
    folder = path.resolve().parent
    root = folder.parent if folder.name == "sources" else folder  # where cenobench's paths start
    base = root / os.path.expanduser(source.dir)  # noqa: PTH111  # pathlib raises on ~nobody
    matches = sorted(base / name for name in glob(source.results_glob, root_dir=base, recursive=True))  # noqa: PTH207
    cards = {file: _card(file) for file in matches if file.suffix.lower() == ".json" and file.name != "index.json"}
    if not cards:
        raise UsageError(f"{path}: no card matches {base / source.results_glob}.")
    current, asked = _current(source, root), dict[str | None, int]()
    for file, card in cards.items():
        card.name = card.name or file.stem
        card.manifest = (
            card.manifest or (card.benchmarks.get(given) or card.benchmarks.get(source.id, _Benchmark())).manifest
        )
        asked[card.manifest] = max(asked.get(card.manifest, 0), card.total.total, len(card.rows))
    return [
        Found(source, file, card, asked[card.manifest], bool(current and card.manifest != current))
        for file, card in cards.items()
    ]


def _json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except UsageError:
        raise
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not JSON: {error}.") from None


def _card(path: Path) -> ForeignCard:
    try:
        return ForeignCard.model_validate(_json(path))
    except ValidationError as error:
        raise UsageError(f"{path} is not a card: {explain(error)}.") from error


def _current(source: Source, root: Path) -> str | None:
    if not source.current_manifest:
        return None
    name, _, id = source.current_manifest.partition("#")
    try:
        data = _json(root / name)
        listed = [each for each in data.get("benchmarks", ()) if id and each["id"] == id]
        return str((listed[0] if listed else data)["manifest"])
    except (AttributeError, KeyError, TypeError):
        raise UsageError(f"{root / name} does not give the `manifest` that {source.id}'s source looks for.") from None
