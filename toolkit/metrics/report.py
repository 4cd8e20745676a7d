"""Every score for several systems on the same rows, in one pass and constant memory."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from paraform.metrics.bootstrap import CONFIDENCE, Bootstrap, interval, p_value
from paraform.metrics.overlap import BLEU_SIGNATURE, BLEU_STATISTICS, bleu_from_statistics, bleu_statistics
from paraform.metrics.signatures import signature
from paraform.metrics.stemmed import METEOR_SIGNATURE, ROUGE_NAMES, ROUGE_SIGNATURE, meteor_score, rouge_scores
from paraform.metrics.syntax import Sentence, Syntax, syntactic_distance

_MEANS = (*ROUGE_NAMES, "meteor_nltk", "st_reference", "st_exemplar")
HEADINGS = {
    "bleu": "BLEU",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "rougeL_paper": "ROUGE-L paper",
    "meteor_nltk": "METEOR NLTK",
    "self_bleu": "self-BLEU",
    "st_reference": "ST ref.",
    "st_exemplar": "ST exem.",
}
_CHUNK = 250


@dataclass
class Example:
    """A row of a benchmark, with each system's output for it."""

    outputs: list[Sentence]
    reference: Sentence
    source: Sentence | None = None
    exemplar: Sentence | None = None


def _statistics(output: Sentence, example: Example) -> list[float]:
    """BLEU's counts, self-BLEU's, and `_MEANS`. NaN marks what cannot be measured, and spreads to the total."""

    def bleu(other: Sentence | None) -> Sequence[float]:
        if other is None or other.lacks_words or output.lacks_words:
            return [np.nan] * BLEU_STATISTICS
        return bleu_statistics(output.words, other.words)

    pair = output.words, example.reference.words
    overlap = [*rouge_scores(*pair), meteor_score(*pair)]
    if output.lacks_words or example.reference.lacks_words:
        overlap = [np.nan] * len(overlap)
    distances = [syntactic_distance(output, to) if to else np.nan for to in (example.reference, example.exemplar)]
    return [*bleu(example.reference), *bleu(example.source), *overlap, *distances]


def _scores(totals: np.ndarray, rows: np.ndarray) -> dict[str, np.ndarray]:
    bleu, self_bleu, sums = np.split(totals, [BLEU_STATISTICS, 2 * BLEU_STATISTICS], axis=1)
    scores = dict(zip(_MEANS, sums.T / rows, strict=True))
    for name, counts in (("bleu", bleu), ("self_bleu", self_bleu)):
        if not np.isnan(counts).any():
            scores[name] = np.array([bleu_from_statistics(row) for row in counts.tolist()])
    return {name: scores[name] for name in HEADINGS if name in scores and not np.isnan(scores[name][0])}


@dataclass
class Report:
    rows: int
    signature: str
    samples: list[dict[str, np.ndarray]]  # for each system and metric: the score, followed by its resamples

    def scores(self, system: int) -> dict[str, Any]:
        """Each metric (None where the data lacks what it needs), and their `intervals`."""
        samples = self.samples[system]
        scores = {name: float(samples[name][0]) if name in samples else None for name in HEADINGS}
        return {**scores, "intervals": {name: interval(values) for name, values in samples.items()}}

    def compare(self, system: int, against: int) -> dict[str, dict[str, Any]]:
        ours, theirs = self.samples[system], self.samples[against]
        differences = {name: ours[name] - theirs[name] for name in ours if name in theirs}
        return {
            name: {"difference": float(values[0]), "interval": interval(values), "p": p_value(values)}
            for name, values in differences.items()
        }


def score_examples(examples: Iterable[Example], syntax: Syntax, resamples: int = 1000, seed: int = 0) -> Report:
    remaining, bootstrap = iter(examples), None
    while chunk := list(islice(remaining, _CHUNK)):
        syntax.add_trees([text for row in chunk for text in (*row.outputs, row.reference, row.exemplar) if text])
        statistics = np.array([[_statistics(output, row) for output in row.outputs] for row in chunk])
        bootstrap = bootstrap or Bootstrap(statistics.shape[1:], resamples, seed)
        bootstrap.add(statistics)
    if bootstrap is None:
        raise ValueError("There are no rows to score.")
    totals, rows = bootstrap.totals()
    resampling = f"bootstrap:poisson-{resamples}|confidence:{CONFIDENCE}|seed:{seed}"
    return Report(
        int(rows[0]),
        signature(BLEU_SIGNATURE, ROUGE_SIGNATURE, METEOR_SIGNATURE, syntax.signature, resampling),
        [_scores(system, rows) for system in totals.swapaxes(0, 1)],
    )
