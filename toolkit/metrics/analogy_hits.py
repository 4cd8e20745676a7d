"""How often the answer to an analogy is among a model's first outputs."""

from collections.abc import Sequence

import datasets
import evaluate

from paraform.text.words import folded_words

_USAGE = """
Args:
    predictions: For each question, its outputs, best first.
    references: The answers. A hit is an exact match but for case and spacing.
    top: The ranks to report (default: 1 and 10).
Returns:
    top1, top10 and so on, as percentages.
"""


class AnalogyHits(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        features = datasets.Features(predictions=datasets.List(text), references=text)
        return evaluate.MetricInfo(description=__doc__, citation="", inputs_description=_USAGE, features=features)

    def _compute(
        self, predictions: Sequence[Sequence[str]], references: Sequence[str], top: Sequence[int] = (1, 10)
    ) -> dict[str, float]:
        if not references:
            raise ValueError("There are no questions to score.")
        matches = [
            [folded_words(output) == folded_words(answer) for output in outputs]
            for outputs, answer in zip(predictions, references, strict=True)
        ]
        return {f"top{rank}": 100 * sum(any(row[:rank]) for row in matches) / len(matches) for rank in top}
