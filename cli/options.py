"""Arguments that commands and scripts share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from paraform.data.tables import FileOptions


def at_least(low: float, kind: type, most: float = float("inf")) -> Callable[[str], float]:
    def number(text: str) -> float:
        value = kind(text)
        if not low <= value <= most or value == float("inf"):
            bounds = "above 0" if 0 < low < 1e-6 else f"{low:g} or more"
            raise ArgumentTypeError(f"must be {bounds}{f' and at most {most:g}' * (most < float('inf'))}, not {text}")
        return value

    return number


def _column(text: str) -> tuple[str, str]:
    role, _, name = text.partition("=")
    if not role or not name:
        raise ArgumentTypeError(f"write ROLE=NAME, such as source=Sentence, not {text!r}")
    return role.strip().lower(), name


def add_file_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading files").add_argument
    add("--encoding", default="utf-8", help="of the files that are read (default: utf-8)")
    add(
        "--column",
        type=_column,
        action="append",
        default=[],
        metavar="ROLE=NAME",
        help="the file's name for a column, such as source=Sentence",
    )


def file_options(args: Namespace) -> "FileOptions":
    from paraform.data.tables import FileOptions

    return FileOptions(args.encoding, dict(args.column))
