"""Tags and trees for sentences."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from torch import Tensor

from paraform.loading import load_checkpoint
from paraform.pipelines.batching import map_by_length
from paraform.text.tokenizer import Vocabulary
from paraform.text.trees import Tree, tree_from_spans
from paraform.text.words import fold


class Parser:
    """Its methods take sentences as lists of words, in any case."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.vocabulary = model, Vocabulary(tokenizer)

    @property
    def _batch_size(self) -> int:
        return 64 if self.model.device.type == "cpu" else 1024

    def _ids(self, sentences: list[list[str]]) -> Tensor:
        known = self.vocabulary.ids
        folded = ([word if word in known else fold(word) for word in words] for words in sentences)
        return self.vocabulary.batch(folded).to(self.model.device)

    def tag(self, sentences: Sequence[list[str]]) -> list[list[str]]:
        def work(batch: list[list[str]]) -> list[list[str]]:
            names = self.model.config.tags
            return [[names[tag] for tag in tags] for tags in self.model.tag(self._ids(batch))]

        return map_by_length(work, sentences, len, 2 * self._batch_size)

    def parse(self, sentences: Sequence[list[str]]) -> list[Tree]:
        """A sentence with no words gets a bare ROOT."""

        def work(batch: list[list[str]]) -> list[Tree]:
            names, labels = self.model.config.tags, self.model.config.span_labels
            return [
                tree_from_spans(words, [names[tag] for tag in tags], [(i, j, labels[label]) for i, j, label in spans])
                for words, (tags, spans) in zip(batch, self.model.parse(self._ids(batch)), strict=True)
            ]

        trees = iter(map_by_length(work, [words for words in sentences if words], len, self._batch_size))
        return [next(trees) if words else Tree("ROOT") for words in sentences]


@cache
def _loaded(name: str | Path, device: str) -> Parser:
    return Parser(*load_checkpoint(name, "paraform-parser", device))


def load_parser(name: str | Path = "parser", device: str = "cpu") -> Parser:
    """Loaded once. `cache` on this function would count defaults, keywords and positions as different calls."""
    return _loaded(name, device)
