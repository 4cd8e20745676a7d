"""A file's rows or lines as requests to paraphrase."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, tee
from pathlib import Path
from typing import Any, NamedTuple

from paraform.data.lines import read_lines
from paraform.data.tables import MARKDOWN_SUFFIXES, FileOptions, Row, Table, is_table
from paraform.pipelines.requests import Request
from paraform.text.documents import mark_prose

_ROLES = ("source", "exemplar", "form", "template", "keep")
_FENCE_OR_HEADING = re.compile(r" {0,3}(```|~~~|#+ )")


@dataclass
class Entry:
    """With neither a request nor an error, it is a line to leave as it is."""

    where: str
    cells: dict[str, Any]
    request: Request | None = None
    error: str | None = None


class Survey(NamedTuple):
    rows: int
    forms: int  # the most that one row asks for
    skipped: int  # lines that are neither blank nor prose


def count_forms(request: Request) -> int:
    return len(request.like) + len(request.forms) + bool(request.template)


def _listed(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, cell.split(";"))))


class Entries:
    """`asked` holds what the command line asks of every row. A row's own exemplar, form or template replaces its."""

    def __init__(self, path: str | Path, options: FileOptions, asked: Request) -> None:
        if unknown := sorted(options.columns.keys() - {*_ROLES, "text"}):
            raise ValueError(f"--column {unknown[0]}=... names no role. The roles are: {', '.join(_ROLES)}.")
        self.path, self.options, self.asked = Path(path), options, asked
        self.markdown = self.path.suffix.lower() in MARKDOWN_SUFFIXES
        tabular = options.columns.keys() - {"text"} or is_table(path, "source", options)
        self.table = Table(path, _ROLES[:1], _ROLES[1:], options) if tabular else None

    def _entry(self, table: Table, row: Row) -> Entry:
        if row.error:
            return Entry(table.where(row), row.cells, error=row.error)
        source, exemplar, form, template, keep = (row.cells.get(role, "") for role in _ROLES)
        request = replace(self.asked, source=source, keep=self.asked.keep + _listed(keep))
        if exemplar or form or template:
            like = (exemplar,) if exemplar else ()
            request = replace(request, like=like, forms=_listed(form.lower()), template=template or None)
        return Entry(table.where(row), row.cells, request)

    def _lines(self) -> Iterator[Entry]:
        copies: Iterator[str]
        lines, copies = tee(read_lines(self.path, self.options.encoding))
        if not self.markdown:  # in a list of sentences, an indent or a "<" means nothing
            copies = (line if not line.strip() or _FENCE_OR_HEADING.match(line) else "prose" for line in copies)
        for number, (line, (_, prose)) in enumerate(zip(lines, mark_prose(copies), strict=True), 1):
            request = replace(self.asked, source=line) if prose else None
            yield Entry(f"{self.path}, line {number}", {"source": line}, request)

    def _paragraphs(self) -> Iterator[Entry]:
        """Markdown is often wrapped in mid-sentence."""
        for prose, run in groupby(self._lines(), lambda entry: entry.request is not None):
            if prose:
                lines = list(run)
                text = "\n".join(entry.cells["source"] for entry in lines)
                yield Entry(lines[0].where, {"source": text}, replace(self.asked, source=text))
            else:
                yield from run

    def __iter__(self) -> Iterator[Entry]:
        if table := self.table:
            return (self._entry(table, row) for row in table)
        return self._paragraphs() if self.markdown and not count_forms(self.asked) else self._lines()

    def survey(self) -> Survey:
        """Reads the whole file, so that a fault late in it is met before any work is done."""
        rows, forms, skipped = 0, 1, 0
        for entry in self:
            rows += 1
            if entry.request:
                forms = max(forms, count_forms(entry.request))
            elif not entry.error and entry.cells["source"].strip():
                skipped += 1
        return Survey(rows, forms, skipped)
