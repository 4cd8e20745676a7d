"""ROUGE and METEOR for one sentence. Both match Porter stems, and neither needs NLTK's data."""

from collections.abc import Sequence
from functools import lru_cache
from importlib.metadata import version
from types import SimpleNamespace

from nltk.stem.porter import PorterStemmer
from nltk.translate.meteor_score import single_meteor_score
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.scoring import fmeasure
from rouge_score.tokenize import tokenize

ROUGE_NAMES = ("rouge1", "rouge2", "rougeL", "rougeL_paper")
_WEIGHT = 1.2
_METEOR = {"alpha": 0.85, "beta": 0.2, "gamma": 0.6}  # those of METEOR 1.5 for English

ROUGE_SIGNATURE = f"rouge:mean-f|stem:porter|rougeL_paper:weight-{_WEIGHT}|rouge-score:{version('rouge-score')}"
METEOR_SIGNATURE = "|".join(
    ["meteor:nltk", "match:exact+stem", "wordnet:no", *(f"{k}:{v}" for k, v in _METEOR.items())]
    + [f"nltk:{version('nltk')}"]
)

_STEMMER = SimpleNamespace(stem=lru_cache(20_000)(PorterStemmer().stem))  # uncached, it takes most of the time
_NO_SYNONYMS = SimpleNamespace(synsets=lambda word: ())
_ROUGE = RougeScorer(ROUGE_NAMES[:3], tokenizer=SimpleNamespace(tokenize=lambda text: tokenize(text, _STEMMER)))


def rouge_scores(prediction: Sequence[str], reference: Sequence[str]) -> list[float]:
    """`ROUGE_NAMES`, from 0 to 100. In `rougeL_paper`, as in py-rouge, precision and recall are raised to 1/1.2."""
    scores = _ROUGE.score(" ".join(reference), " ".join(prediction))
    precision, recall, _ = scores["rougeL"]
    paper = fmeasure(precision ** (1 / _WEIGHT), recall ** (1 / _WEIGHT))
    return [100.0 * score for score in (*(scores[name].fmeasure for name in ROUGE_NAMES[:3]), paper)]


def meteor_score(prediction: Sequence[str], reference: Sequence[str]) -> float:
    """From 0 to 100."""
    return 100 * single_meteor_score(reference, prediction, stemmer=_STEMMER, wordnet=_NO_SYNONYMS, **_METEOR)
