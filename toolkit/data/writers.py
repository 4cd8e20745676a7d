"""Rows to the bytes of a CSV, TSV, JSON Lines or Parquet file, a chunk at a time."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

_FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")
_NUMBER = re.compile(r"[+-]?\d*[.,]?\d+([eE][+-]?\d+)?%?")


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def as_json(value: Any) -> str:
    """On one line for any reader. NaN, which JSON lacks, becomes null, and a date becomes text."""
    text = json.dumps(_finite(value), ensure_ascii=False, default=str)
    return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", text)


def as_text(value: Any) -> str:
    value = _finite(value)
    return "" if value is None else as_json(value) if isinstance(value, list | dict | bool) else str(value)


def _never_a_formula(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def delimited_bytes(rows: Iterable[Sequence[Any]], delimiter: str) -> bytes:
    """In CSV, a cell that a spreadsheet would run gets a leading apostrophe. TSV, which programs read, is exact."""
    lines = []
    for row in rows:
        cells, line = map(as_text, row), io.StringIO()
        csv.writer(line, delimiter=delimiter).writerow(cells if delimiter == "\t" else map(_never_a_formula, cells))
        lines.append(line.getvalue().removesuffix("\r\n") + "\n")
    return "".join(lines).encode()


def arrow_bytes(rows: Sequence[Sequence[Any]], names: Sequence[str], types: Sequence[pa.DataType | None]) -> bytes:
    """Parquet cannot be added to, so its chunks wait in this form for `arrow_to_parquet`. No type means text."""
    columns = [
        pa.array([row[place] if kind or row[place] is None else as_text(row[place]) for row in rows], kind or "string")
        for place, kind in enumerate(types)
    ]
    table, sink = pa.table(columns, list(names)), pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as stream:
        stream.write_table(table)
    return bytes(sink.getvalue())


def arrow_to_parquet(source: Path, target: Path) -> None:
    with pa.OSFile(str(source)) as file, target.open("wb") as out:
        waiting = [pa.ipc.open_stream(file).read_all()]
        with pq.ParquetWriter(out, waiting[0].schema) as writer:
            while file.tell() < file.size():
                if len(waiting) == 64:  # a row group for each chunk would make a large index, held in memory
                    writer.write_table(pa.concat_tables(waiting))
                    waiting.clear()
                waiting.append(pa.ipc.open_stream(file).read_all())
            writer.write_table(pa.concat_tables(waiting))
