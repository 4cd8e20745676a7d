"""Sentences to batches of (prototype, edit, target) for the Neural Editor."""

from collections.abc import Collection, Sequence
from random import Random
from typing import Any

import torch
from torch import Tensor

from paraform.configuration.configuration_neural_editor import NeuralEditorConfig
from paraform.data.neighbours_corpus import EditCorpus
from paraform.data_collators.neural_editor_synthetic import PrototypeMaker
from paraform.text.tags import FUNCTION_WORDS, NEGATIONS
from paraform.text.tokenizer import Vocabulary, pad_rows

# Words that an edit may bring along unasked. One that would change the meaning never is.
MODALS = {"can", "ca", "could", "may", "might", "must", "shall", "should", "will", "wo", "would", "'ll", "'d"}
GLUE = FUNCTION_WORDS - NEGATIONS - MODALS - {"very", "too", "only", "more", "most", "just", "even", "also", "please"}
BLANK = ("",)  # a prototype that says nothing: one unknown word with no spelling
_NAMES = ("input_ids", "labels", "insert_ids", "delete_ids")


def edit_sets(
    prototype: Sequence[str], target: Sequence[str], stop_words: Collection[str] = ()
) -> tuple[list[str], list[str]]:
    """The inserted and the deleted words."""
    return (
        [word for word in dict.fromkeys(target) if word not in prototype and word not in stop_words],
        [word for word in dict.fromkeys(prototype) if word not in target and word not in stop_words],
    )


def stop_words_of(config: NeuralEditorConfig, vocabulary: Vocabulary) -> frozenset[str]:
    return frozenset(vocabulary.words[index] for index in config.stop_word_ids or ())


class NeuralEditorCollator:
    """A row's `sentence` is the target's place in `corpus`. The config's rates say what is done to it."""

    def __init__(self, config: NeuralEditorConfig, vocabulary: Vocabulary, corpus: EditCorpus) -> None:
        self.config, self.vocabulary, self.corpus = config, vocabulary, corpus
        self.stop_words = stop_words_of(config, vocabulary)
        self.make_prototype = PrototypeMaker(corpus.sentences) if config.synthetic_rate else None

    def _example(self, place: int, shown: bool, rng: Random) -> list[Sequence[str]]:
        target, prototypes = self.corpus.sentences[place], self.corpus.prototypes[place]
        if rng.random() < self.config.no_prototype_rate:
            return [BLANK, target, (), ()]
        if rng.random() < self.config.identity_rate:
            return [target, target, (), ()]
        if self.make_prototype and shown and (not prototypes or rng.random() < self.config.synthetic_rate):
            prototype, inserted = self.make_prototype(target, rng)
            inserted = [word for word in dict.fromkeys(inserted) if word not in self.stop_words]
            deleted = edit_sets(prototype, target, self.stop_words)[1]
        else:
            prototype = self.corpus.sentences[rng.choice(prototypes)]
            inserted, deleted = edit_sets(prototype, target, self.stop_words)
        if shown and rng.random() < self.config.glue_rate:
            inserted = [word for word in inserted if word not in GLUE] or inserted
            deleted = [word for word in deleted if word not in GLUE] or deleted
        return [prototype, target, inserted, deleted]

    def _encode(self, example: list[Sequence[str]], shown: bool, rng: Random) -> list[list[int]]:
        vocabulary = self.vocabulary
        if rng.random() < self.config.spelling_rate:
            # Only a word that can be copied: any other would be an unknown word in the target.
            word = rng.choice(example[2] if shown and example[2] and rng.random() < 0.5 else example[0])
            if word not in FUNCTION_WORDS and word in vocabulary.ids:
                known, spelt = vocabulary.ids[word], vocabulary.spell(word)
                rows = map(vocabulary.encode, example)
                return [[piece for index in row for piece in (spelt if index == known else (index,))] for row in rows]
        return [vocabulary.encode(words) for words in example]

    def __call__(self, rows: list[dict[str, Any]], rng: Random) -> dict[str, Tensor]:
        places = [row["sentence"] for row in rows]
        if not self.config.use_prototype:
            labels = self.vocabulary.batch(self.corpus.sentences[place] for place in places)
            return {"input_ids": labels, "labels": labels}
        # A made-up edit is always shown, so that an edit vector alone stands only for edits between real sentences.
        shown = [rng.random() < self.config.show_edit_rate or not self.corpus.prototypes[place] for place in places]
        examples = [
            self._encode(self._example(place, show, rng), show, rng) for place, show in zip(places, shown, strict=True)
        ]
        batch = {name: pad_rows(column) for name, column in zip(_NAMES, zip(*examples, strict=True), strict=True)}
        return batch | ({"show_edit": torch.tensor(shown)} if self.config.show_edit_rate else {})
