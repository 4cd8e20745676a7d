"""The syntactic tree-edit distance as an `evaluate` module."""

from statistics import fmean
from typing import Any

from paraform.metrics import base
from paraform.metrics.signatures import signature
from paraform.metrics.syntax import Syntax, read_sentence, syntactic_distance

_CHUNK = 1_000


class TreeEdit(base.TextMetric):
    """ST (Chen et al. 2019): the mean Zhang-Shasha distance between parse trees without their words. Lower is closer.

    Takes `predictions` and `references`, each a sentence or a bracketed tree. Pass exemplars as the references for
    the distance to those. Options: `trees` (True if all are trees, False if none is), `parser` and `device`.
    Gives `tree_edit`, `tree_edit_distances` (one for each row) and `signature`.
    """

    def _compute(
        self,
        predictions: list[str],
        references: list[str],
        trees: bool | None = None,
        parser: str = "parser",
        device: str = "cpu",
        **_: Any,
    ) -> dict[str, Any]:
        syntax = Syntax(parser, device)
        distances: list[int] = []
        for start in range(0, len(predictions), _CHUNK):
            rows = range(start, min(start + _CHUNK, len(predictions)))
            ours = [read_sentence(predictions[row], f"predictions, row {row + 1}", trees) for row in rows]
            theirs = [read_sentence(references[row], f"references, row {row + 1}", trees) for row in rows]
            syntax.add_trees(ours + theirs)
            distances += map(syntactic_distance, ours, theirs)
        return {
            "tree_edit": fmean(distances),
            "tree_edit_distances": distances,
            "signature": signature(syntax.signature),
        }
