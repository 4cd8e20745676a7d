"""Which sentence of a row is the target, and sources made by jumbling it, which teach reordering."""

from collections.abc import Sequence
from random import Random
from typing import Any

from paraform.text.tags import BE, DO, HAVE, SUBORDINATORS

_JUMBLED_PAIRS = 0.08
_DROPPED = 0.25
_DROPPABLE = BE | DO | HAVE | {"that", "by", ",", "there", "which", "who"}
_OPENERS = SUBORDINATORS | set("in on at by for with from to that and but so which who the a , is was are were".split())


def choose_sides(row: dict[str, Any], rng: Random) -> tuple[str | None, str]:
    """The columns of the source and the target. None stands for the target, jumbled."""
    if not row["source"]:
        return None, "target"
    source, target = ("source", "target") if rng.random() < 0.5 else ("target", "source")
    return None if rng.random() < _JUMBLED_PAIRS else source, target


def jumble(words: Sequence[str], rng: Random) -> list[str]:
    """A few chunks in another order, less some of the words that a change of form adds. The last mark stays last."""
    end = len(words) - (words[-1] in (".", "?", "!"))
    if end < 2:
        return list(words)
    places = range(1, end)
    weights = [5 if words[place].lower() in _OPENERS else 1 for place in places]
    cuts = sorted({0, end, *rng.choices(places, weights, k=rng.randint(1, 1 + end // 5))})
    chunks = [words[start:stop] for start, stop in zip(cuts, cuts[1:], strict=False)]
    rng.shuffle(chunks)
    kept = [word for chunk in chunks for word in chunk if word.lower() not in _DROPPABLE or rng.random() > _DROPPED]
    return [*kept, *words[end:]] if kept else list(words)
