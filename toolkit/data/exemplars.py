"""Mining exemplars: sentences with a reference's form and another meaning (Chen et al. 2019, section 6.2)."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from paraform.text.tags import is_content
from paraform.text.words import fold

Tagged = tuple[Sequence[str], Sequence[str]]  # words, and their tags

_TABLE_BYTES = 32_000_000


def nearest_by_tags(queries: Sequence[Sequence[str]], pool: Sequence[Sequence[str]]) -> Iterator[Iterator[int]]:
    """For each query, the pool's indexes from the nearest by edit distance over tags. Ties keep the pool's order."""
    letters: dict[str, str] = {}

    def spell(tags: Sequence[str]) -> str:
        return "".join([letters.get(tag) or letters.setdefault(tag, chr(len(letters) + 1)) for tag in tags])

    def nearest_first(distances: np.ndarray) -> Iterator[int]:
        for distance in range(int(distances.min()), int(distances.max()) + 1):
            yield from np.flatnonzero(distances == distance).tolist()

    spelled = [spell(tags) for tags in pool]
    step = max(1, _TABLE_BYTES // len(pool))
    for start in range(0, len(queries), step):
        chunk = [spell(tags) for tags in queries[start : start + step]]
        # The cutoff keeps every distance within a byte.
        yield from map(
            nearest_first, cdist(chunk, spelled, scorer=Levenshtein.distance, score_cutoff=254, dtype=np.uint8)
        )


def says_something_else(reference: Iterable[str], candidate: Iterable[str]) -> bool:
    """For folded words: the two share at most one content word, and differ in more than punctuation."""
    ours, theirs = ({word for word in words if word[:1].isalnum()} for words in (reference, candidate))
    return ours != theirs and sum(map(is_content, ours & theirs)) <= 1


def mine_exemplars(references: Sequence[Tagged], pool: Sequence[Tagged]) -> list[int]:
    """For each reference, the index of the pool's nearest sentence by tags that shares at most one content word.

    A sentence is used once. Where the pool is too small for that it is used again, and where no sentence is far
    enough in meaning, the nearest that is not the reference itself is taken.
    """
    if not pool:
        raise ValueError("The pool of exemplars is empty.")
    folded: dict[int, tuple[str, ...]] = {}
    used: set[tuple[str, ...]] = set()

    def choose(words: tuple[str, ...], order: Iterator[int]) -> int:
        fallbacks: dict[int, int] = {}
        for index in order:
            candidate = folded.get(index) or folded.setdefault(index, tuple(map(fold, pool[index][0])))
            if not says_something_else(words, candidate):
                fallbacks.setdefault(2 if candidate == words else 1, index)
            elif candidate in used:
                fallbacks.setdefault(0, index)
            else:
                used.add(candidate)
                return index
        return fallbacks[min(fallbacks)]

    orders = nearest_by_tags([tags for _, tags in references], [tags for _, tags in pool])
    return [choose(tuple(map(fold, words)), order) for (words, _), order in zip(references, orders, strict=True)]
