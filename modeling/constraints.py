"""What a search may and must say: length, banned tokens, repeats, and phrases to keep."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

# Finishing a kept phrase is worth this many nats while beams compete, so that it is placed early, where it fits,
# and not tacked on at the end. It is no part of a result's score.
KEEP_BONUS = 4.0

Phrases = Sequence[Sequence[Sequence[int]]]


def pad_phrases(rows: Phrases, device: torch.device) -> Tensor:
    """[batch, phrases, tokens + 1], padded with -1."""
    count = max([1, *(len(row) for row in rows)])
    width = 1 + max([0, *(len(phrase) for row in rows for phrase in row)])
    padded = [
        [[*phrase, *[-1] * (width - len(phrase))] for phrase in [*row, *[[]] * (count - len(row))]] for row in rows
    ]
    return torch.tensor(padded, device=device)


@dataclass
class Constraints:
    """Its methods take `rows`, the sentences still being searched, and `history` [rows, beams, steps]."""

    eos: int
    max_lengths: Tensor  # [batch]; tokens before the end token
    min_length: int = 0
    suppressed: Tensor | None = None  # [tokens]; for every sentence
    banned: Tensor | None = None  # [batch, tokens]; padded with a suppressed token
    kept: Tensor | None = None  # from pad_phrases
    no_repeat_ngram_size: int = 0
    source: Tensor | None = None  # [batch, tokens]: the first token of an output, and then the source's
    copy_penalties: Tensor | None = None  # [batch]; for each token that follows the last as it does in the source

    def progress(self, rows: Tensor, history: Tensor) -> tuple[Tensor, Tensor]:
        """Tokens matched of each kept phrase [rows, beams, phrases], and the phrases' lengths [rows, 1, phrases]."""
        assert self.kept is not None
        phrases = self.kept[rows][:, None]
        lengths = (phrases >= 0).sum(-1)
        matched = lengths.new_zeros(*history.shape[:2], phrases.shape[2])
        ends_here = torch.ones_like(history, dtype=torch.bool)[:, :, None]
        for size in range(1, min(phrases.shape[-1], history.shape[-1] + 1)):
            ends_here = ends_here & (history[:, :, None] == phrases[..., size - 1, None])
            whole = ends_here.any(-1) & (lengths == size)
            matched = torch.where((whole | ends_here[..., -1]), size, matched)
            ends_here = F.pad(ends_here[..., :-1], (1, 0))
        return matched, lengths

    def earned(self, rows: Tensor, history: Tensor) -> Tensor:
        """The bonus that each beam holds, [rows, beams]."""
        if self.kept is None:
            return torch.zeros(history.shape[:2], device=history.device)
        matched, lengths = self.progress(rows, history)
        return KEEP_BONUS * (matched / lengths.clamp(min=1)).sum(-1)

    def apply(self, log_probs: Tensor, rows: Tensor, history: Tensor) -> Tensor:
        """Rule out tokens in `log_probs`, in place, and return them with the bonus that each token would bring."""
        length = history.shape[-1]
        end = log_probs[..., self.eos].clone()
        if self.suppressed is not None:
            log_probs.index_fill_(-1, self.suppressed, -math.inf)
        if self.banned is not None:
            log_probs.scatter_(-1, self.banned[rows][:, None].expand(-1, history.shape[1], -1), -math.inf)
        if self.source is not None and self.copy_penalties is not None:
            source = self.source[rows][:, None].expand(-1, history.shape[1], -1)
            follows = source[..., :-1] == (history[..., -1:] if length else source[..., :1])
            log_probs.scatter_add_(-1, source[..., 1:], -self.copy_penalties[rows, None, None] * follows)
        if 0 < self.no_repeat_ngram_size <= length:
            grams = history.unfold(-1, self.no_repeat_ngram_size, 1)
            repeats = (grams[..., :-1] == history[:, :, None, length + 1 - self.no_repeat_ngram_size :]).all(-1)
            log_probs.scatter_add_(-1, grams[..., -1], torch.where(repeats, -math.inf, 0.0))
        room = (self.max_lengths[rows] - length)[:, None].expand(history.shape[:2])
        may_end = torch.full_like(end, length >= self.min_length, dtype=torch.bool)
        steered = log_probs
        if self.kept is not None:
            steered, missing = self._steer(log_probs, rows, history, room)
            may_end &= missing == 0
        if (room <= 0).any():
            steered[room <= 0] = -math.inf
        log_probs[..., self.eos] = end
        steered[..., self.eos] = end.masked_fill(~may_end & (room > 0), -math.inf)
        return steered

    def _steer(self, log_probs: Tensor, rows: Tensor, history: Tensor, room: Tensor) -> tuple[Tensor, Tensor]:
        assert self.kept is not None
        matched, lengths = self.progress(rows, history)
        open_ = matched < lengths
        wanted = self.kept[rows][:, None].expand(-1, history.shape[1], -1, -1).gather(-1, matched[..., None])[..., 0]
        wanted = wanted.masked_fill(~open_, self.eos)
        # Any other token breaks a phrase that is part-way, so going on also saves what that phrase has earned.
        bonus = KEEP_BONUS * open_ * (matched + 1) / lengths.clamp(min=1)
        # Once only the missing tokens still fit, nothing else may come, and a phrase under way is finished first.
        missing = (lengths - matched).sum(-1)
        urgent = (missing > 0) & ((lengths * open_).sum(-1) >= room)
        under_way = open_ & (matched > 0)
        allowed = ~urgent[..., None] | under_way | ~under_way.any(-1, keepdim=True)
        values = (log_probs.gather(-1, wanted) + bonus).masked_fill(~allowed, -math.inf)
        steered = log_probs.masked_fill(urgent[..., None], -math.inf)
        return steered.scatter_reduce_(-1, wanted, values, "amax"), missing
