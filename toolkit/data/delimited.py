"""The rows of a CSV or TSV file, and whether its quotes are quoting or text."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from paraform.data.lines import MAX_LINE, raw_lines

_QUOTED = re.compile(r'"[^"]*+(?:""[^"]*+)*+"')
_TSV_CELL = re.compile(rf"(?:^|\t)(?: *({_QUOTED.pattern})|([^\t]*))")
_BAD_QUOTE = 'A cell opens with " and does not close with one. Put the whole cell in quotes, and double each " in it.'


class Record(NamedTuple):
    number: int  # the line that it starts on
    cells: list[str]
    lines: list[str]
    error: str | None = None


@dataclass(frozen=True)
class Delimited:
    path: Path
    encoding: str
    header: list[str]
    header_line: int
    delimiter: str
    header_quoted: bool = False
    quoted: bool = True

    def records(self) -> Iterator[Record]:
        """Each row under the header. A quote that does not close costs its own line, and no other."""
        lines = islice(raw_lines(self.path, self.encoding), self.header_line, None)
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
        again: deque[str] = deque()
        number = self.header_line + 1

        def take() -> str:
            return again.popleft() if again else next(lines, "")

        def from_here(taken: list[str]) -> Iterator[str]:
            yield taken[0]
            for line in iter(take, ""):
                taken.append(line)
                yield line

        for line in iter(take, ""):
            taken, cells, error = [line], line.rstrip("\r\n").split(self.delimiter), None
            if self.quoted and '"' in line:
                try:
                    cells = next(
                        csv.reader(from_here(taken), delimiter=self.delimiter, skipinitialspace=True, strict=True)
                    )
                except csv.Error:
                    again.extendleft(reversed(taken[1:]))
                    taken, error = [line], _BAD_QUOTE
            yield Record(number, cells, taken, error)
            number += len(taken)

    def splits_prose(self, record: Record) -> bool:
        """Whether a separator outside quotes has a space after it, as a sentence's comma does."""
        return self.delimiter != "\t" and f"{self.delimiter} " in _QUOTED.sub("_", "".join(record.lines))

    def with_quoting_settled(self) -> "Delimited":
        """A TSV file may follow CSV's quoting or have none, and only the whole file tells which.

        It has quoting if a writer of such files would have put its quotes just where they are.
        """
        if self.delimiter != "\t" or self.header_quoted:
            return self
        plain = replace(self, quoted=False)
        if not any('"' in line for line in raw_lines(self.path, self.encoding)):
            return plain
        seen = self._quoting_signs()
        if "stray" in seen:
            return self if "doubled" in seen and "joins short lines" in seen else plain
        if "joins whole rows" in seen:
            if "doubled" in seen or (len(self.header) == 1 and "needless" not in seen):
                raise ValueError(
                    f'{self.path}, line {seen["joins whole rows"]}: it is unclear whether the " that opens a cell is '
                    "text or quotes several lines as one cell. Save the file as CSV or JSON Lines."
                )
            return plain
        if seen.keys() & {"doubled", "joins short lines", "holds a tab"} or "bare text" not in seen:
            return self
        # Excel also quotes each cell that holds a comma.
        return self if not seen.keys() & {"needless", "bare comma"} else plain

    def _quoting_signs(self) -> dict[str, int]:
        """What the file shows when it is read with quoting, each with the first line that shows it."""
        seen: dict[str, int] = {}
        width = len(self.header)
        for record in self.records():
            for sign in ["stray"] if record.error else _signs(record, width):
                seen.setdefault(sign, record.number)
        return seen


def _signs(record: Record, width: int) -> Iterator[str]:
    if len(record.lines) > 1:
        whole = all(line.count("\t") + 1 == width for line in record.lines if line.strip())
        yield "joins whole rows" if whole else "joins short lines" if len(record.cells) == width else "stray"
    elif len(record.cells) < width == record.lines[0].count("\t") + 1:  # quotes that pair up across two cells
        yield "stray"
    for quoted, bare in _TSV_CELL.findall("".join(record.lines).rstrip("\r\n")):
        if '"' in bare:
            yield "stray"
        elif "," in bare:
            yield from ("bare comma", "bare text")
        elif any(map(str.isalpha, bare)):
            yield "bare text"
        elif '"' in quoted[1:-1]:
            yield "doubled"
        elif "\t" in quoted:
            yield "holds a tab"
        elif len(quoted) > 2 and not re.search("[,;\r\n]", quoted):
            yield "needless"
