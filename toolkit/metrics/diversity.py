"""How varied a set of generated sentences is."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import datasets
import evaluate

from paraform.text.words import folded_words

_USAGE = """
Args:
    predictions: The sentences. Case and spacing are ignored.
    corpus: Optional: the sentences that the model learnt from, or edited.
Returns:
    entropy: Of the words, in bits. It grows with the number of sentences, so compare sets of one size.
    distinct: The number of different sentences, as a percentage of all.
    novel: With `corpus`: the same, counting only those that it lacks.
"""


class Diversity(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(predictions=datasets.Value("string"))
        return evaluate.MetricInfo(description=__doc__, citation="", inputs_description=_USAGE, features=features)

    def _compute(self, predictions: Sequence[str], corpus: Iterable[str] | None = None) -> dict[str, float]:
        if not predictions:
            raise ValueError("There are no sentences to score.")
        sentences = [tuple(folded_words(text)) for text in predictions]
        counts = Counter(word for words in sentences for word in words)
        total, distinct = counts.total(), set(sentences)
        scores = {
            "entropy": math.fsum(count / total * math.log2(total / count) for count in counts.values()),
            "distinct": 100 * len(distinct) / len(sentences),
        }
        if corpus is not None:
            novel = distinct.difference(tuple(folded_words(text)) for text in corpus)
            scores["novel"] = 100 * len(novel) / len(sentences)
        return scores
