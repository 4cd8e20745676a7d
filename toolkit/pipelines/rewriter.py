"""Drafts from a pretrained sequence-to-sequence model that was tuned on our prompts."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch

from paraform.modeling.constraints import Constraints, pad_phrases
from paraform.modeling.generation import SearchOptions
from paraform.pipelines.batching import map_by_length
from paraform.pipelines.parsing import load_parser
from paraform.pipelines.seq2seq import Seq2SeqStepper
from paraform.pipelines.writers import Draft, Task, Weights
from paraform.text.profanity import PROFANITY
from paraform.text.prompts import prompt
from paraform.text.spacing import join_words
from paraform.text.words import fold, folded_words, split_words

MAX_TOKENS = 1_000  # of a prompt: the base has 1,024 positions, and a longer one gets no drafts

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


class RewriterWriter:
    num_beams = 4
    unsure_below = unsure_below_unguided = -1.0
    rule_log_probability = -0.5
    weights = Weights(kept=0.3, added=0.8, form=2.7, overlap=0.5, warning=0.2, rule=1.4)

    def __init__(self, model: Any, tokenizer: Any) -> None:
        if not model.config.is_encoder_decoder:
            raise ValueError(f"A {model.config.model_type} model cannot paraphrase. Use a VGVAE or a rewriter.")
        self.model, self.tokenizer = model, tokenizer
        self.batch_size = 24 if model.device.type == "cpu" else 128
        self.lock = threading.Lock()  # a tokenizer's padding is state that threads would share
        # A rude word of several tokens cannot be banned here, and is dropped in ranking.
        forms = [(word, f" {form}") for word in sorted(PROFANITY) for form in (word, word.capitalize())]
        self.rude = [(word, ids[0]) for word, form in forms if len(ids := self._ids(form)) == 1]

    def _ids(self, text: str) -> list[int]:
        return self.tokenizer(text, add_special_tokens=False).input_ids

    def _phrases(self, task: Task) -> list[list[int]]:
        phrases = (self._ids(f" {task.source.written(phrase)}") for phrase in task.keep)
        return [ids for ids in phrases if self.tokenizer.unk_token_id not in ids]

    def write(self, tasks: Sequence[Task], options: SearchOptions) -> list[list[Draft]]:
        sources = [task.source.restore(task.source.folded) for task in tasks]
        sources = [text.capitalize() if text.islower() else text for text in sources]
        prompts = [prompt(text, task.form_words, task.form_tags) for text, task in zip(sources, tasks, strict=True)]
        generators: Any = options.generators(len(tasks))
        with self.lock:
            sizes = [len(self._ids(text)) for text in prompts]
            fits = [place for place, size in enumerate(sizes) if size <= MAX_TOKENS]
            if not fits:
                return [[] for _ in tasks]
            found = search_texts(
                self.model,
                self.tokenizer,
                [prompts[place] for place in fits],
                [sizes[place] + 4 for place in fits],
                replace(options, generator=[generators[place] for place in fits]) if options.do_sample else options,
                kept=[self._phrases(tasks[place]) for place in fits],
                banned=[[i for word, i in self.rude if word not in tasks[place].source.folded] for place in fits],
            )
        texts = dict(zip(fits, found, strict=True))
        return [[_draft(*row, task) for row in texts.get(place, ())] for place, task in enumerate(tasks)]


def _draft(text: str, log_probability: float, task: Task) -> Draft:
    words = split_words(text)
    capitals = [word for word in words[1:] if word != word.lower() and fold(word) not in task.source.folded]
    return Draft(list(map(fold, words)), log_probability, () if task.source.text.islower() else capitals)
