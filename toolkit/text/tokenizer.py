"""A stock `tokenizers` tokenizer in which a frequent word is one id and any other word is spelt out.

A spelt word is a lone word mark, which the models know as UNKNOWN, and then pieces that fall back to bytes.
"""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
import torch
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers
from torch import Tensor
from transformers import PreTrainedTokenizerFast

from paraform.configuration.configuration_base import BOS, EOS, PAD, UNKNOWN
from paraform.text.words import SPELLINGS, WORD_PATTERN

_MARK = "▁"
_SPECIAL = {"pad_token": "<pad>", "bos_token": "<s>", "eos_token": "</s>"}
_BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
_PIECES = 500
MIN_VOCAB_SIZE = 1_000


def _train_pieces(words: Iterable[str]) -> tuple[list[str], list[tuple[str, str]]]:
    speller = Tokenizer(models.BPE())
    speller.train_from_iterator(words, trainers.BpeTrainer(vocab_size=_PIECES, limit_alphabet=80, show_progress=False))
    model = json.loads(speller.to_str())["model"]
    return sorted(model["vocab"], key=model["vocab"].get), [tuple(merge) for merge in model["merges"]]


def train_tokenizer(counts: Counter[str], vocab_size: int) -> tuple[PreTrainedTokenizerFast, int]:
    """A tokenizer of at most `vocab_size` ids from counts of folded words, and how many ids are whole words."""
    if vocab_size < MIN_VOCAB_SIZE:
        raise ValueError(f"vocab_size must be at least {MIN_VOCAB_SIZE}, to leave room for spelling, not {vocab_size}.")
    ranked = sorted((word for word in counts if _MARK not in word), key=lambda word: (-counts[word], word))
    pieces, merges = _train_pieces(ranked[:100_000])
    spelling = [*_BYTES, *pieces]
    words = [*_SPECIAL.values(), _MARK, *(_MARK + word for word in ranked)][: vocab_size - len(spelling)]
    vocabulary = {token: index for index, token in enumerate([*words, *spelling])}
    tokenizer = Tokenizer(models.BPE(vocabulary, merges, byte_fallback=True, ignore_merges=True))
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.NFC(), normalizers.Lowercase(), *(normalizers.Replace(*pair) for pair in SPELLINGS.items())]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Split(Regex(WORD_PATTERN), "removed", invert=True), pre_tokenizers.Metaspace(_MARK)]
    )
    tokenizer.decoder = decoders.Sequence(
        [decoders.Replace(_MARK, " "), decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", 1, 0)]
    )
    wrapped = PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        split_special_tokens=True,
        model_input_names=["input_ids", "attention_mask"],
        **_SPECIAL,
    )
    return wrapped, len(words)


def pad_rows(rows: Sequence[Sequence[int]], padding: int = PAD) -> Tensor:
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    grid = np.full((len(rows), max(1, lengths.max())), padding, np.int64)
    grid[np.arange(grid.shape[1]) < lengths[:, None]] = np.fromiter(chain.from_iterable(rows), np.int64)
    return torch.from_numpy(grid)


class Vocabulary:
    """The tokenizer's ids for text that is already split and folded. Each string is exactly one word."""

    def __init__(self, tokenizer: PreTrainedTokenizerFast) -> None:
        self.tokenizer = tokenizer
        tokens = tokenizer.get_vocab()
        if tokens.get(_MARK) != UNKNOWN:
            raise ValueError(f"{tokenizer.name_or_path} does not hold a paraform tokenizer.")
        self.ids = {token[1:]: index for token, index in tokens.items() if token[0] == _MARK and index != UNKNOWN}
        self.words = {index: word for word, index in self.ids.items()}
        self.spell = lru_cache(100_000)(self._spell)

    def __reduce__(self) -> tuple[type, tuple[PreTrainedTokenizerFast]]:
        return Vocabulary, (self.tokenizer,)

    def _spell(self, word: str) -> tuple[int, ...]:
        pieces = self.tokenizer.backend_tokenizer.model.tokenize(word.replace(_MARK, "_"))
        # A word that is written like a special token must not turn into one.
        return UNKNOWN, *(piece.id for piece in pieces if piece.id > UNKNOWN)

    def encode(self, words: Iterable[str]) -> list[int]:
        ids = []
        for word in words:
            if known := self.ids.get(word):
                ids.append(known)
            else:
                ids += self.spell(word)
        return ids

    def batch(self, sentences: Iterable[Iterable[str]]) -> Tensor:
        return pad_rows([self.encode(words) for words in sentences])

    def decode(self, ids: Iterable[int], spelt: Iterable[str] = ()) -> list[str]:
        """The words of `ids`. A spelt word is looked up among `spelt`, the words that the model could copy."""
        groups: list[list[int]] = []
        for token in ids:
            if token == UNKNOWN or token in self.words:
                groups.append([token])
            elif token not in (PAD, BOS, EOS):
                groups[-1].append(token)
        spellings = {self.spell(word): word for word in spelt if word not in self.ids}
        return [self.words.get(group[0]) or spellings[tuple(group)] for group in groups]
