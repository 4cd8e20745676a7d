"""Word vectors in GloVe's text format."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from paraform.data.lines import read_lines


def read_vectors(path: str | Path, encoding: str = "utf-8") -> dict[str, np.ndarray]:
    vectors: dict[str, np.ndarray] = {}
    size = None
    for number, line in enumerate(read_lines(path, encoding), 1):
        word, *values = line.strip().replace("\t", " ").split(" ")
        if not word or (number == 1 and word.isdigit() and len(values) == 1):  # word2vec's line of counts
            continue
        size = size or len(values)
        try:
            vectors.setdefault(word, np.array(values, dtype=np.float32).reshape(size or -2))
        except ValueError:
            raise ValueError(f"{path}, line {number}: expected a word and then {size or 'its'} numbers.") from None
    if not vectors:
        raise ValueError(f"{path} holds no word vectors.")
    return vectors


@torch.no_grad()
def copy_vectors(vectors: Mapping[str, np.ndarray], ids: Mapping[str, int], tables: list[Tensor]) -> None:
    """Fill the first columns of each table's rows, centred and at the scale of the models' own embeddings."""
    words = [word for word in ids if word in vectors]
    if len(words) < 2:
        raise ValueError("The word vectors cover none of the vocabulary. Their words must be in lower case.")
    values = torch.from_numpy(np.stack([vectors[word] for word in words]))
    values = 0.4 * (values - values.mean(0)) / values.std()
    for table in tables:
        size = min(table.shape[1], values.shape[1])
        table[[ids[word] for word in words], :size] = values[:, :size]
