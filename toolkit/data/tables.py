"""The one reader for users' tables: CSV, TSV, JSON Lines and Parquet. It streams, and cells stay text."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from paraform.data.delimited import HEADER_WITHIN, find_header
from paraform.data.lines import read_lines

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".parquet", *JSON_SUFFIXES)


@dataclass(frozen=True)
class FileOptions:
    encoding: str = "utf-8"
    columns: Mapping[str, str] = field(default_factory=dict)  # our name for a column, to the file's


@dataclass
class Row:
    """Wanted columns are text, under our names and without outer spaces. The rest are as the file has them."""

    number: int  # the line that it starts on; in Parquet, its place from 1
    cells: dict[str, Any]
    error: str | None = None


def _key(name: str) -> str:
    return name.strip().casefold()


class Table:
    """Blank rows are skipped. A row that cannot be read comes with an `error`; a file that cannot be read raises."""

    def __init__(
        self,
        path: str | Path,
        required: Sequence[str],
        optional: Sequence[str] = (),
        options: FileOptions | None = None,
    ) -> None:
        self.path, self.options = Path(path), options or FileOptions()
        self.wanted = [*required, *optional]
        self.required = [name for name in self.wanted if name in required or name in self.options.columns]
        self._ours = {_key(self.options.columns.get(name, name)): name for name in self.wanted}
        suffix = self.path.suffix.lower()
        if suffix == ".parquet":
            self._records, names = self._parquet_records, self._parquet().schema_arrow.names
        elif suffix in JSON_SUFFIXES:
            self._records, names = self._json_records, self._json_names()
        else:
            self._records, names = self._delimited_records, self._delimited_names()
        self.columns = [self._rename(name) for name in names]
        if suffix in JSON_SUFFIXES:
            self.columns = list(dict.fromkeys(self.columns))
        for name in self.required:
            if name not in self.columns:
                found = f"Its columns are: {', '.join(names)[:200]}" if names else "It has no header row with that name"
                raise ValueError(
                    f"{path} has no column {self.options.columns.get(name, name)!r}. {found}. "
                    f"If it goes by another name, pass --column {name}=NAME."
                )
        if len(set(self.columns)) < len(self.columns):
            raise ValueError(f"{path} has two columns named {max(self.columns, key=self.columns.count)!r}.")

    def _rename(self, name: str) -> str:
        displaced = _key(name) in self.wanted  # the user chose another column for this role
        return self._ours.get(_key(name)) or (f"{name} (original)" if displaced else name)

    def _delimited_names(self) -> list[str]:
        def count_known(cells: list[str]) -> int:
            known = {self._ours.get(_key(cell)) for cell in cells} - {None}
            # Among lines with every required column, a title such as "Source" must lose to a real header, but a
            # later row that happens to say "source" must not win. So further known columns count, and no others.
            return len(known) + len(self.wanted) * len(known & set(self.required))

        found = find_header(self.path, self.options.encoding, count_known)
        if found is None:
            return []
        self._delimited = found.with_quoting_settled()
        names = [name.strip() for name in found.header]
        while not names[-1]:
            names.pop()
        return [name or f"column {place}" for place, name in enumerate(names, 1)]

    def _delimited_records(self) -> Iterator[Row]:
        width = len(self.columns)
        for number, cells in self._delimited.records():
            row = Row(number, dict(zip(self.columns, cells + [""] * width, strict=False)))
            if "".join(cells[width:]).strip():
                row.cells[self.columns[-1]] = self._delimited.delimiter.join(cells[width - 1 :])
                if width > 1:
                    row.error = (
                        f"It has {len(cells)} cells and the header has {width}. "
                        f"Put a cell that holds {self._delimited.delimiter!r} in quotes."
                    )
                else:
                    row.error = f"It holds an unquoted {self._delimited.delimiter!r}. Put the cell in quotes."
            yield row

    def _json_objects(self) -> Iterator[Row]:
        for number, line in enumerate(read_lines(self.path, self.options.encoding), 1):
            try:
                value = json.loads(line) if line.strip() else {}
            except (ValueError, RecursionError):
                value = None
            if isinstance(value, dict):
                if any(isinstance(item, float) and _key(name) in self._ours for name, item in value.items()):
                    written = json.loads(line, parse_float=str)  # 3.10 stays "3.10"
                    value |= {name: written[name] for name in value if _key(name) in self._ours}
                yield Row(number, value)
            else:
                yield Row(number, {}, "It is not a JSON object. A JSON Lines file has one object on each line.")

    def _json_names(self) -> list[str]:
        names: dict[str, Any] = {}
        problem = None
        for row in self._json_objects():
            names |= dict.fromkeys(row.cells)
            problem = problem or (row.error and f"{self.where(row)}: {row.error}")
            if problem and not names and row.number > HEADER_WITHIN:
                break
        if problem and not names:
            raise ValueError(problem)
        return list(names)

    def _json_records(self) -> Iterator[Row]:
        for row in self._json_objects():
            cells = {self._rename(name): value for name, value in row.cells.items()}
            error = "It has two keys that differ only in case." if len(cells) < len(row.cells) else row.error
            yield Row(row.number, cells, error)

    def _parquet(self) -> pq.ParquetFile:
        try:
            return pq.ParquetFile(self.path)
        except pa.ArrowInvalid as error:
            raise ValueError(f"{self.path} is not a Parquet file: {error}") from None

    def _parquet_records(self) -> Iterator[Row]:
        values = (row for batch in self._parquet().iter_batches(4096) for row in batch.to_pylist())
        for number, row in enumerate(values, 1):
            yield Row(number, dict(zip(self.columns, row.values(), strict=True)))

    def __iter__(self) -> Iterator[Row]:
        present = [name for name in self.wanted if name in self.columns]
        for row in self._records():
            if not row.error and all(value is None or not str(value).strip() for value in row.cells.values()):
                continue
            for name in present:
                value = row.cells.get(name)
                if isinstance(value, list | dict | bytes):
                    row.error = row.error or f"Its {name} is a {type(value).__name__}, not text."
                row.cells[name] = "" if value is None else str(value).strip()
            yield row

    def where(self, row: Row) -> str:
        return f"{self.path}, {'row' if self.path.suffix.lower() == '.parquet' else 'line'} {row.number}"

    def complete_rows(self) -> Iterator[Row]:
        """For jobs that need every row: raises at one that is unreadable or lacks a required cell."""
        for row in self:
            empty = next((name for name in self.required if not row.cells[name]), None)
            if row.error or empty:
                raise ValueError(f"{self.where(row)}: {row.error or f'Its {empty} is empty.'}")
            yield row


def is_table(path: str | Path, column: str, options: FileOptions) -> bool:
    """By its suffix or, for the `.txt` that spreadsheets save, by a line that is a header with `column`."""
    path = Path(path)
    if path.suffix.lower() in TABLE_SUFFIXES:
        return True
    name = _key(options.columns.get(column, column))

    def count_known(cells: list[str]) -> int:
        return name in map(_key, cells)

    found = find_header(path, options.encoding, count_known)
    return found is not None and found.delimiter == "\t" and len(found.header) > 1


def read_sentences(path: str | Path, options: FileOptions | None = None, column: str = "text") -> Iterable[str]:
    """The lines of a text file that are not blank, or a table's `column`."""
    options = options or FileOptions()
    if is_table(path, column, options):
        return (row.cells[column] for row in Table(path, [column], options=options).complete_rows())
    return (line.strip() for line in read_lines(path, options.encoding) if line.strip())
