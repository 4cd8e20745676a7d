"""The n-gram baseline: interpolated modified Kneser-Ney (Chen and Goodman 1998).

NLTK's has one fixed discount and recounts at every query, which would make a weak and slow rival.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

START, END = "<s>", "</s>"


def _discounts(counts: Counter) -> list[float]:
    """For counts of 0, 1, 2, and 3 or more."""
    times = Counter(counts.values())
    if not all(times[count] for count in (1, 2, 3, 4)):
        return [0, 0.5, 1, 1.5]  # too little data to estimate them
    share = times[1] / (times[1] + 2 * times[2])
    return [0, *(max(0.1, count - (count + 1) * share * times[count + 1] / times[count]) for count in (1, 2, 3))]


class KneserNey:
    """`size` is the number of words that may come next, the end included."""

    def __init__(self, sentences: Iterable[Sequence[str]], size: int, order: int = 5) -> None:
        self.size, self.order = size, order
        self.counts: list[Counter] = [Counter() for _ in range(order)]  # by the length of the context
        for sentence in sentences:
            for gram in self._grams(sentence):
                self.counts[len(gram) - 1][gram] += 1
        # Below the top order, a gram counts the different words that it follows.
        for length in range(order - 1, 0, -1):
            self.counts[length - 1].update(gram[1:] for gram in self.counts[length])
        self.discounts = [_discounts(counts) for counts in self.counts]
        self.contexts: dict[tuple[str, ...], list[float]] = defaultdict(lambda: [0.0, 0.0])
        for counts, discounts in zip(self.counts, self.discounts, strict=True):
            for gram, count in counts.items():
                sums = self.contexts[gram[:-1]]
                sums[0] += count
                sums[1] += discounts[min(count, 3)]

    def _grams(self, sentence: Sequence[str]) -> list[tuple[str, ...]]:
        words = (START, *sentence, END)
        return [words[max(0, end - self.order) : end] for end in range(2, len(words) + 1)]

    def probability(self, gram: tuple[str, ...]) -> float:
        """Of the last word, after the others."""
        probability = 1 / self.size
        for length in range(len(gram)):
            tail = gram[-length - 1 :]
            if sums := self.contexts.get(tail[:-1]):
                count = self.counts[length][tail]
                probability = (count - self.discounts[length][min(count, 3)] + sums[1] * probability) / sums[0]
        return probability

    def log_likelihood(self, sentence: Sequence[str]) -> float:
        return sum(math.log(self.probability(gram)) for gram in self._grams(sentence))
