"""Pairs to batches for the paper's VGVAE, with its word noise (Chen et al. 2019, section 5.2)."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from random import Random
from typing import Any

import torch
from torch import Tensor

from paraform.configuration.configuration_base import PAD, UNKNOWN
from paraform.data_collators.exemplars import Sentence
from paraform.text.tags import TAGS, letter_ids
from paraform.text.tokenizer import Vocabulary, pad_rows


class WordNoise:
    """Replaces a word by a uniform draw from the words that have its tag among their two most frequent."""

    def __init__(self, vocabulary: Vocabulary, sentences: Iterable[Sentence], rate: float) -> None:
        counts: dict[int, Counter[int]] = defaultdict(Counter)
        for sentence in sentences:
            for word, tag in zip(sentence.words, letter_ids(sentence.tags), strict=True):
                if word in vocabulary.ids:
                    counts[vocabulary.ids[word]][tag] += 1
        groups: list[list[int]] = [[] for _ in TAGS]
        for word_id, tags in counts.items():
            for tag, _ in tags.most_common(2):
                groups[tag].append(word_id)
        self.rate, self.groups, self.sizes = rate, pad_rows(groups), torch.tensor(list(map(len, groups)))

    def __call__(self, word_ids: Tensor, tag_ids: Tensor, generator: torch.Generator) -> Tensor:
        chance, place = torch.rand(2, *word_ids.shape, generator=generator)
        drawn = self.groups[tag_ids, (place * self.sizes[tag_ids]).long()]
        return torch.where((chance < self.rate) & (word_ids != PAD) & (drawn != PAD), drawn, word_ids)


class PaperCollator:
    """Both directions of each pair. The exemplar is the target, with noise."""

    def __init__(self, vocabulary: Vocabulary, noise: WordNoise) -> None:
        self.vocabulary, self.noise = vocabulary, noise

    def __call__(self, rows: list[dict[str, Any]], rng: Random) -> dict[str, Tensor]:
        ids, sides = self.vocabulary.ids, ("target", "source")
        labels = pad_rows([[ids.get(word, UNKNOWN) for word in row[side].split(" ")] for side in sides for row in rows])
        tags = pad_rows([letter_ids(row[f"{side}_tags"]) for side in sides for row in rows])
        exemplars = self.noise(labels, tags, torch.Generator().manual_seed(rng.getrandbits(63)))
        return {"input_ids": labels.roll(len(rows), 0), "exemplar_input_ids": exemplars, "labels": labels}
