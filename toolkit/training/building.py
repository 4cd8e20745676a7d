"""A model and tokenizer to start training from."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import pyarrow.compute as pc
from transformers import AutoModel

from paraform.configuration.configuration_base import ParaformConfig
from paraform.data.vectors import copy_vectors, read_vectors
from paraform.loading import load_checkpoint
from paraform.text.tokenizer import Vocabulary, train_tokenizer
from paraform.training.batches import Part


def count_words(parts: Sequence[Part], columns: Sequence[str]) -> Counter[str]:
    """Counts in columns of space-separated words, scaled by each part's weight."""
    counts: Counter[str] = Counter()
    for part in parts:
        for block in part.rows.with_format("arrow").iter(100_000):
            for column in columns:
                found = pc.value_counts(pc.list_flatten(pc.split_pattern(block[column], " ")))
                for word, count in zip(*(field.to_pylist() for field in found.flatten()), strict=True):
                    counts[word] += count * part.weight
    del counts[""]
    return counts


def build_model(
    args: Namespace,
    config_class: type[ParaformConfig],
    counts: Callable[[], Counter[str]],
    fields: Callable[[Vocabulary], dict[str, Any]],
) -> tuple[Any, Vocabulary]:
    """From `--init-from`, or else new from `--preset` and `--glove`, with config `fields` that need the vocabulary."""
    changes = dict(args.set)
    if args.init_from:
        if args.glove:
            raise ValueError("--glove cannot be used with --init-from, which brings its own embeddings.")
        model, tokenizer = load_checkpoint(args.init_from, config_class.model_type, **changes)
        return model, Vocabulary(tokenizer)
    size = config_class.from_preset(args.preset, **changes).vocab_size
    tokenizer, num_words = train_tokenizer(counts(), size)
    vocabulary = Vocabulary(tokenizer)
    changes |= {"vocab_size": len(tokenizer), "num_words": num_words}
    model = AutoModel.from_config(config_class.from_preset(args.preset, **{**fields(vocabulary), **changes}))
    if args.glove:
        copy_vectors(read_vectors(args.glove, args.encoding), vocabulary.ids, model.word_tables())
    return model, vocabulary
