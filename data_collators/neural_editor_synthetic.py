"""Made-up prototypes for real sentences, so that the editor learns small edits that leave the rest in place."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from random import Random

from lemminflect import getAllLemmas

from paraform.data.neighbours import Sentence
from paraform.text.tags import is_content

_SAMPLE = 60_000
_SPANS = (1, 1, 1, 1, 1, 2, 2, 2, 3, 3)
_CHANGES = (1, 1, 1, 1, 1, 1, 2, 2, 3)
_TRIES = 5
_EDGE = ""
_PARTICLES = {"not", "never", "all", "please", "also"}
_NATURAL_SHARE = 0.45


@cache
def _is_modifier(word: str) -> bool:
    kinds = getAllLemmas(word).keys()
    return word in _PARTICLES or "ADV" in kinds or ("ADJ" in kinds and "VERB" not in kinds) or word.endswith("lly")


class PrototypeMaker:
    """Removes, adds or swaps a few words. A prototype should read well, as a user's will, so a change is sought
    that leaves words side by side as they have been seen in `sentences`."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sample = sentences[:: 1 + len(sentences) // _SAMPLE]
        self.adjacent: set[tuple[str, str]] = set()
        between: dict[tuple[str, str], list[Sentence]] = defaultdict(list)
        for sentence in self.sample:
            words = (_EDGE, *sentence, _EDGE)
            self.adjacent.update(zip(words, words[1:], strict=False))
            for size in (1, 2, 3):
                for start in range(1, len(words) - size):
                    if size == 1 or (start + len(words)) % size == 0:  # short spans are the more likely to fit
                        between[words[start - 1], words[start + size]].append(words[start : start + size])
        self.between = dict(between)

    def _natural_changes(self, words: list[str], rng: Random) -> list[tuple[int, int, Sentence]]:
        """Those that people most often ask for: a modifier or a list's item, more or fewer."""
        changes: list[tuple[int, int, Sentence]] = []
        for place in range(1, len(words) - 1):
            before, word, after = words[place - 1 : place + 2]
            if _is_modifier(word) and (is_content(after) or (before, after) in self.adjacent):
                changes += [(place, place + 1, ())] * (3 if word.endswith("ly") else 1)
            if word == "and" and is_content(before) and is_content(after):
                changes += [rng.choice([(place - 1, place + 1, ()), (place, place + 2, ())])] * 2
        place = rng.randrange(1, len(words) - 1)
        before, word, after = words[place - 1 : place + 2]
        other = rng.choice(self.between.get((before, after), [(word,)]))
        if is_content(word) and is_content(other[0]) and word not in other:
            link = "," if after in ("and", ",") else "and"
            changes.append(rng.choice([(place, place, (*other, link)), (place + 1, place + 1, (link, *other))]))
        return changes

    def _change(self, words: list[str], rng: Random) -> tuple[int, int, Sentence]:
        """A span of `words`, which has an edge at each end, and what to put in its place."""
        if len(words) > 5 and rng.random() < _NATURAL_SHARE and (changes := self._natural_changes(words, rng)):
            return rng.choice(changes)
        kind, random = rng.random(), rng.random
        removing, adding = kind < 0.4 and len(words) > 3, kind > 0.72
        for _ in range(_TRIES):
            size = 0 if adding else min(_SPANS[int(random() * len(_SPANS))], max(1, len(words) - 4))
            start = 1 + int(random() * (len(words) - 1 - size))
            sides = words[start - 1], words[start + size]
            if removing:
                if sides in self.adjacent or sides[0] in ("a", "an"):
                    break
            elif spans := self.between.get(sides):
                span = spans[int(random() * len(spans))]
                if span[0] not in words and (adding or len(span) == size or random() < 0.3):
                    return start, start + size, span
        return start, start + size, () if removing else (rng.choice(rng.choice(self.sample)),)

    def __call__(self, target: Sentence, rng: Random) -> tuple[Sentence, list[str]]:
        """A prototype, and the words that must be inserted into it, some of which it may hold elsewhere."""
        words, inserted = [_EDGE, *target, _EDGE], []
        for _ in range(rng.choice(_CHANGES)):
            start, end, span = self._change(words, rng)
            inserted += [word for word in words[start:end] if word in target and word not in span]
            words[start:end] = span
            if words[start - 1] in ("a", "an") and words[start]:
                words[start - 1] = "an" if words[start][0] in "aeiou" else "a"
        return tuple(words[1:-1]), inserted
