"""Rows to batches for VGVAE's pointer decoder."""

from collections.abc import Sequence
from random import Random
from typing import Any

from torch import Tensor

from paraform.configuration.configuration_base import UNKNOWN
from paraform.data_collators.exemplars import ExemplarMaker, Sentence
from paraform.data_collators.reordering import choose_sides, jumble
from paraform.text.tags import FUNCTION_WORDS, letter_ids
from paraform.text.tokenizer import Vocabulary, pad_rows

_SPELT_ROWS, _SPELT_WORDS = 0.3, 0.3
_COMMON_IDS = 300
_MOST_PIECES = 12  # one long address would otherwise widen the whole batch


class PointerCollator:
    """One example for each row. Some words that both sides hold are spelt out, as if unseen, to teach copying."""

    def __init__(self, vocabulary: Vocabulary, make_exemplars: ExemplarMaker) -> None:
        self.vocabulary, self.make_exemplars = vocabulary, make_exemplars

    def _encode(self, words: Sequence[str], hidden: set[str]) -> list[int]:
        known, spell, ids = self.vocabulary.ids, self.vocabulary.spell, []
        for word in words:
            if word in known and word not in hidden:
                ids.append(known[word])
            else:
                ids += spell(word)[: 1 + _MOST_PIECES]
        return ids

    def __call__(self, rows: list[dict[str, Any]], rng: Random) -> dict[str, Tensor]:
        known = self.vocabulary.ids
        sources, labels, tags, targets = [], [], [], []
        for row in rows:
            source_side, target_side = choose_sides(row, rng)
            target = row[target_side].split(" ")
            source = row[source_side].split(" ") if source_side else jumble(target, rng)
            hidden = set()
            if rng.random() < _SPELT_ROWS:
                shared = (word for word in source if known.get(word, 0) > _COMMON_IDS and word in target)
                hidden = {word for word in shared if rng.random() < _SPELT_WORDS} - FUNCTION_WORDS
            sources.append(self._encode(source, hidden))
            labels.append(self._encode(target, hidden))
            tags.append(letter_ids(row[f"{source_side}_tags"]) if source_side else [-100] * len(source))
            targets.append(Sentence(target, row[f"{target_side}_tags"]))
        exemplars = self.make_exemplars(targets, rng)
        return {
            "input_ids": pad_rows(sources),
            "tag_ids": pad_rows(tags, -100),
            "labels": pad_rows(labels),
            "exemplar_input_ids": pad_rows([[known.get(word, UNKNOWN) for word in words] for words, _ in exemplars]),
            "exemplar_tag_ids": pad_rows([letter_ids(letters) for _, letters in exemplars]),
        }
