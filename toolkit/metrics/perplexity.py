"""Perplexity from the log-likelihoods of sentences, so that a mixture or a lower bound is scored like any model."""

import math
from collections.abc import Sequence

import datasets
import evaluate

_USAGE = """
Args:
    predictions: The natural log of each sentence's probability, its end included.
    references: The sentences, with their tokens separated by spaces. Each has one more token, for its end.
Returns:
    perplexity, and the number of tokens.
"""


class Perplexity(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(predictions=datasets.Value("float64"), references=datasets.Value("string"))
        return evaluate.MetricInfo(description=__doc__, citation="", inputs_description=_USAGE, features=features)

    def _compute(self, predictions: Sequence[float], references: Sequence[str]) -> dict[str, float]:
        if not references:
            raise ValueError("There are no sentences to score.")
        if wrong := [value for value in predictions if value is None or not value <= 0]:
            raise ValueError(f"A log-likelihood is at most 0, not {wrong[0]}. Is it a loss, or a probability?")
        tokens = sum(len(sentence.split()) + 1 for sentence in references)
        loss = -math.fsum(predictions) / tokens
        return {"perplexity": math.exp(loss) if loss < 700 else math.inf, "tokens": tokens}
