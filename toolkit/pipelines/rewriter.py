"""Drafts from a pretrained sequence-to-sequence model that was tuned on our prompts."""

from collections.abc import Sequence
from typing import Any

import torch

from paraform.modeling.constraints import Constraints, pad_phrases
from paraform.modeling.generation import SearchOptions
from paraform.pipelines.batching import map_by_length
from paraform.pipelines.parsing import load_parser
from paraform.pipelines.seq2seq import Seq2SeqStepper
from paraform.text.prompts import prompt
from paraform.text.spacing import join_words
from paraform.text.words import folded_words

Found = list[tuple[str, float]]


@torch.no_grad()
def search_texts(
    model: Any,
    tokenizer: Any,
    prompts: list[str],
    lengths: list[int],
    options: SearchOptions,
    kept: Sequence[Sequence[Sequence[int]]] = (),
    banned: Sequence[Sequence[int]] = (),
) -> list[Found]:
    """For each prompt, texts of at most its length in tokens, with their log-probabilities for each token."""
    inputs, device = tokenizer(prompts, padding=True, return_tensors="pt").to(model.device), model.device
    opening = [model.config.decoder_start_token_id, *tokenizer(text_target="").input_ids[:-1]]
    end, pad = tokenizer.eos_token_id, tokenizer.pad_token_id
    rules = Constraints(end, torch.tensor(lengths, device=device))
    rules.suppressed = torch.tensor([token for token in tokenizer.all_special_ids if token != end], device=device)
    if any(kept):
        rules.kept = pad_phrases(kept, device)
    if any(banned):
        tokens = pad_phrases([[row] for row in banned], device)[:, 0]
        rules.banned = tokens.masked_fill(tokens < 0, pad)
    stepper = Seq2SeqStepper(model, inputs.input_ids, inputs.attention_mask, opening)
    found = options.search(stepper, rules, opening[-1], pad)
    return [
        list(zip(map(str.strip, tokenizer.batch_decode(rows, skip_special_tokens=True)), scores, strict=True))
        for rows, scores in zip(found.tokens.tolist(), found.scores.tolist(), strict=True)
    ]


def rewrite_greedily(model: Any, tokenizer: Any, rows: Sequence[Sequence[str]]) -> list[str]:
    """For rows that begin with a source and an exemplar: the model's own output, with no constraint or ranking."""

    def work(batch: list[Sequence[str]]) -> list[str]:
        exemplars = [folded_words(row[1]) for row in batch]
        sources = [row[0] if row[0] != row[0].lower() else join_words(row[0].split()).capitalize() for row in batch]
        prompts = list(map(prompt, sources, exemplars, load_parser().tag(exemplars)))
        lengths = [2 * len(source.split()) + 10 for source in sources]
        return [found[0][0] for found in search_texts(model, tokenizer, prompts, lengths, SearchOptions())]

    return map_by_length(work, rows, lambda row: len(row[0].split()), 64)
