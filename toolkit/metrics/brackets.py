"""Labelled bracket F1 and tag accuracy of parses."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from paraform.text.trees import Tree

_PUNCTUATION = {",", ".", ":", "``", "''"}


def _brackets(tree: Tree, gold_tags: list[str]) -> Counter[tuple[int, int, str]]:
    """As in evalb, punctuation takes up no position, and PRT is ADVP."""
    places = [0, *accumulate(tag not in _PUNCTUATION for tag in gold_tags)]
    spans = ((places[start], places[end], label.replace("PRT", "ADVP")) for start, end, label in tree.spans())
    return Counter(span for span in spans if span[0] < span[1])


def bracket_scores(predicted: Sequence[Tree], gold: Sequence[Tree]) -> dict[str, float]:
    """`f1` and `tag_accuracy`, from 0 to 100, for trees of the same lengths."""
    matched = brackets = right = words = 0
    for guess, truth in zip(predicted, gold, strict=True):
        tags = truth.tags()
        ours, theirs = _brackets(guess, tags), _brackets(truth, tags)
        matched += (ours & theirs).total()
        brackets += ours.total() + theirs.total()
        right += sum(a == b for a, b in zip(guess.tags(), tags, strict=True))
        words += len(tags)
    return {"f1": 200 * matched / max(1, brackets), "tag_accuracy": 100 * right / max(1, words)}
