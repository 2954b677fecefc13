"""The page. Its figures are the index's, the cards' and the comparisons', and are only laid out here."""

import base64
import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import resources
from itertools import combinations
from statistics import fmean
from typing import NamedTuple, get_args

from jinja2 import Environment, PackageLoader, StrictUndefined

from chaingym.env.task import Difficulty, Language, Track
from chaingym.env.verdict import Outcome
from chaingym.errors import UsageError
from chaingym.results.compare import Comparison, compare_contenders
from chaingym.results.gather import Gathered
from chaingym.results.index import Entry, Index
from chaingym.results.optimized import COLUMNS
from chaingym.results.ranking import Contender
from chaingym.results.record import VERSION
from chaingym.results.report import plot
from chaingym.results.report.episodes import Episodes, dollars
from chaingym.results.rows import Failure
from chaingym.results.runs import Run
from chaingym.results.words import counted

GENERATOR = '<meta name="generator" content="chaingym">'
ALL_PAIRS = 6  # how many of the leading configurations are each compared with each
_SPLITS = (("track", "tracks", Track), ("language", "languages", Language), ("difficulty", "difficulties", Difficulty))


class Named(NamedTuple):
    """A run, with the name that the page gives it."""

    name: str
    run: Run


class Page(NamedTuple):
    """A finished page."""

    html: str
    problems: list[str]  # records that could not be read


def render(gathered: Gathered, advance: Callable[[], object] = lambda: None) -> Page:
    """Lay the page out. `advance` is called once for each episode."""
    index, runs = gathered.index, _ranked(gathered)
    episodes = Episodes.of([each.run for each in runs], advance)
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"dollars": dollars, "percent": _percent, "count": "{:,}".format, "sha256": _sha256}
    environment.filters["counted"] = counted
    cards = [each.run.card for each in runs]
    splits = [
        (name, field, [key for key in get_args(keys) if any(key in getattr(card, field) for card in cards)])
        for name, field, keys in _SPLITS
    ]
    failures = [kind for kind in get_args(Failure) if any(kind in card.failures for card in cards)]
    html = environment.get_template("page.html").render(
        index=index,
        runs=runs,
        by_file={
            (each.run.card.plan.agent.id, str(each.run.path), each.run.card.plan.manifest): each.run for each in runs
        },
        splits=[split for split in splits if split[2]],
        failures=failures,
        show_shared=len(index.benchmarks) > 1 or any(e.rank and e.shared_floor != e.mark_floor for e in index.configs),
        tools_unknown=any(it.own_tools == "unknown" for entry in index.configs for it in entry.benchmarks.values()),
        outcomes=get_args(Outcome),
        plots={name: plot.Plot.of(list(_points(index, id))) for id, name in index.benchmarks.items()},
        optimized=sorted({task for card in cards for task in card.optimized}),
        optimized_columns=COLUMNS,
        effort_plots=_effort_plots(runs),
        frame=plot,
        comparisons=list(_comparisons(gathered)),
        all_pairs=ALL_PAIRS,
        episodes=episodes,
        style=_source("page.css"),
        script=_source("address.js", "story.js", "page.js"),
        generator=GENERATOR,
        version=VERSION,
    )
    return Page(html, episodes.problems)


def _ranked(gathered: Gathered) -> list[Named]:
    """In the index's order. A configuration with several runs has the benchmark in each one's name."""
    named = []
    for entry in gathered.index.configs:
        own = _runs_of(entry, gathered)
        benchmarks = {result.manifest: result.name for result in entry.benchmarks.values()}
        for run in own:
            detail = f" on {benchmarks.get(run.card.plan.manifest)}" if len(own) > 1 else ""
            named.append(Named(entry.config + detail, run))
    return named


def _runs_of(entry: Entry, gathered: Gathered) -> list[Run]:
    own = [run for run in gathered.runs if run.card.plan.agent.id == entry.id]
    return sorted(own, key=lambda run: -len(run.card.rows))


def _points(index: Index, benchmark: str) -> Iterator[plot.Point]:
    for entry in index.configs:
        if (result := entry.benchmarks.get(benchmark)) and result.score is not None:
            interval = None if result.low is None or result.high is None else (result.low, result.high)
            # Runs differ in their attempts, so their totals cannot be compared.
            cost = result.cost_usd and result.cost_usd / max(result.total, 1)
            yield plot.Point(entry.config, result.score, interval, cost, result.cost_source == "priced", result.stale)


def _effort_plots(runs: list[Named]) -> list[plot.Plot]:
    """Plot the `optimize` track's score against the tokens and the time of one of its episodes."""
    by_tokens, by_time = [], []
    for name, run in runs:
        tally = run.card.tracks.get("optimize")
        if tally is None or tally.score is None or tally.low is None or tally.high is None:
            continue
        rows = [row for row in run.card.rows if row.track == "optimize"]
        tokens = [row.tokens.input + row.tokens.output for row in rows if row.tokens]
        point = plot.Point(name, tally.score, (tally.low, tally.high), None, stale=bool(run.stale_tasks))
        by_tokens.append(point._replace(cost=fmean(tokens) if len(tokens) == len(rows) else None))
        by_time.append(point._replace(cost=fmean(row.seconds for row in rows)))
    return [
        plot.Plot.of(by_tokens, "Tokens", lambda tokens: "unknown" if tokens is None else f"{tokens:,.0f}"),
        plot.Plot.of(by_time, "Time", lambda seconds: f"{seconds:,.4g} s"),
    ]


def _comparisons(gathered: Gathered) -> Iterator[Comparison]:
    contenders = []
    for entry in gathered.index.configs:
        if runs := _runs_of(entry, gathered):
            contenders.append(Contender.of(entry.config, [run.card for run in runs]))
    for (above, first), (below, second) in combinations(enumerate(contenders), 2):
        if below < ALL_PAIRS or above in (0, below - 1):
            with suppress(UsageError):  # they have no episode in common
                yield compare_contenders(first, second)


def _source(*names: str) -> str:
    return "\n".join(resources.files(__package__).joinpath(name).read_text("utf-8") for name in names)


def _percent(score: float, places: int = 1) -> str:
    """Only all reads as 100, and only none as 0."""
    least = 10**-places
    return f"{min(max(score, least), 100 - least) if 0 < score < 100 else score:.{places}f}"


def _sha256(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
