"""An output layer that writes a word of the vocabulary or copies one from a source, under a single softmax.

Tensors are [batch, n, ...], where n is time or beams (see layers.py). Ids are those of `copy_ids`.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..configuration.configuration_base import PAD
from .layers import Cache
from .partition import log_partition
from .word_groups import Words, copy_ids


class CopySource(NamedTuple):
    ids: Tensor  # [batch, words]
    embeddings: Tensor
    states: Tensor
    keys: Tensor
    weights: Tensor  # how much each word counts towards what is left to say
    shares: Tensor  # 1 / the number of times that the word occurs


class TiedOutput(nn.Module):
    """Logits over the vocabulary from the word embeddings."""

    def __init__(self, hidden_size: int, embedding_size: int, num_words: int) -> None:
        super().__init__()
        self.projection = nn.Linear(hidden_size, embedding_size)
        self.bias = nn.Parameter(torch.zeros(num_words))

    def over(self, table: Tensor, spare: int) -> Callable[[Tensor], Tensor]:
        """The layer as a function, with room for `spare` more logits, which saves copying them all at each step."""
        bias: Tensor = self.bias
        if spare:
            table, bias = F.pad(table, (0, 0, 0, spare)), F.pad(bias, (0, spare), value=-math.inf)
        return lambda hidden: F.linear(self.projection(hidden), table, bias)

    def forward(self, hidden: Tensor, table: Tensor, spare: int = 0) -> Tensor:
        return self.over(table, spare)(hidden)

    def gold_and_total(self, hidden: Tensor, table: Tensor, gold: Tensor) -> tuple[Tensor, Tensor]:
        """For [tokens, size]: the logit of each `gold` id (-inf past the vocabulary), and the logsumexp of all."""
        projected, known = self.projection(hidden), gold.clamp(max=len(table) - 1)
        logits = (projected * F.embedding(known, table)).sum(1) + self.bias[known]
        return logits.masked_fill(gold >= len(table), -math.inf), log_partition(projected, table, self.bias)


class Copier(nn.Module):
    def __init__(self, hidden_size: int, num_words: int) -> None:
        super().__init__()
        self.num_words = num_words
        self.key = nn.Linear(hidden_size, hidden_size)
        self.query = nn.Linear(hidden_size, hidden_size)
        self.weight = nn.Linear(hidden_size, 1)
        self.coverage = nn.Linear(hidden_size, 1)
        self.reader = nn.Linear(2 * hidden_size, hidden_size)

    def source(self, words: Words, embeddings: Tensor, states: Tensor) -> CopySource:
        weights = self.weight(states)[..., 0].sigmoid() * words.mask
        shares = 1 / words.same(words).sum(-1).clamp(min=1)
        return CopySource(copy_ids(words, words, self.num_words), embeddings, states, self.key(states), weights, shares)

    def embed(self, ids: Tensor, table: nn.Embedding, source: CopySource) -> Tensor:
        positions = (ids - self.num_words).clamp(min=0)[..., None].expand(-1, -1, table.embedding_dim)
        known = table(ids.clamp(max=self.num_words - 1))
        return torch.where(ids[..., None] < self.num_words, known, source.embeddings.gather(1, positions))

    def read(self, previous: Tensor, source: CopySource, cache: Cache | None) -> tuple[Tensor, Tensor]:
        """A vector of where the last word stood in the source and what is unsaid, and how far each word is covered."""
        dtype = source.states.dtype
        matches = (previous[..., None] == source.ids[:, None]) * (source.shares * (source.ids != PAD))[:, None]
        if cache is None:
            covered = matches.cumsum(1)
        else:
            covered = cache[self] = cache.get(self, 0) + matches
        covered = covered.clamp(max=1).to(dtype)
        unsaid = (1 - covered) * source.weights[:, None]
        unsaid = unsaid / (1 + unsaid.sum(-1, keepdim=True))
        return self.reader(torch.cat([matches.to(dtype) @ source.states, unsaid @ source.states], -1)), covered

    def scores(self, hidden: Tensor, source: CopySource, covered: Tensor) -> Tensor:
        scores = (self.query(hidden) @ source.keys.mT).float() * (4 / math.sqrt(hidden.shape[-1]))
        scores = scores + 4 * self.coverage(hidden) * covered
        return scores.masked_fill((source.ids == PAD)[:, None], -math.inf)

    def log_probs(self, logits: Tensor, scores: Tensor, source: CopySource) -> Tensor:
        """[batch, n, num_words + source words], from `logits` of that width, which are overwritten."""
        best = scores.amax(-1, keepdim=True)
        same = (source.ids[:, :, None] == source.ids[:, None]).float()
        copied = ((scores - best).exp() @ same).clamp(min=1e-30).log() + best  # a word's positions, summed
        index = source.ids[:, None].expand_as(scores)
        logits = logits.float()
        logits.scatter_(-1, index, torch.logaddexp(logits.gather(-1, index), copied))
        return logits.log_softmax(-1) if logits.requires_grad else torch.log_softmax(logits, -1, out=logits)

    def nll(self, written: Tensor, vocabulary: Tensor, scores: Tensor, source: CopySource, targets: Tensor) -> Tensor:
        """[batch, time], equal to what `log_probs` gives, from `gold_and_total` for the unpadded targets."""
        real = targets != PAD
        matches, scores = (targets[..., None] == source.ids[:, None])[real], scores[real]
        mass = torch.cat([written[:, None], scores.masked_fill(~matches, -math.inf)], 1).logsumexp(1)
        total = torch.cat([vocabulary[:, None], scores], 1).logsumexp(1)
        return total.new_zeros(real.shape).masked_scatter(real, total - mass)
