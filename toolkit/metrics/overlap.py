"""BLEU on paraform's words, from statistics for each sentence, so that resampling is cheap."""

from collections.abc import Sequence

import numpy as np
import sacrebleu
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.helpers import extract_all_word_ngrams

from paraform.text.words import folded_words

ORDER = 4
BLEU_STATISTICS = 2 + 2 * ORDER
BLEU_SIGNATURE = f"bleu:corpus|smooth:exp|eff:yes|sacrebleu:{sacrebleu.__version__}"


def bleu_statistics(prediction: Sequence[str], reference: Sequence[str]) -> list[int]:
    """For two lists of words: their lengths, the matched n-grams of each order, and the predicted ones."""
    ours, theirs = (extract_all_word_ngrams(" ".join(words), 1, ORDER)[0] for words in (prediction, reference))
    matched = [0] * ORDER
    for ngram in ours.keys() & theirs.keys():
        matched[len(ngram) - 1] += min(ours[ngram], theirs[ngram])
    return [len(prediction), len(reference), *matched, *(max(0, len(prediction) - n) for n in range(ORDER))]


def bleu_from_statistics(totals: Sequence[float] | np.ndarray) -> float:
    """Orders of which the whole corpus has no n-gram are left out, so that `Go home.` scores 100 against itself."""
    length, reference_length, *counts = map(int, totals)
    bleu = BLEU.compute_bleu(counts[:ORDER], counts[ORDER:], length, reference_length, "exp", effective_order=True)
    return min(100.0, bleu.score)


def corpus_bleu(predictions: Sequence[str], references: Sequence[str]) -> float:
    """From 0 to 100. Raw and Penn-tokenised text give the same score."""
    if len(predictions) != len(references):
        raise ValueError(f"There are {len(predictions):,} predictions and {len(references):,} references.")
    totals = np.zeros(BLEU_STATISTICS, dtype=np.int64)
    for prediction, reference in zip(predictions, references, strict=True):
        totals += bleu_statistics(folded_words(prediction), folded_words(reference))
    return bleu_from_statistics(totals)
