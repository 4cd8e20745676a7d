"""Parsing and tagging by the nearest neighbour of the same length (Chen et al. 2019, Table 5)."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from paraform.text.trees import Tree

LONGEST = 30


class NeighbourTask:
    """A query takes the tree and tags of one candidate. Scores are `f1` and `tag_accuracy`, from 0 to 100.

    `sentences` holds the queries, then the candidates. A query with no candidate of its length is left out.
    """

    def __init__(self, queries: Sequence[Tree], candidates: Sequence[Tree]) -> None:
        candidates = [tree for tree in candidates if len(tree.tags()) <= LONGEST]
        by_length: dict[int, list[int]] = defaultdict(list)
        for index, tree in enumerate(candidates):
            by_length[len(tree.tags())].append(index)
        self.queries = [tree for tree in queries if len(tree.tags()) in by_length]
        if not self.queries:
            raise ValueError(f"There are too few trees: no two of up to {LONGEST} words have the same length.")
        self.sentences = [tree.words() for tree in (*self.queries, *candidates)]
        self._choices = [np.array(by_length[len(tree.tags())]) + len(self.queries) for tree in self.queries]
        parts = [(Counter(tree.spans()), tree.tags()) for tree in (*self.queries, *candidates)]
        # For each query, [its candidates, 4]: twice the shared brackets, all brackets, shared tags, words.
        self._counts = [
            np.array(
                [
                    (2 * (spans & other).total(), spans.total() + other.total(), sum(map(str.__eq__, tags, theirs)))
                    + (len(tags),)
                    for other, theirs in map(parts.__getitem__, choices)
                ]
            )
            for (spans, tags), choices in zip(parts, self._choices, strict=False)
        ]

    @staticmethod
    def _scores(chosen: Sequence[np.ndarray]) -> dict[str, float]:
        shared, brackets, right, words = np.sum(chosen, 0).tolist()
        return {"f1": 100 * shared / max(1, brackets), "tag_accuracy": 100 * right / words}

    def nearest(self, vectors: np.ndarray) -> dict[str, float]:
        """By cosine, with a vector for each of `sentences`."""
        unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
        picks = [(unit[choices] @ unit[query]).argmax() for query, choices in enumerate(self._choices)]
        return self._scores([counts[pick] for counts, pick in zip(self._counts, picks, strict=True)])

    def random(self) -> dict[str, float]:
        """From the expected counts of a uniform choice."""
        return self._scores([counts.mean(0) for counts in self._counts])

    def best(self) -> dict[str, float]:
        """Each query takes its best candidate for each score."""
        by_f1 = [counts[(counts[:, 0] / counts[:, 1].clip(1)).argmax()] for counts in self._counts]
        by_tags = [counts[counts[:, 2].argmax()] for counts in self._counts]
        return {"f1": self._scores(by_f1)["f1"], "tag_accuracy": self._scores(by_tags)["tag_accuracy"]}
