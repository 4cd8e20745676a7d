"""Bytes to lines: the one place where a user's text file is opened."""

import codecs
from collections.abc import Iterator
from pathlib import Path

MAX_LINE = 1_000_000
BYTE_ORDER_MARK = "\ufeff"

_OFFICE_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers", ".docx", ".pdf")


def raw_lines(path: str | Path, encoding: str = "utf-8") -> Iterator[str]:
    """Each line, with whichever line end it has."""
    if Path(path).suffix.lower() in _OFFICE_SUFFIXES:
        raise ValueError(f"{path} is not a text file. Save it as CSV or plain text, in UTF-8.")
    try:
        "".encode(codecs.lookup(encoding).name)
    except LookupError:
        raise ValueError(f"--encoding {encoding} is not an encoding that Python knows.") from None
    advice = f"{path} is not {encoding} text. Name its encoding with --encoding, such as cp1252 or utf-16."
    with open(path, encoding=encoding, newline="") as file:
        try:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 4), ""), 1):
                line = line.removeprefix(BYTE_ORDER_MARK)  # on any line: files joined with `cat` keep theirs
                if "\0" in line:
                    raise ValueError(advice)
                if len(line) > MAX_LINE and len(line.rstrip("\r\n")) > MAX_LINE:
                    raise ValueError(f"{path}, line {number}: it is over the limit of {MAX_LINE:,} characters.")
                if line:
                    yield line
        except UnicodeError:
            raise ValueError(advice) from None


def read_lines(path: str | Path, encoding: str = "utf-8") -> Iterator[str]:
    """Each line, blank ones too, without its line end."""
    return (line.rstrip("\r\n") for line in raw_lines(path, encoding))
