"""How the results for a file's rows are laid out. Every format has one row or line for each of the input's."""

import codecs
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from paraform.data.tables import JSON_SUFFIXES, free_name
from paraform.data.writers import arrow_bytes, as_json, delimited_bytes
from paraform.pipelines.bulk_input import Entries, Entry
from paraform.pipelines.requests import Result

Done = Sequence[tuple[Entry, Result]]

_FORMATS = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".parquet": "parquet"} | dict.fromkeys(JSON_SUFFIXES, "jsonl")
_UNWRITABLE = (".xlsx", ".xls", ".ods", ".docx", ".pdf", ".gz", ".zip")


def _one_line(text: str) -> str:
    return " ".join(text.splitlines())


def choose_format(output: str | Path | None, json: bool) -> str:
    suffix = Path(output or "").suffix.lower()
    if suffix in _UNWRITABLE:
        raise ValueError(f"A {suffix} file cannot be written. Name a .csv, .tsv, .jsonl, .parquet or .txt file.")
    by_suffix = _FORMATS.get(suffix, "text")
    if json and by_suffix not in ("jsonl", "text"):
        raise ValueError(f"--json cannot be written to a {suffix} file. Drop --json, or name a .jsonl file.")
    return "json" if json else by_suffix


class Layout:
    """`width` is the most candidates that a row can have."""

    def __init__(self, entries: Entries, format: str, width: int) -> None:
        self.entries, self.format, self.width = entries, format, width
        numbers = ["", *(f"_{number}" for number in range(2, width + 1))]
        self.added = [*(f"{name}{number}" for number in numbers for name in ("paraphrase", "warnings")), "error"]
        if format in ("json", "jsonl"):
            self.added = ["candidates", "error"] if format == "json" else [*self.added, "candidates"]
        theirs = entries.table.names if entries.table else {"source": "source"}
        self.carried: dict[str, str] = {}
        for column, name in theirs.items():
            name = column if format == "json" else name
            if name.casefold() in self.added:  # an earlier run's output, perhaps
                name = free_name(f"{name} (original)", {*theirs.values(), *self.carried.values()})
            self.carried[column] = name
        self.names = [*self.carried.values(), *self.added]
        semicolons = entries.table and entries.table.delimiter == ";"
        self.delimiter = "\t" if format == "tsv" else ";" if semicolons else ","

    def header(self) -> bytes:
        if self.format not in ("csv", "tsv"):
            return self.encode([])
        with self.entries.path.open("rb") as file:
            marked = file.read(3) == codecs.BOM_UTF8
        # Excel needs the mark to see that a file is UTF-8. Either sign shows that the input came from it.
        marked |= codecs.lookup(self.entries.options.encoding).name != "utf-8"
        return codecs.BOM_UTF8 * marked + delimited_bytes([self.names], self.delimiter)

    def _outcome(self, result: Result) -> list[str | None]:
        cells = [cell for found in result.candidates for cell in (found.text, " | ".join(found.warnings))]
        return [*cells, *[""] * (2 * self.width - len(cells)), result.error]

    def _object(self, entry: Entry, result: Result) -> dict[str, Any]:
        found = {self.carried[column]: value for column, value in entry.cells.items()}
        candidates = [asdict(candidate) for candidate in result.candidates]
        if self.format == "json":
            return found | {"candidates": candidates} | ({"error": result.error} if result.error else {})
        return found | dict(zip(self.added, [*self._outcome(result), candidates], strict=True))

    def _line(self, entry: Entry, result: Result) -> str:
        texts = [candidate.text for candidate in result.candidates]
        if not texts:  # a document must not lose a paragraph, and a list of results must not pass off a source as one
            return entry.cells.get("source", "") if self.entries.markdown or not result.error else ""
        if self.width > 1:
            return "\t".join(_one_line(text).replace("\t", " ") for text in texts)
        if self.entries.table:
            return _one_line(texts[0])
        source = entry.cells["source"]  # its indent, and Markdown's two closing spaces, are part of the layout
        return source[: -len(source.lstrip())] + texts[0].strip() + source[len(source.rstrip()) :]

    def encode(self, done: Done) -> bytes:
        if self.format == "text":
            return "".join(f"{self._line(*pair)}\n" for pair in done).encode()
        if self.format in ("json", "jsonl"):
            return "".join(f"{as_json(self._object(*pair))}\n" for pair in done).encode()
        rows = [[*map(entry.cells.get, self.carried), *self._outcome(result)] for entry, result in done]
        if self.format != "parquet":
            return delimited_bytes(rows, self.delimiter)
        table = self.entries.table
        types = [table.types.get(column) if table and column not in table.wanted else None for column in self.carried]
        return arrow_bytes(rows, self.names, types + [None] * len(self.added))

    def messages(self, done: Done) -> list[str]:
        """For standard error: each row's error, and its warnings where the format has no place for them."""
        lines = []
        for entry, result in done:
            if result.error:
                lines.append(f"error: {entry.where}: {result.error}")
            if self.format == "text":
                lines += [f"warning: {entry.where}: {note}" for found in result.candidates for note in found.warnings]
        return lines
