"""`generate()`'s arguments, under transformers' names, and the search that they ask for."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F
from transformers import GenerationConfig
from transformers.utils import ModelOutput

from ..configuration.configuration_base import BOS, EOS, MAX_WORDS, PAD, UNKNOWN
from .constraints import Constraints, Phrases, pad_phrases
from .distributions import random_uniform
from .search import Found, beam_search, sample
from .stepping import Stepper
from .word_groups import Words, copy_ids, group_words, spell_out

MAX_BEAMS = 256
MAX_NEW_WORDS = 4 * MAX_WORDS

_BOOKKEEPING = {"transformers_version", "_from_model_config", "_commit_hash"}
_FIXED = {
    "pad_token_id": PAD,
    "bos_token_id": BOS,
    "eos_token_id": EOS,
    "output_attentions": False,
    "output_hidden_states": False,
    "use_cache": True,
}


@dataclass
class Generated(ModelOutput):
    """`sequences` [batch * returned, tokens] and their length-normalised log-probabilities."""

    sequences: Tensor | None = None
    sequences_scores: Tensor | None = None


@dataclass(frozen=True)
class SearchOptions:
    """Every option that `generate()` supports. Lengths count words, however many pieces spell them."""

    num_beams: int = 1
    num_return_sequences: int = 1
    length_penalty: float = 1.0
    early_stopping: bool = False
    do_sample: bool = False
    temperature: float = 1.0
    top_k: int = 0
    top_p: float = 1.0
    max_new_tokens: int | None = None
    max_length: int | None = None
    min_new_tokens: int = 1
    no_repeat_ngram_size: int = 0
    suppress_tokens: Sequence[int] = ()
    return_dict_in_generate: bool = False
    generator: torch.Generator | Sequence[torch.Generator] | None = None  # one, or one for each row

    def __post_init__(self) -> None:
        limits = {"num_beams": (1, MAX_BEAMS), "num_return_sequences": (1, MAX_BEAMS), "top_k": (0, 2**31)}
        limits |= dict.fromkeys(("max_new_tokens", "max_length"), (1, MAX_NEW_WORDS))
        limits |= dict.fromkeys(("min_new_tokens", "no_repeat_ngram_size"), (0, MAX_NEW_WORDS))
        for name, (low, high) in limits.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and low <= value <= high):
                raise ValueError(f"{name} must be a whole number from {low} to {high}, not {value!r}.")
        if not self.temperature > 0:
            raise ValueError(f"temperature must be above 0, not {self.temperature}.")
        if not 0 < self.top_p <= 1:
            raise ValueError(f"top_p must be above 0 and at most 1, not {self.top_p}.")
        if not isinstance(self.early_stopping, bool):
            raise ValueError(f"early_stopping must be True or False, not {self.early_stopping!r}.")
        if self.do_sample and self.num_beams > 1:
            raise ValueError("generate() does not support do_sample with num_beams above 1.")
        if not self.do_sample and self.num_return_sequences > self.num_beams:
            raise ValueError(
                f"num_return_sequences ({self.num_return_sequences}) is more than num_beams ({self.num_beams})."
            )

    @classmethod
    def resolve(cls, defaults: GenerationConfig, arguments: dict[str, Any]) -> "SearchOptions":
        """The model's defaults, under any `generation_config` in `arguments`, under the other arguments."""
        given = arguments.get("generation_config")
        asked = {**(given.to_diff_dict() if given else {}), **arguments, "generation_config": None}
        asked = {name: value for name, value in asked.items() if value is not None}
        values = {name: value for name, value in defaults.to_diff_dict().items() if value is not None}
        if asked.get("do_sample"):
            values.pop("num_beams", None)
        values |= asked
        supported = {field.name for field in fields(cls)}
        for name in sorted(values.keys() - supported - _BOOKKEEPING):
            if name not in _FIXED or values[name] != _FIXED[name]:
                raise ValueError(f"generate() does not support {name}. It supports: {', '.join(sorted(supported))}.")
        for name in ("temperature", "top_k", "top_p"):
            if not values.get("do_sample") and asked.get(name, getattr(cls, name)) != getattr(cls, name):
                raise ValueError(f"{name} has no effect without do_sample=True.")
        return cls(**{name: value for name, value in values.items() if name in supported})

    def generators(self, batch: int) -> Sequence[torch.Generator | None]:
        if self.generator is None or isinstance(self.generator, torch.Generator):
            return [self.generator] * batch
        if len(self.generator) != batch:
            raise ValueError(f"There are {len(self.generator)} generators for {batch} sentences.")
        return self.generator

    def search(self, stepper: Stepper, rules: Constraints, bos: int, pad: int) -> Found:
        """`rules.max_lengths` holds each sentence's default, which a length among the options replaces."""
        limit = self.max_new_tokens or self.max_length
        lengths = torch.full_like(rules.max_lengths, limit) if limit else rules.max_lengths.clamp(self.min_new_tokens)
        rules = replace(
            rules, max_lengths=lengths, min_length=self.min_new_tokens, no_repeat_ngram_size=self.no_repeat_ngram_size
        )
        shared: dict[str, Any] = {"bos": bos, "pad": pad, "length_penalty": self.length_penalty}
        if not self.do_sample:
            return beam_search(
                stepper,
                rules,
                num_beams=self.num_beams,
                num_returned=self.num_return_sequences,
                early_stopping=self.early_stopping,
                **shared,
            )
        draws = [
            random_uniform(length + 1, self.num_return_sequences, device=lengths.device, generator=generator)
            for length, generator in zip(lengths.tolist(), self.generators(len(lengths)), strict=True)
        ]
        uniforms = torch.nn.utils.rnn.pad_sequence(draws, batch_first=True).transpose(1, 2)
        return sample(
            stepper, rules, uniforms, temperature=self.temperature, top_k=self.top_k, top_p=self.top_p, **shared
        )


