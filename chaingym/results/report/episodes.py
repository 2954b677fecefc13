"""The episodes as the page carries them: a row for each, and their stories in chunks that are unpacked on demand."""

import base64
import gzip
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from chaingym.errors import UsageError
from chaingym.results.report.decoding import Decoder, Entry
from chaingym.results.report.stories import story, untold
from chaingym.results.rows import Row
from chaingym.results.runs import Run

PAGE_CHARS = 200_000_000  # of stories before compression, shared equally between the episodes
EPISODE_CHARS = 2_000_000
_CHUNK_CHARS = 500_000
_SEARCHED_SHARE = 10  # An episode's failed checks may put a tenth of its room into the list, for the search.


@dataclass
class Episodes:
    """The rows and the stories of a page's episodes, compressed."""

    rows: str = ""
    chunks: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # records that could not be read

    @classmethod
    def of(cls, runs: Sequence[Run], advance: Callable[[], object] = lambda: None) -> "Episodes":
        """Read every episode of these runs. `advance` is called once for each."""
        listed = [(number, row) for number, run in enumerate(runs) for row in run.card.rows]
        # One instance's episodes stand together, which helps the reader, the decoder's memory and the compression.
        listed.sort(key=lambda each: (each[1].id, each[1].seed, each[0], each[1].attempt))
        room, decoder, episodes = min(PAGE_CHARS // max(len(listed), 1), EPISODE_CHARS), Decoder(), cls()
        rows: list[Entry] = []
        chunk: list[str] = []
        size = 0
        keys = [run.key for run in runs]
        for number, row in listed:
            told = episodes._story(runs[number], row, decoder, room)
            where = {"run": keys[number], "chunk": len(episodes.chunks), "place": len(chunk)}
            rows.append(_row(row) | where | {"findings": _findings(told, room // _SEARCHED_SHARE)})
            chunk.append(json.dumps(told))
            size += len(chunk[-1])
            if size >= _CHUNK_CHARS or len(rows) == len(listed):
                episodes.chunks.append(_packed(f"[{','.join(chunk)}]"))
                chunk, size = [], 0
            advance()
        episodes.rows = _packed(json.dumps(rows))
        return episodes

    def _story(self, run: Run, row: Row, decoder: Decoder, room: int) -> Entry:
        try:
            record = run.record(row)
        except UsageError as error:
            self.problems.append(str(error))
            return untold("Its record could not be read.", row.detail)
        if record is None:
            return untold("There is no record of it beside the card.", row.detail)
        return story(record, decoder, row.id in run.stale_tasks, room)


def dollars(cost: float | None) -> str:
    """Write a cost for a reader, with two significant digits if it is under ten cents."""
    if cost is None:
        return "unknown"
    short = Decimal(f"{cost:.2g}")
    return f"${short:f}" if 0 < short < Decimal("0.1") else f"${cost:,.2f}"


def _row(row: Row) -> Entry:
    return {
        **row.model_dump(include={"track", "language", "difficulty", "outcome", "failure", "attempt", "steps"}),
        "task": row.id,
        "seed": str(row.seed),  # a double cannot hold every seed
        "gas": f"{int(row.gas_used):,}" if row.gas_used and row.gas_used.isdecimal() else "",
        "time": f"{row.seconds:,.1f} s",
        "cost": dollars(row.cost_usd),
        "detail": row.detail,
        "reward": f"{row.score:.3f}" if row.quantity else "",
        "measured": _measured(row),
        "record": row.record,
    }


def _measured(row: Row) -> str:
    """Say what a valid result of the `optimize` track earned."""
    if not row.quantity:
        return ""
    name, value, best_known = row.quantity.name, row.quantity.value, row.quantity.best_known
    return f"Reward {row.score:.3f}: its {name} is {value:,.10g}, and the best known is {best_known:,.10g}."


def _findings(told: Entry, room: int) -> str:
    """Give what the failed checks found, for the search. Their names are in the row already."""
    details = [check["detail"] for check in told["checks"] if not check["passed"]]
    return "\n".join(detail[: room // len(details)] for detail in details)


def _packed(text: str) -> str:
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
