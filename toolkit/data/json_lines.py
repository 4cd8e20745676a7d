"""The objects of a JSON Lines file."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from paraform.data.lines import read_lines

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_NOT_AN_OBJECT = "It is not a JSON object. A JSON Lines file has one object on each line."


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise KeyError
    return found


# pandas writes NaN for an empty cell.
_VALUES = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_constant=lambda name: None)
_AS_WRITTEN = json.JSONDecoder(parse_float=str, parse_constant=lambda name: None)


def parse_object(line: str, is_text: Callable[[str], bool] = lambda name: False) -> dict[str, Any]:
    """Under a key that `is_text`, a number is kept as it is written, so that 3.10 stays "3.10"."""
    try:
        value = _VALUES.decode(line)
        if _SURROGATE_ESCAPE.search(line):
            json.dumps(value, ensure_ascii=False).encode()
    except KeyError:
        raise ValueError("It has the same key twice.") from None
    except UnicodeError:
        raise ValueError("It holds half of a character (a lone surrogate).") from None
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise ValueError(_NOT_AN_OBJECT)
    for name in [name for name, item in value.items() if isinstance(item, float) and is_text(name)]:
        value[name] = _AS_WRITTEN.decode(line)[name]
    return value


def read_objects(
    path: Path, encoding: str, is_text: Callable[[str], bool]
) -> Iterator[tuple[int, dict[str, Any], str | None]]:
    """For each line that is not blank: its number, its object, and why it has none if so."""
    first = True
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        if first and (line.lstrip().startswith("[") or line.strip() == "{"):  # one JSON value, over the whole file
            raise ValueError(f"{path}, line {number}: {_NOT_AN_OBJECT}")
        first = False
        try:
            yield number, parse_object(line, is_text), None
        except ValueError as error:
            yield number, {}, str(error)
