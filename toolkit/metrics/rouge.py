"""ROUGE as an `evaluate` module."""

from typing import Any

import numpy as np

from paraform.metrics import base
from paraform.metrics.signatures import signature
from paraform.metrics.stemmed import ROUGE_NAMES, ROUGE_SIGNATURE, rouge_scores
from paraform.text.words import folded_words


class Rouge(base.TextMetric):
    """Stemmed ROUGE: the mean of the sentences' F scores.

    Takes `predictions` and `references`. Gives `rouge1`, `rouge2`, `rougeL` and `rougeL_paper`, from 0 to 100, and
    `signature`. `rougeL_paper` is the ROUGE-L of papers on controlled paraphrasing, which runs about 6 higher.
    """

    def _compute(self, predictions: list[str], references: list[str], **_: Any) -> dict[str, Any]:
        rows = list(map(rouge_scores, map(folded_words, predictions), map(folded_words, references)))
        means = dict(zip(ROUGE_NAMES, np.mean(rows, 0).tolist(), strict=True))
        return {**means, "signature": signature(ROUGE_SIGNATURE)}
