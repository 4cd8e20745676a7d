"""Trees to batches for the parser."""

import random
from typing import Any

import numpy as np
import torch
from torch import Tensor

from paraform.text.tags import TAG_IDS
from paraform.text.tokenizer import Vocabulary, pad_rows
from paraform.text.trees import Tree
from paraform.text.words import fold


def tree_row(tree: Tree) -> dict[str, Any]:
    chains: dict[tuple[int, int], list[str]] = {}
    for start, end, label in tree.spans():
        chains.setdefault((start, end), []).insert(0, label)
    words = [fold(word) for word in tree.words()]
    labels = ["+".join(chain) for chain in chains.values()]
    return {"words": words, "tags": tree.tags(), "spans": list(chains), "labels": labels, "length": len(words)}


class ParserCollator:
    def __init__(self, vocabulary: Vocabulary, span_labels: list[str]) -> None:
        self.vocabulary = vocabulary
        self.labels = {label: index for index, label in enumerate(span_labels)}

    def __call__(self, rows: list[dict[str, Any]], rng: random.Random) -> dict[str, Tensor]:
        size = 1 + max(row["length"] for row in rows)
        spans = np.full((len(rows), size, size), -100)
        for chart, row in zip(spans, rows, strict=True):
            chart[:, : row["length"] + 1] = 0
            for (start, end), label in zip(row["spans"], row["labels"], strict=True):
                chart[start, end] = self.labels.get(label, -100)
        return {
            "input_ids": self.vocabulary.batch(row["words"] for row in rows),
            "tag_ids": pad_rows([[TAG_IDS[tag] for tag in row["tags"]] for row in rows], -100),
            "span_ids": torch.from_numpy(spans),
        }
