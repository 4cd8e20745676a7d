"""Reading a benchmark and the files of predictions that go with it, row by row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from paraform.data.lines import read_lines
from paraform.data.tables import FileOptions, Table, is_table
from paraform.metrics.report import Example
from paraform.metrics.syntax import Sentence, read_sentence
from paraform.text.words import folded_words, is_word

BASELINES = ("source", "exemplar")

_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")  # what CSV output puts before a cell that a spreadsheet would run


class Prediction(NamedTuple):
    where: str
    text: str
    source: str = ""  # where the file says what it is a paraphrase of


def _best_candidate(candidates: Any, where: str) -> str:
    if candidates == []:
        return ""
    if not (isinstance(candidates, list) and isinstance(best := candidates[0], dict) and "text" in best):
        raise ValueError(f'{where}: Its candidates must be a list such as [{{"text": "..."}}].')
    if not isinstance(best["text"], str):
        raise ValueError(f"{where}: The text of its first candidate is not text.")
    return best["text"]


def read_predictions(path: str | Path, options: FileOptions) -> Iterator[Prediction]:
    """Plain lines, blank ones too, or what `paraform paraphrase --output` writes. A failed row is an empty output."""
    options = replace(options, columns={k: v for k, v in options.columns.items() if k == "paraphrase"})
    if not is_table(path, "paraphrase", options):
        for number, line in enumerate(read_lines(path, options.encoding), 1):
            if "\t" in line.strip():
                raise ValueError(
                    f"{path}, line {number}: It holds a tab, so it may be several candidates or columns. "
                    "Give one prediction a line, or a table with a `paraphrase` column."
                )
            yield Prediction(f"{path}, line {number}", line)
        return
    table = Table(path, [], ["paraphrase", "source"], options)
    nested = "paraphrase" not in table.columns and "candidates" in table.columns
    if not nested:
        table = Table(path, ["paraphrase"], ["source"], options)
    for row in table:
        where = table.where(row)
        if row.error:
            raise ValueError(f"{where}: {row.error}")
        text = _best_candidate(row.cells.get("candidates"), where) if nested else row.cells["paraphrase"]
        if table.delimiter in (",", ";"):
            text = _FORMULA_GUARD.sub("", text)
        yield Prediction(where, text, row.cells.get("source", ""))


def _differs(text: str, source: Sentence | None) -> bool:
    if source is None or source.tree:
        return False
    return list(filter(is_word, folded_words(text))) != list(filter(is_word, source.words))


class Benchmark:
    """Iterating gives examples whose outputs are those of each file, followed by the `baselines`."""

    def __init__(self, data: str | Path, files: Sequence[str], options: FileOptions, trees: bool | None = None) -> None:
        self.table = Table(data, ["reference"], BASELINES, options)
        self.files, self.options, self.trees = files, options, trees
        self.baselines = [name for name in BASELINES if name in self.table.columns]
        self.rows = sum(1 for _ in self.table.complete_rows())
        if not self.rows:
            raise ValueError(f"{data} has no rows.")
        for file in files:
            if (count := sum(1 for _ in read_predictions(file, options))) != self.rows:
                raise ValueError(
                    f"{file} has {count:,} predictions, but {data} has {self.rows:,} rows. There must be one for "
                    "each row: a blank line counts as an empty prediction, and a table needs a `paraphrase` column."
                )
        for _ in self:  # a bad row stops the job now, not after an hour of parsing
            pass

    def __iter__(self) -> Iterator[Example]:
        files = [read_predictions(file, self.options) for file in self.files]
        for row, *predictions in zip(self.table.complete_rows(), *files, strict=True):
            where, given = self.table.where(row), {}
            for name in ("reference", *self.baselines):
                if not row.cells[name]:
                    raise ValueError(f"{where}: Its {name} is empty.")
                given[name] = read_sentence(row.cells[name], f"{where}, {name}", self.trees)
            for prediction in predictions:
                if prediction.source and _differs(prediction.source, given.get("source")):
                    raise ValueError(f"{prediction.where} has another source than {where}. Keep the rows in one order.")
            outputs = [read_sentence(prediction.text, prediction.where, self.trees) for prediction in predictions]
            yield Example([*outputs, *(given[name] for name in self.baselines)], **given)
