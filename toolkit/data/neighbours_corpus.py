"""Users' files as the Neural Editor's training data: sentences, each with the prototypes that it may come from."""

import sys
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from paraform.data.neighbours import NeighbourIndex, Sentence, jaccard_distance
from paraform.data.tables import FileOptions, Table, read_sentences
from paraform.text.words import folded_words

LONGEST = 40
_DRAWS = 32


def _words(text: str) -> Sentence:
    # The One Billion Word corpus writes "didn 't". Interning keeps one copy of each word.
    return tuple(map(sys.intern, folded_words(text.replace("n 't", " n't"))))


def _fitting(path: str | Path, rows: list[tuple[Sentence, ...]], longest: int) -> list[tuple[Sentence, ...]]:
    if not rows:
        raise ValueError(f"The corpus {path} is empty.")
    kept = [row for row in rows if all(0 < len(sentence) <= longest for sentence in row)]
    if not kept:
        raise ValueError(f"Every row of {path} has more than {longest} words. Put one sentence on each line.")
    if len(kept) < len(rows):
        print(f"{path}: left out {len(rows) - len(kept):,} rows of more than {longest} words.", file=sys.stderr)
    return kept


def corpus_of(name: str | Path, lines: Iterable[str], longest: int = LONGEST) -> list[Sentence]:
    return [row[0] for row in _fitting(name, [(_words(line),) for line in lines], longest)]


def read_corpus(path: str | Path, options: FileOptions | None = None, longest: int = LONGEST) -> list[Sentence]:
    return corpus_of(path, read_sentences(path, options), longest)


def read_pairs(path: str | Path, options: FileOptions | None, longest: int = LONGEST) -> list[tuple[Sentence, ...]]:
    sides = ["source", "target"]
    rows = Table(path, sides, options=options).complete_rows()
    return _fitting(path, [tuple(_words(row.cells[side]) for side in sides) for row in rows], longest)


@dataclass
class EditCorpus:
    """`prototypes[i]` holds places in `sentences`, from which a prototype of sentence i is drawn uniformly.

    Each method that adds sentences returns their places, one for each line.
    """

    sentences: list[Sentence] = field(default_factory=list)
    prototypes: list[Sequence[int]] = field(default_factory=list)

    def add(self, sentences: Sequence[Sentence]) -> list[int]:
        """Sentences with no prototypes."""
        self.sentences += sentences
        self.prototypes += [()] * len(sentences)
        return list(range(len(self.sentences) - len(sentences), len(self.sentences)))

    def add_pairs(self, pairs: Sequence[tuple[Sentence, ...]], max_distance: float) -> list[int]:
        """Each side is the other's prototype, if they are near enough for one to be an edit of the other."""
        places = self.add([sentence for pair in pairs for sentence in pair])
        for first, pair in zip(places[::2], pairs, strict=True):
            if jaccard_distance(*pair) < max_distance:
                self.prototypes[first : first + 2] = (first + 1,), (first,)
        return places

    def add_neighbours(
        self,
        files: Sequence[Sequence[Sentence]],
        held_out: Sequence[Sentence],
        max_distance: float,
        closeness: float = 0.0,
        seed: int = 0,
    ) -> list[list[int]]:
        """Mine `files` together. The last list is for `held_out`, whose prototypes come from them too.

        A neighbour is drawn in proportion to its count times exp(-closeness * distance).
        """
        index = NeighbourIndex((sentence for file in files for sentence in file), max_distance)
        rng, offset = np.random.default_rng(seed), len(self.sentences)
        places = dict(zip(index.sentences, self.add(index.sentences), strict=True))

        def draw(neighbours: np.ndarray, counts: np.ndarray, distances: np.ndarray) -> Sequence[int]:
            totals = (counts * np.exp(-closeness * distances)).cumsum()
            drawn = neighbours[totals.searchsorted(rng.random(_DRAWS) * totals[-1], "right")]
            return array("i", (offset + drawn).tolist())

        related = False
        for place, (others, distances) in enumerate(index.mine()):
            related |= len(others) > 0
            if len(others) or index.counts[place] > 1:
                # A line's other copies are among its prototypes, just as a new line may have copies in the corpus.
                counts = np.append(index.counts[others], index.counts[place] - 1)
                self.prototypes[offset + place] = draw(np.append(others, place), counts, np.append(distances, 0))
        if not related and not any(self.prototypes[:offset]):
            raise ValueError(
                f"The corpus has no neighbours: no two of its {len(places):,} different sentences are at a Jaccard "
                f"distance below {max_distance:g}. Bring more sentences, or ones that are more alike."
            )
        extra = self.add(held_out)
        for place in extra:
            found, distances = index.search(self.sentences[place])
            if len(found):
                self.prototypes[place] = draw(found, index.counts[found], distances)
        return [*([places[sentence] for sentence in file] for file in files), extra]

    def count_words(self, places: Sequence[int]) -> Counter[str]:
        return Counter(word for place in places for word in self.sentences[place])
