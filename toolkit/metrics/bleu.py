"""BLEU as an `evaluate` module."""

from typing import Any

from paraform.metrics import base
from paraform.metrics.overlap import BLEU_SIGNATURE, corpus_bleu
from paraform.metrics.signatures import signature


class Bleu(base.TextMetric):
    """Corpus BLEU on lower-cased Penn words.

    Takes `predictions` and `references`. Gives `bleu`, from 0 to 100, and `signature`.
    """

    def _compute(self, predictions: list[str], references: list[str], **_: Any) -> dict[str, Any]:
        return {"bleu": corpus_bleu(predictions, references), "signature": signature(BLEU_SIGNATURE)}
