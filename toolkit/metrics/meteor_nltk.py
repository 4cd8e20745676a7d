"""NLTK's METEOR as an `evaluate` module."""

from statistics import fmean
from typing import Any

from paraform.metrics import base
from paraform.metrics.signatures import signature
from paraform.metrics.stemmed import METEOR_SIGNATURE, meteor_score
from paraform.text.words import folded_words


class MeteorNltk(base.TextMetric):
    """NLTK's METEOR with the weights of METEOR 1.5 and no synonyms. It is not the Java tool's score.

    Takes `predictions` and `references`. Gives `meteor_nltk`, from 0 to 100, and `signature`.
    """

    def _compute(self, predictions: list[str], references: list[str], **_: Any) -> dict[str, Any]:
        scores = map(meteor_score, map(folded_words, predictions), map(folded_words, references))
        return {"meteor_nltk": fmean(scores), "signature": signature(METEOR_SIGNATURE)}
