"""Writes a dataset's rows as Parquet or as JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from chaingym.errors import UsageError

Row = dict[str, Any]

ROWS_IN_A_GROUP = 1000  # Parquet is written this many rows at a time, so a large dataset needs little memory.

_TEXT = pa.string()
_CALL = pa.struct({"id": _TEXT, "type": _TEXT, "function": pa.struct({"name": _TEXT, "arguments": _TEXT})})
_MESSAGE = {"role": _TEXT, "content": _TEXT}
_TURN = _MESSAGE | {"tool_calls": pa.list_(_CALL), "tool_call_id": _TEXT, "weight": pa.int64()}
_COLUMNS = {
    "version": pa.int64(),
    "task": _TEXT,
    "seed": pa.int64(),
    "prompt": pa.list_(pa.struct(_MESSAGE)),
    "tools": _TEXT,  # As a struct, each tool's schema would gain every other tool's arguments.
    "messages": pa.list_(pa.struct(_TURN)),
}


def write_rows(rows: Iterable[Row], out: Path) -> None:
    """Write a new file, whole or not at all. It is Parquet if its name ends in `.parquet`, and else JSON Lines."""
    try:
        file = out.open("xb")
    except OSError as error:
        raise UsageError(f"Cannot create {out}: {error.strerror}.") from error
    try:
        with file:
            if out.suffix.lower() == ".parquet":
                _write_parquet(iter(rows), file)
            else:
                file.writelines(f"{json.dumps(row, ensure_ascii=False)}\n".encode() for row in rows)
    except BaseException:
        out.unlink()  # Half a dataset would pass for a whole one.
        raise


def _write_parquet(rows: Iterator[Row], file: BinaryIO) -> None:
    group = list(islice(rows, ROWS_IN_A_GROUP))
    schema = pa.schema({name: _COLUMNS[name] for name in group[0]})
    with pq.ParquetWriter(file, schema) as writer:
        while group:
            flat = [row | {"tools": json.dumps(row["tools"], ensure_ascii=False)} for row in group]
            writer.write_table(pa.Table.from_pylist(flat, schema))
            group = list(islice(rows, ROWS_IN_A_GROUP))
