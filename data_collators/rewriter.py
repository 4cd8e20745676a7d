"""Pairs of running text to batches for a pretrained sequence-to-sequence model."""

import re
from collections.abc import Iterable
from random import Random
from typing import Any

from torch import Tensor

from paraform.data_collators.exemplars import ExemplarMaker, Sentence
from paraform.data_collators.reordering import choose_sides, jumble
from paraform.text.prompts import prompt
from paraform.text.spacing import join_words
from paraform.text.tags import letter_tags
from paraform.text.tokenizer import pad_rows
from paraform.text.words import spaceless_words, split_words

_SWAPPED, _UNCASED = 0.6, 0.12
_NAME_OR_NUMBER = re.compile(r"(?<![\w'’-])(?:[A-Z][a-z]{2,}|\d+)(?![\w-])")


def find_names(texts: Iterable[str]) -> list[str]:
    """Words that are written with a capital inside a sentence, and never without one."""
    inside, plain = set(), set()
    for text in texts:
        inside.update(re.findall(r"(?<=[a-z] )[A-Z][a-z]{2,}(?![\w-])", text))
        plain.update(re.findall(r"\b[a-z]{3,}", text))
    return sorted(name for name in inside if name.lower() not in plain)


class RewriterCollator:
    """One example for each row. Names and numbers that both sides hold are swapped for others, to teach keeping."""

    def __init__(self, tokenizer: Any, make_exemplars: ExemplarMaker, names: list[str]) -> None:
        self.tokenizer, self.make_exemplars, self.names, self.is_name = tokenizer, make_exemplars, names, set(names)

    def _swap(self, source: str, target: str, rng: Random) -> list[str]:
        swaps = {}
        for word in sorted(set(_NAME_OR_NUMBER.findall(source)) & set(_NAME_OR_NUMBER.findall(target))):
            if word in self.is_name and rng.random() < _SWAPPED:
                swaps[word] = rng.choice(self.names)
            elif word.isdigit() and word.strip("0") and word != "1" and rng.random() < _SWAPPED:
                swaps[word] = str(rng.randrange(max(2, 10 ** (len(word) - 1)), 10 ** len(word)))
        return [_NAME_OR_NUMBER.sub(lambda match: swaps.get(match[0], match[0]), text) for text in (source, target)]

    def __call__(self, rows: list[dict[str, Any]], rng: Random) -> dict[str, Tensor]:
        pairs, targets = [], []
        for row in rows:
            source_side, target_side = choose_sides(row, rng)
            target = row[target_side]
            targets.append(Sentence(spaceless_words(target), row[f"{target_side}_tags"]))
            source = row[source_side] if source_side else join_words(jumble(split_words(target), rng))
            uncased = rng.random() < _UNCASED  # users also type without capitals
            pairs.append([source.capitalize(), target.capitalize()] if uncased else self._swap(source, target, rng))
        prompts = [
            prompt(source, exemplar.words, letter_tags(exemplar.tags))
            for (source, _), exemplar in zip(pairs, self.make_exemplars(targets, rng), strict=True)
        ]
        # With a space before it, a sentence's first word has the tokens that it has anywhere else.
        labels = self.tokenizer(text_target=[f" {target}" for _, target in pairs]).input_ids
        return {
            **self.tokenizer(prompts, padding=True, return_tensors="pt", return_token_type_ids=False),
            "labels": pad_rows(labels, -100),
        }
