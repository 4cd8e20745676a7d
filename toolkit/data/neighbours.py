"""Sentences whose word sets are near by Jaccard distance: found by MinHash LSH, and then checked exactly."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

INDEX_FORMAT_VERSION = 1
MAX_DISTANCE = 0.5

# A pair at distance 0.45 shares a bucket 98 times in 100, and a pair at 0.8 does so 6 times.
_BANDS, _BAND_SIZE = 40, 4
# Mining reads no more of a sentence's buckets than this, which keeps it linear however many lines are alike.
_MOST_CANDIDATES = 8_000

Sentence = tuple[str, ...]


def jaccard_distance(first: Iterable[str], second: Iterable[str]) -> float:
    a, b = set(first), set(second)
    return 1 - len(a & b) / len(a | b)


def _ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each range(start, start + size), end to end."""
    ends = sizes.cumsum()
    return np.arange(sizes.sum()) + (starts - ends + sizes).repeat(sizes)


def _scramble(values: np.ndarray) -> np.ndarray:
    """SplitMix64's finaliser. Unlike a seeded generator, it is the same in every NumPy, as a saved index needs."""
    values = (values ^ values >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ values >> 27) * np.uint64(0x94D049BB133111EB)
    return values ^ values >> 31


def _band_keys(words: np.ndarray, starts: np.ndarray, bands: np.ndarray) -> np.ndarray:
    """[bands, sentences]: the band's number, and then a hash of its MinHashes. `words` are end to end."""
    distinct, places = np.unique(words, return_inverse=True)
    salts = np.arange(_BAND_SIZE, dtype=np.uint64)[:, None] + 1
    keys = []
    for chunk in np.array_split(bands.astype(np.uint64), min(len(bands), 1 + len(words) // 10_000)):
        hashes = _scramble(((chunk[:, None, None] * _BAND_SIZE + salts) << 32) + distinct.astype(np.uint64))
        least = np.minimum.reduceat(hashes.take(places, -1), starts, -1)
        keys.append(chunk[:, None] << 56 | _scramble(least).sum(1) >> 8)
    return np.concatenate(keys)


def _bits(words: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """A 64-bit sketch of each set. Two sets differ in at least as many words as their sketches do in bits."""
    return np.bitwise_or.reduceat(np.uint64(1) << (words % 64).astype(np.uint64), starts)


class NeighbourIndex:
    """`sentences` are the distinct ones, in order of first sight, and `counts` say how often each occurred.

    Two are neighbours if their distance is below `max_distance`. Recall falls off above the default.
    """

    def __init__(self, sentences: Iterable[Sequence[str]], max_distance: float = MAX_DISTANCE) -> None:
        self._hold(Counter(map(tuple, sentences)), max_distance)
        # Shuffled, so that a window on a bucket is a fair sample of it.
        shuffled = np.random.default_rng(0).permutation(len(self.sentences)).astype(np.int32)
        keys = _band_keys(self._words, self._starts, np.arange(_BANDS))[:, shuffled]
        order = keys.argsort(1, kind="stable")
        self._keys, self._members = np.take_along_axis(keys, order, 1).ravel(), shuffled[order].ravel()

    def _hold(self, counts: dict[Sentence, int], max_distance: float) -> None:
        if not counts or () in counts:
            raise ValueError("The corpus holds an empty sentence." if counts else "The corpus is empty.")
        if not 0 < max_distance < 1:
            raise ValueError(f"max_distance must be between 0 and 1, not {max_distance}.")
        self.sentences, self.counts = list(counts), np.array(list(counts.values()))
        self.max_distance = max_distance
        self._ids: dict[str, int] = {}
        sets = [[self._ids.setdefault(word, len(self._ids)) for word in dict.fromkeys(row)] for row in self.sentences]
        self._sizes = np.array([len(words) for words in sets])
        self._starts = self._sizes.cumsum() - self._sizes
        self._words = np.array([word for words in sets for word in words])
        self._sketches = _bits(self._words, self._starts)

    def _check(self, words: np.ndarray, sketch: np.ndarray, candidates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The candidates that are neighbours of the sorted set `words`, and their distances."""
        # With d words in just one of two sets, their distance is 2d / (d + the sum of their sizes).
        least = np.bitwise_count(self._sketches.take(candidates) ^ sketch)
        hopeful = least * (2 / self.max_distance - 1) < len(words) + self._sizes.take(candidates) + 1e-6
        candidates = np.sort(candidates[hopeful])
        if not len(candidates):
            return candidates, np.zeros(0)
        candidates = candidates[np.concatenate([[True], candidates[1:] != candidates[:-1]])]
        sizes = self._sizes[candidates]
        theirs = self._words[_ranges(self._starts[candidates], sizes)]
        common = words.take(words.searchsorted(theirs), mode="clip") == theirs
        shared = np.add.reduceat(common, sizes.cumsum() - sizes, dtype=np.int64)
        distances = 1 - shared / (len(words) + sizes - shared)
        near = distances < self.max_distance - 1e-9
        return candidates[near], distances[near]

    def search(self, sentence: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """All neighbours of any sentence, nearest first: their places in `sentences`, and their distances."""
        if not sentence:
            raise ValueError("The sentence is empty.")
        distinct, start = dict.fromkeys(sentence), np.zeros(1, np.int64)
        words = np.sort([self._ids.get(word, len(self._ids) + place) for place, word in enumerate(distinct)])
        keys = _band_keys(words, start, np.arange(_BANDS))[:, 0]
        first, last = self._keys.searchsorted(keys), self._keys.searchsorted(keys, "right")
        found, distances = self._check(words, _bits(words, start), self._members[_ranges(first, last - first)])
        order = distances.argsort(kind="stable")
        return found[order], distances[order]

    def mine(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each sentence, the places and distances of its other neighbours: a sample, where it has thousands."""
        count = len(self.sentences)
        buckets = np.empty((count, 3, _BANDS), np.int64)  # each one's start and size, and the sentence's place in it
        for band, keys in enumerate(self._keys.reshape(_BANDS, count)):
            first, last = keys.searchsorted(keys), keys.searchsorted(keys, "right")
            members = self._members[band * count : (band + 1) * count]
            buckets[members, :, band] = np.stack([band * count + first, last - first, np.arange(count) - first], 1)
        for place, (starts, sizes, own) in enumerate(buckets):
            if sizes.sum() > _MOST_CANDIDATES:
                window = _MOST_CANDIDATES // _BANDS
                while np.minimum(sizes, 2 * window).sum() <= _MOST_CANDIDATES:
                    window *= 2
                read = np.minimum(sizes, window)
                starts, sizes = starts + (own - window // 2).clip(0, sizes - read), read
            candidates = self._members.take(_ranges(starts, sizes))
            words = np.sort(self._words[self._starts[place] :][: self._sizes[place]])
            yield self._check(words, self._sketches[place], candidates[candidates != place])

    def pairs(self) -> Iterator[tuple[Sentence, Sentence]]:
        """Each mined pair once, with the earlier sentence first."""
        for place, (others, _) in enumerate(self.mine()):
            yield from ((self.sentences[place], self.sentences[other]) for other in others[others > place])

    def save(self, path: str | Path) -> None:
        text = np.frombuffer(json.dumps(self.sentences).encode(), np.uint8)
        arrays = {"sentences": text, "counts": self.counts, "keys": self._keys, "members": self._members}
        settings = {"index_format_version": str(INDEX_FORMAT_VERSION), "max_distance": str(self.max_distance)}
        try:
            save_file(arrays, path, settings)
        except SafetensorError as error:
            raise OSError(f"Could not save to {path}: {error}") from error

    @classmethod
    def load(cls, path: str | Path) -> Self:
        index = cls.__new__(cls)
        try:
            with safe_open(path, "np") as file:
                settings = file.metadata() or {}
                if int(settings["index_format_version"]) > INDEX_FORMAT_VERSION:
                    raise ValueError(f"{path} was written by a newer paraform. Upgrade to read it.")
                sentences = map(tuple, json.loads(file.get_tensor("sentences").tobytes()))
                counts = dict(zip(sentences, file.get_tensor("counts").tolist(), strict=True))
                index._hold(counts, float(settings["max_distance"]))
                index._keys, index._members = file.get_tensor("keys"), file.get_tensor("members")
        except (SafetensorError, KeyError) as error:
            raise OSError(f"{path} is damaged, or is not a neighbour index.") from error
        return index
