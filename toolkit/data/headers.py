"""Finding the header of a CSV or TSV file, under any title, and the separator that it uses."""

import csv
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from paraform.data.delimited import Delimited
from paraform.data.lines import read_lines

HEADER_WITHIN = 50
_TITLE_LINES = 3


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def _filled(line: str, delimiter: str) -> int:
    """The cells that hold something. A comma or semicolon with a space after it is taken for prose."""
    joined = line if delimiter == "\t" else line.replace(f"{delimiter} ", " ")
    return sum(bool(cell.strip()) for cell in _cells(joined, delimiter))


def _readings(path: Path, encoding: str) -> Iterator[tuple[Delimited, list[int]]]:
    """Each early line under each separator, with the number of filled cells in each line down to it."""
    filled: dict[str, list[int]] = {mark: [] for mark in (",;\t" if path.suffix.lower() == ".csv" else "\t,;")}
    for number, line in enumerate(islice(read_lines(path, encoding), HEADER_WITHIN), 1):
        for delimiter, counts in filled.items():
            counts.append(_filled(line, delimiter))
            quoted = line.startswith('"') and line.endswith('"')
            yield Delimited(path, encoding, _cells(line, delimiter), number, delimiter, quoted), counts[:]


def _among_rows(filled: list[int]) -> bool:
    """Whether the lines just above the last look like rows of the same table, and so not like a title."""
    above = filled[-2 - _TITLE_LINES : -1]
    if filled[-1] > 1:
        return bool(above) and above[-1] >= filled[-1]
    return len(above) > _TITLE_LINES and all(above)


def find_header(path: Path, encoding: str, count_known: Callable[[list[str]], int]) -> Delimited | None:
    """The first line with the most wanted columns, under the separator that shows them. Lines above are titles."""
    best, best_count, best_filled = None, 0, 0
    for reading, filled in _readings(path, encoding):
        count = count_known(reading.header)
        if count == 0 or (count == 1 and _among_rows(filled)):  # a cell in a row may happen to say "text"
            continue
        # A title such as "Source" or "Source,Wikipedia" gives way to a header that closely follows it.
        after_title = (
            best is not None
            and best.header_line < reading.header_line
            and best.header != reading.header
            and filled[-1] > 1
            and (best_filled == 1 or not filled[-2])
            and sum(map(bool, filled[:-1])) <= _TITLE_LINES
        )
        if count > best_count or (count == best_count and after_title):
            best, best_count, best_filled = reading, count, filled[-1]
    return best


def likely_header(path: Path, encoding: str) -> list[str]:
    """For a message: the cells of the first of the widest early lines."""
    widest = max(_readings(path, encoding), key=lambda found: found[1][-1], default=None)
    return [cell.strip() for cell in widest[0].header if cell.strip()] if widest else []
