"""Self-BLEU as an `evaluate` module."""

from typing import Any

from paraform.metrics import base
from paraform.metrics.overlap import BLEU_SIGNATURE, corpus_bleu
from paraform.metrics.signatures import signature


class SelfBleu(base.TextMetric):
    """Corpus BLEU of predictions against their own sources: 100 means that they were copied.

    Takes `predictions` and `sources`. Gives `self_bleu`, from 0 to 100, and `signature`.
    """

    inputs = ("predictions", "sources")

    def _compute(self, predictions: list[str], sources: list[str], **_: Any) -> dict[str, Any]:
        return {"self_bleu": corpus_bleu(predictions, sources), "signature": signature(BLEU_SIGNATURE)}
