"""The one reader for users' tables: CSV, TSV, JSON Lines and Parquet. It streams, and cells stay text."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from paraform.data.delimited import Record
from paraform.data.headers import HEADER_WITHIN, find_header, likely_header
from paraform.data.json_lines import parse_object, read_objects
from paraform.data.lines import read_lines

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
DELIMITED_SUFFIXES = (".csv", ".tsv", ".tab")
MARKDOWN_SUFFIXES = (".md", ".markdown")
MAX_COLUMNS = 16_384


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


@lru_cache(MAX_COLUMNS)
def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def free_name(name: str, taken: Container[str]) -> str:
    """`name` or, if that is taken, `name (2)` and so on."""
    return next(new for new in (f"{name} ({n})" if n > 1 else name for n in count(1)) if new not in taken)


def _is_empty(value: Any) -> bool:
    return not value.strip() if isinstance(value, str) else value is None or value != value  # NaN, from pandas


def _format(path: Path, encoding: str) -> str:
    """`parquet`, `json` or `text`: by the suffix or, where that does not say, by how the file begins."""
    if path.exists() and not path.is_file() and not path.is_dir():
        raise ValueError(f"{path} is a pipe or a device, which can be read only once. Save it as a file first.")
    suffix = path.suffix.lower()
    if suffix in (*JSON_SUFFIXES, *DELIMITED_SUFFIXES):
        return "json" if suffix in JSON_SUFFIXES else "text"
    with path.open("rb") as file:
        if file.read(5) == b"PAR1\x15" or suffix == ".parquet":
            return "parquet"
    try:
        parse_object(next(filter(str.strip, islice(read_lines(path, encoding), HEADER_WITHIN)), ""))
    except ValueError:
        return "text"
    return "json"


class Table:
    """Blank rows are skipped. A row that cannot be read comes with an `error`; a file that cannot be read raises.

    `columns` are the keys of each row's cells. `names` gives the file's own name for each.
    """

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
        self._ours: dict[str, str] = {}
        for name in sorted(self.wanted, key=lambda name: name not in self.required):
            theirs = self.options.columns.get(name, name)
            if (other := self._ours.setdefault(_key(theirs), name)) != name and name in self.required:
                raise ValueError(f"The column {theirs!r} cannot be both the {other} and the {name}. Check --column.")
        self.format = _format(self.path, self.options.encoding)
        self.delimiter: str | None = None
        self.types: dict[str, pa.DataType] = {}  # of the columns of a Parquet file
        names = {"parquet": self._parquet_names, "json": self._json_names, "text": self._header_names}[self.format]()
        self.names: dict[str, str] = {}
        for name in names:
            column = self._rename(name)
            if column in self.names and self.format != "json":
                if column in self.wanted:
                    raise ValueError(f"{path} has two columns named {name!r}.")
                column = name = free_name(column, {*self.names, *names})
            self.names.setdefault(column, name)
        self.columns = list(self.names)
        if self.format == "parquet":
            self.types = dict(zip(self.columns, self._parquet().schema_arrow.types, strict=True))
        for name in self.required:
            if name not in self.columns:
                raise ValueError(self._missing(name, names))

    def _missing(self, name: str, names: list[str]) -> str:
        names = names or (likely_header(self.path, self.options.encoding) if self.format == "text" else [])
        theirs = self.options.columns.get(name, name)
        if not names:
            return f"{self.path} is empty, so it has no column {theirs!r}."
        return (
            f"{self.path} has no column {theirs!r}. Its columns are: {', '.join(names)[:200]}. "
            f"If it goes by another name, pass --column {name}=NAME; if the file has no header row, add one."
        )

    def _rename(self, name: str) -> str:
        displaced = _key(name) in self.wanted  # the user chose another column for this role
        return self._ours.get(_key(name)) or (f"{name} (original)" if displaced else name)

    def _header_names(self) -> list[str]:
        def count_known(cells: list[str]) -> int:
            return len({self._ours.get(_key(cell)) for cell in cells} - {None})

        found = find_header(self.path, self.options.encoding, count_known)
        if found is None:
            return []
        self._delimited, self.delimiter = found.with_quoting_settled(), found.delimiter
        names = [name.strip() for name in found.header]
        width = max(place for place, name in enumerate(names, 1) if name)
        if width < len(names):  # spreadsheets add empty columns, but a column with no name may also hold something
            for record in self._delimited.records():
                if len(record.cells) == len(names):
                    width = max([width, *(n for n in range(width + 1, len(names) + 1) if record.cells[n - 1].strip())])
        return [name or f"column {place}" for place, name in enumerate(names[:width], 1)]

    def _text_row(self, record: Record) -> Row:
        file, cells, width, error = self._delimited, record.cells, len(self.columns), record.error
        if len(file.header) == 1 and (error or len(cells) > 1):
            line = record.lines[0].rstrip("\r\n")
            if len(record.lines) == 1 and "\t" not in line and not re.match(r'".*"[,;]\S', line):
                # With one column there is nothing to separate, so a comma is the sentence's own.
                return Row(record.number, {self.columns[0]: line})
        overflows = len(cells) > width and "".join(cells[width:]).strip()
        if overflows or (len(cells) > len(file.header) and file.splits_prose(record)):
            error = error or (
                f"It has {len(cells)} cells and the header has {width}. "
                f"Put a cell that holds {file.delimiter!r} in quotes."
            )
            cells = [*cells[: width - 1], file.delimiter.join(cells[width - 1 :])]
        return Row(record.number, dict(zip(self.columns, cells + [""] * (width - len(cells)), strict=False)), error)

    def _text_rows(self) -> Iterator[Row]:
        header = self._delimited.header
        # Files joined with `cat` repeat their header.
        return (self._text_row(row) for row in self._delimited.records() if row.cells != header or len(header) == 1)

    def _json_objects(self) -> Iterator[tuple[int, dict[str, Any], str | None]]:
        return read_objects(self.path, self.options.encoding, lambda name: _key(name) in self._ours)

    def _json_names(self) -> list[str]:
        names: dict[str, Any] = {}
        problem = None
        for number, cells, error in self._json_objects():
            names |= dict.fromkeys(cells)
            problem = problem or (error and f"{self.path}, line {number}: {error}")
            if len(names) > MAX_COLUMNS:
                raise ValueError(f"{self.path} is over the limit of {MAX_COLUMNS:,} different keys.")
            if problem and not names and number > HEADER_WITHIN:
                break
        if problem and not names:
            raise ValueError(problem)
        return list(names)

    def _json_rows(self) -> Iterator[Row]:
        for number, found, error in self._json_objects():
            cells = {self._rename(name): value for name, value in found.items()}
            yield Row(number, cells, "It has two keys for one column." if len(cells) < len(found) else error)

    def _parquet(self) -> pq.ParquetFile:
        try:
            return pq.ParquetFile(self.path, buffer_size=2**20, pre_buffer=False)
        except pa.ArrowInvalid as error:
            raise ValueError(f"{self.path} is not a Parquet file: {error}") from None

    def _parquet_names(self) -> list[str]:
        return list(self._parquet().schema_arrow.names)

    def _parquet_rows(self) -> Iterator[Row]:
        batches = self._parquet().iter_batches(1024, use_threads=False)
        rows = (row for batch in batches for row in zip(*(part.to_pylist() for part in batch.columns), strict=True))
        return (Row(number, dict(zip(self.columns, row, strict=True))) for number, row in enumerate(rows, 1))

    def __iter__(self) -> Iterator[Row]:
        present = [name for name in self.wanted if name in self.columns]
        for row in {"parquet": self._parquet_rows, "json": self._json_rows, "text": self._text_rows}[self.format]():
            if not row.error and all(map(_is_empty, row.cells.values())):
                continue
            for name in present:
                value = row.cells.get(name)
                if not isinstance(value, str):
                    if isinstance(value, list | dict | bytes):
                        row.error = row.error or f"Its {name} is a {type(value).__name__}, not text."
                    value = "" if _is_empty(value) else str(value).lower() if isinstance(value, bool) else str(value)
                row.cells[name] = value.strip()
            yield row

    def where(self, row: Row) -> str:
        return f"{self.path}, {'row' if self.format == 'parquet' else 'line'} {row.number}"

    def complete_rows(self) -> Iterator[Row]:
        """For jobs that need every row: raises at one that is unreadable or lacks a required cell."""
        for row in self:
            empty = next((name for name in self.required if not row.cells[name]), None)
            if row.error or empty:
                raise ValueError(f"{self.where(row)}: {row.error or f'Its {empty} is empty.'}")
            yield row


def is_table(path: str | Path, column: str, options: FileOptions) -> bool:
    """By its suffix or, for such files as the `.txt` that spreadsheets save, by a header that has `column`."""
    path = Path(path)
    if _format(path, options.encoding) != "text" or path.suffix.lower() in DELIMITED_SUFFIXES:
        return path.suffix.lower() not in MARKDOWN_SUFFIXES
    name = _key(options.columns.get(column, column))
    found = find_header(path, options.encoding, lambda cells: name in map(_key, cells))
    if found is None or path.suffix.lower() in MARKDOWN_SUFFIXES:
        return False
    line = next(islice(read_lines(path, options.encoding), found.header_line - 1, None))
    prose = len(found.header) == 1 or found.splits_prose(Record(found.header_line, found.header, [line]))
    return column in options.columns or not prose


def read_sentences(path: str | Path, options: FileOptions | None = None, column: str = "text") -> Iterable[str]:
    """The lines of a text file that are not blank, or a table's `column`."""
    options = options or FileOptions()
    if is_table(path, column, options):
        return (row.cells[column] for row in Table(path, [column], options=options).complete_rows())
    return (line.strip() for line in read_lines(path, options.encoding) if line.strip())
