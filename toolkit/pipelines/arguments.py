"""Checks on the arguments that `Paraphraser` and `Editor` both take."""

import math
from collections.abc import Iterable
from typing import Any


def several(value: Any) -> tuple[Any, ...]:
    """None, one text or several, as a tuple. Anything else is kept whole, for the check that names it."""
    if value is None:
        return ()
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else (value,)


def check_number(name: str, value: Any, low: float, high: float = math.inf, kind: Any = int | float) -> None:
    if isinstance(value, bool) or not isinstance(value, kind) or not low <= value <= high:
        noun = "a whole number" if kind is int else "a number"
        raise ValueError(f"{name} must be {noun} from {low:,} to {high:,}, not {value!r}.")
