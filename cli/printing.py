"""Tables of figures for a terminal."""

from collections.abc import Sequence


def format_table(rows: Sequence[Sequence[str]]) -> str:
    """The first column is aligned left, and the rest right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join("  ".join([title.ljust(first), *map(str.rjust, cells, widths)]).rstrip() for title, *cells in rows)
