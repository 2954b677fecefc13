"""Where a report goes. It replaces an earlier report, and nothing else."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from chaingym.errors import UsageError
from chaingym.results.files import write_whole
from chaingym.results.folder import writable
from chaingym.results.index import INDEX, Index
from chaingym.results.report.page import GENERATOR

_HEAD_BYTES = 500


@dataclass(frozen=True)
class Output:
    """The two files of a report."""

    page: Path
    index: Path

    @classmethod
    def at(cls, out: Path) -> Self:
        """Find the files for `out`, which is a folder or the page's own name. Raises `UsageError` if it is unfit."""
        out = out.expanduser()
        page = out if out.suffix.lower() in (".html", ".htm") else out / "index.html"
        output = cls(page, page.with_name(INDEX))
        try:
            writable(page.parent).mkdir(parents=True, exist_ok=True)
            for path, mark in ((page, GENERATOR), (output.index, Index.model_fields["format"].default)):
                if path.exists() and mark.encode() not in _head(path):
                    raise UsageError(f"{path} is not from `chaingym report`, so it is left alone. Give another --out.")
        except OSError as error:
            raise UsageError(f"Cannot write the report to {out}: {error.strerror}. Give another --out.") from error
        return output

    def write(self, index: Index, html: str) -> None:
        """Store the page and the index."""
        write_whole(self.page, html.encode(errors="backslashreplace"))
        index.write(self.index)


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)
