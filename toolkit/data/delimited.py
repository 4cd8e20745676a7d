"""Finding the header, separator and quoting of a CSV or TSV file."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from paraform.data.lines import MAX_LINE, raw_lines

HEADER_WITHIN = 50


@dataclass(frozen=True)
class Delimited:
    path: Path
    encoding: str
    header: list[str]
    header_line: int
    delimiter: str
    quoted: bool = True

    def _lines(self) -> Iterator[str]:
        return islice(raw_lines(self.path, self.encoding), self.header_line, None)

    def records(self) -> Iterator[tuple[int, list[str]]]:
        """The line on which each row starts, and its cells."""
        if not self.quoted:
            for number, line in enumerate(self._lines(), self.header_line + 1):
                yield number, line.rstrip("\r\n").split(self.delimiter)
            return
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
        reader = csv.reader(self._lines(), delimiter=self.delimiter, skipinitialspace=True, strict=True)
        number = self.header_line + 1
        try:
            for cells in reader:
                yield number, cells
                number = self.header_line + reader.line_num + 1
        except csv.Error as error:
            raise QuotingError(
                f'{self.path}, line {number}: a cell opens with " and is not properly closed ({error}). '
                'Put the whole cell in quotes and write each " inside it as "".'
            ) from None

    def with_quoting_settled(self) -> "Delimited":
        """A TSV file may follow CSV's quoting or have none, and only the whole file tells which."""
        if self.delimiter != "\t":
            return self
        plain, width = replace(self, quoted=False), len(self.header)
        opens_quote, plain_fits = False, True
        for _, cells in plain.records():
            opens_quote |= any(cell.lstrip(" ").startswith('"') for cell in cells)
            plain_fits &= len(cells) == width or not "".join(cells).strip()
            if opens_quote and not plain_fits:
                break
        if not opens_quote:
            return plain
        joined = None
        lines = enumerate(self._lines(), self.header_line + 1)
        try:
            for number, cells in self.records():
                if any("\n" in cell or "\r" in cell for cell in cells):
                    joined = joined or number
                    if len(cells) != width and plain_fits:
                        return plain
                elif any('"' in cell for cell in cells) and '""' not in next(t for n, t in lines if n == number):
                    return plain
        except QuotingError:
            return plain
        if joined and plain_fits:
            raise ValueError(
                f'{self.path}, line {joined}: it is unclear whether the " that opens a cell is text or quotes '
                "several lines as one cell. Save the file as CSV or JSON Lines."
            )
        return self


class QuotingError(ValueError):
    pass


def find_header(path: Path, encoding: str, count_known: Callable[[list[str]], int]) -> Delimited | None:
    """The first line with the most wanted columns, under the separator that shows them. Lines above are titles."""
    best, best_count = None, 0
    for number, line in enumerate(islice(raw_lines(path, encoding), HEADER_WITHIN), 1):
        for delimiter in ",;\t" if path.suffix.lower() == ".csv" else "\t,;":
            try:
                cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            except csv.Error:
                continue
            if (count := count_known(cells)) > best_count:
                best, best_count = Delimited(path, encoding, cells, number, delimiter), count
    return best
