"""Training exemplars for a target sentence. A user's exemplar never matches exactly, so these do not either."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from paraform.text.tags import ANY_FORM, FUNCTION_WORDS, letter_tags, outline, tag_letters

_MINED, _NOISED, _OUTLINED = 0.36, 0.46, 0.09  # the rest are ANY_FORM
_EXACT = 0.25  # the share of noised exemplars whose function words stay
_SEARCHED = (10_000, 25_000, 50_000)
_TRIES = 4


class Sentence(NamedTuple):
    words: Sequence[str]  # folded
    tags: str  # a letter a word


def _outline(sentence: Sentence) -> tuple[str, ...]:
    return outline(sentence.words, letter_tags(sentence.tags))


class ExemplarMaker:
    """Makes four kinds: the target with noise, the pool's nearest by tags, any sentence with its outline, and none.

    Only an exemplar's function words and tags reach the models, so its other words do not matter.
    """

    def __init__(self, pool: Iterable[Sentence], word_noise: float) -> None:
        self.word_noise = word_noise
        self.texts: list[str] = []  # joined, since a list of words for each would take ten times the memory
        self.tags: list[str] = []
        self.by_length: dict[int, list[int]] = defaultdict(list)
        self.by_outline: dict[tuple[str, ...], list[int]] = defaultdict(list)
        self.by_tag: dict[str, list[str]] = defaultdict(list)
        for place, sentence in enumerate(pool):
            self.texts.append(" ".join(sentence.words))
            self.tags.append(sentence.tags)
            self.by_length[len(sentence.tags)].append(place)
            self.by_outline[_outline(sentence)].append(place)
            if place < 1_000 or place % 20 == 0:
                for word, tag in zip(*sentence, strict=True):
                    self.by_tag[tag].append(word)
        self.near_length: dict[int, tuple[list[int], list[str]]] = {}

    def _sentence(self, place: int) -> Sentence:
        return Sentence(self.texts[place].split(" "), self.tags[place])

    def noised(self, target: Sentence, rng: Random) -> Sentence:
        random, words, tags = rng.random, [], []
        swaps = 0.0 if random() < _EXACT else self.word_noise
        edits = random() * min(0.3, 0.02 * len(target.tags)) * (swaps > 0 or random() < 0.5)
        other = self._sentence(rng.randrange(len(self.tags)))
        for word, tag in zip(*target, strict=True):
            chance = random()
            if chance < edits * 2 / 3:  # an insertion or, with the next test, a substitution
                place = rng.randrange(len(other.tags))
                words.append(other.words[place])
                tags.append(other.tags[place])
            if not edits / 3 <= chance < edits:
                swap = word in FUNCTION_WORDS and word.isalpha() and random() < swaps and self.by_tag.get(tag)
                words.append(rng.choice(swap) if swap else word)
                tags.append(tag)
        return Sentence(words, "".join(tags)) if words else target

    def outlined(self, target: Sentence, rng: Random) -> Sentence:
        """Where no other sentence has the whole outline, one with its beginning and its last mark."""
        symbols = _outline(target)
        for size in range(len(symbols) - 1, min(3, len(symbols) - 1) - 1, -1):
            places = self.by_outline.get(symbols[:size] + symbols[-1:], ())
            if len(places) >= _TRIES:
                drawn = [rng.choice(places) for _ in range(3)]
                place = min(drawn, key=lambda place: abs(len(self.tags[place]) - len(target.tags)))
                if len(self.tags[place]) <= 1.3 * len(target.tags) + 4:  # a longer one would widen the whole batch
                    return self._sentence(place)
        return self.noised(target, rng)

    def _near(self, length: int) -> tuple[list[int], list[str]]:
        if length not in self.near_length:
            reach = 1 + length // 10
            places = [place for size in range(length - reach, length + reach + 1) for place in self.by_length[size]]
            Random(length).shuffle(places)
            self.near_length[length] = places, [self.tags[place] for place in places]
        return self.near_length[length]

    def mined(self, targets: Sequence[Sentence], rng: Random) -> list[Sentence]:
        """For targets of about one length: the nearest by tags, in a random part of the pool, on another topic."""
        places, tags = self._near(len(targets[0].tags))
        size = rng.choice(_SEARCHED)
        first = rng.randrange(max(1, len(places) - size))
        queries = [target.tags for target in targets]
        distances = cdist(queries, tags[first : first + size], scorer=Levenshtein.distance, dtype=np.uint8)
        return [self._nearest(target, row, places, first, rng) for target, row in zip(targets, distances, strict=True)]

    def _nearest(self, target: Sentence, distances: np.ndarray, places: list[int], first: int, rng: Random) -> Sentence:
        content = set(target.words) - FUNCTION_WORDS
        for _ in range(min(_TRIES, len(distances))):
            best = int(distances.argmin())
            found = self._sentence(places[first + best])
            if len(content.intersection(found.words)) < min(2, len(content)):
                return found
            distances[best] = 255
        return self.noised(target, rng)

    def __call__(self, targets: Sequence[Sentence], rng: Random) -> list[Sentence]:
        made: dict[int, Sentence] = {}
        to_mine: dict[int, list[int]] = defaultdict(list)
        for index, target in enumerate(targets):
            kind = rng.random()
            if kind < _MINED:
                to_mine[len(target.tags)].append(index)
            elif kind < _MINED + _NOISED + _OUTLINED:
                made[index] = (self.noised if kind < _MINED + _NOISED else self.outlined)(target, rng)
            else:
                made[index] = Sentence(ANY_FORM[0], tag_letters(ANY_FORM[1]))
        for indexes in to_mine.values():
            made |= zip(indexes, self.mined([targets[index] for index in indexes], rng), strict=True)
        return [made[index] for index in range(len(targets))]
