"""The log-likelihood of sentences under a language model, and a lower bound on it under a Neural Editor."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from paraform.data.neighbours import NeighbourIndex, Sentence
from paraform.data_collators.neural_editor import edit_sets, stop_words_of
from paraform.modeling.modeling_neural_editor import NeuralEditorModel
from paraform.text.tokenizer import Vocabulary, pad_rows


class Terms(NamedTuple):
    """A sentence's prototypes, as places in the index, and the log of each one's weight in the sum."""

    prototypes: np.ndarray
    log_weights: np.ndarray


def bound_terms(index: NeighbourIndex, sentence: Sentence, limit: int, rng: np.random.Generator) -> Terms:
    """Of more than `limit` neighbours, the nearest are kept, and a sample of the rest stands for them all."""
    found = index.search(sentence)[0]
    weights = index.counts[found] / index.counts.sum()
    if len(found) > limit:
        near = limit // 2
        rest = weights[near:].sum()
        drawn, times = np.unique(rng.choice(found[near:], limit - near, p=weights[near:] / rest), return_counts=True)
        found, weights = np.append(found[:near], drawn), np.append(weights[:near], times * rest / (limit - near))
    return Terms(found, np.log(weights))


@torch.no_grad()
def language_model_likelihoods(
    model: NeuralEditorModel, vocabulary: Vocabulary, sentences: Sequence[Sentence], batch_size: int = 256
) -> np.ndarray:
    losses = []
    for first in range(0, len(sentences), batch_size):
        labels = vocabulary.batch(sentences[first : first + batch_size]).to(model.device)
        losses.append(model(labels, labels=labels, output_logits=False).nll)
    return -torch.cat(losses).double().cpu().numpy()


@torch.no_grad()
def editor_likelihoods(
    model: NeuralEditorModel,
    vocabulary: Vocabulary,
    prototypes: Sequence[Sentence],
    sentences: Sequence[Sentence],
    terms: Sequence[Terms],
    batch_size: int = 256,
    seed: int = 0,
) -> np.ndarray:
    """The log of the sum, over each sentence's terms, of p(prototype) p(sentence | prototype, z) p(z) / q(z).

    Each z is one draw from the posterior q. The sum is then unbiased for the neighbours' share of p(sentence), so
    the mean of its log is a lower bound, and no looser than the ELBO. It is -inf for a sentence with no neighbour.
    """
    generator = torch.Generator(model.device).manual_seed(seed)
    stop_words = stop_words_of(model.config, vocabulary)
    pairs = [(place, row) for row, term in enumerate(terms) for place in term.prototypes.tolist()]
    sources = {place: vocabulary.encode(prototypes[place]) for place in {place for place, _ in pairs}}
    targets = [vocabulary.encode(sentence) for sentence in sentences]
    scores = np.zeros(len(pairs))
    for first in range(0, len(pairs), batch_size):
        batch = pairs[first : first + batch_size]
        edits = [edit_sets(prototypes[place], sentences[row], stop_words) for place, row in batch]
        inserted, deleted = (vocabulary.batch(side).to(model.device) for side in zip(*edits, strict=True))
        edit_vector = model.encode_edit(inserted, deleted, sample=True, generator=generator)
        nll = model(
            pad_rows([sources[place] for place, _ in batch]).to(model.device),
            labels=pad_rows([targets[row] for _, row in batch]).to(model.device),
            edit_vector=edit_vector,
            output_logits=False,
        ).nll
        scores[first : first + batch_size] = (-nll - model.edit_log_ratio(inserted, deleted, edit_vector)).cpu()
    rows = np.split(scores, np.cumsum([len(term.prototypes) for term in terms])[:-1])
    return np.array(
        [np.logaddexp.reduce(row + term.log_weights, initial=-math.inf) for row, term in zip(rows, terms, strict=True)]
    )