def _as_words(rows: Phrases, name: str, source: Words, num_words: int) -> list[list[list[int]]]:
    """Phrases of token ids as the decoder's word ids, less those with a word that it cannot produce."""
    if len(rows) != len(source.ids):
        raise ValueError(f"{name} has {len(rows)} rows for {len(source.ids)} sentences.")
    tokens = pad_phrases(rows, source.ids.device)
    repeated = Words(*(part.repeat_interleave(tokens.shape[1], 0) for part in source))
    ids = copy_ids(group_words(tokens.flatten(0, 1), None, num_words), repeated, num_words)
    return [
        [[word for word in phrase if word != PAD] for phrase in row if phrase[0] != PAD and UNKNOWN not in phrase]
        for row in ids.unflatten(0, tokens.shape[:2]).tolist()
    ]


def generate_words(
    stepper: Stepper,
    options: SearchOptions,
    *,
    num_words: int,
    lengths: Tensor,
    copyable: Words | None,
    keep_ids: Phrases | None,
    ban_ids: Sequence[Sequence[int]] | None,
    copy_penalty: float | Sequence[float] = 0.0,
) -> Tensor | Generated:
    """Search over words and return token ids. `lengths` [batch] are the inputs', which bound the outputs'."""
    device = lengths.device
    source = copyable or group_words(lengths.new_zeros(len(lengths), 1), None, num_words)
    if outside := [token for token in options.suppress_tokens if not 0 <= token < num_words]:
        raise ValueError(f"suppress_tokens takes ids of whole words, below {num_words}, not {outside[0]}.")
    suppressed = torch.tensor([PAD, BOS, UNKNOWN, *options.suppress_tokens], device=device)
    rules = Constraints(EOS, lengths + lengths // 2 + 10, suppressed=suppressed)
    if keep_ids is not None and any(kept := _as_words(keep_ids, "keep_ids", source, num_words)):
        rules.kept = pad_phrases(kept, device)
    if ban_ids is not None:
        if len(ban_ids) != len(lengths):
            raise ValueError(f"ban_ids has {len(ban_ids)} rows for {len(lengths)} sentences.")
        tokens = pad_phrases([[row] for row in ban_ids], device)[:, 0]
        rules.banned = copy_ids(group_words(tokens, None, num_words), source, num_words)
    penalties = torch.tensor(copy_penalty, dtype=torch.float, device=device)
    if penalties.shape not in ((), lengths.shape) or not penalties.isfinite().all():
        raise ValueError(f"copy_penalty must be a number, or one for each of the {len(lengths)} sentences.")
    if penalties.any():
        rules.source = F.pad(copy_ids(source, source, num_words), (1, 0), value=BOS)
        rules.copy_penalties = penalties.expand(len(lengths))
    found = options.search(stepper, rules, BOS, PAD)
    sequences = spell_out(F.pad(found.tokens, (0, 1)), source, num_words)
    return Generated(sequences, found.scores.flatten()) if options.return_dict_in_generate else sequences
