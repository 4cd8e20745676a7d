"""Token ids grouped into words. The models read, copy and write whole words, however they are spelt."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..configuration.configuration_base import BOS, EOS, MAX_WORDS, PAD, UNKNOWN

_HASH_BASE = 6364136223846793005


class Words(NamedTuple):
    ids: Tensor  # [batch, words]; UNKNOWN for a spelt word
    pieces: Tensor  # [batch, words, pieces]; the spelling, padded

    @property
    def mask(self) -> Tensor:
        return self.ids != PAD

    @property
    def keys(self) -> Tensor:
        """A number for each word, equal where words are equal: the id, plus a 64-bit hash of any spelling."""
        powers = self.pieces.new_full(self.pieces.shape[-1:], _HASH_BASE).cumprod(0)
        return self.ids + (self.pieces * powers).sum(-1)

    def same(self, other: "Words") -> Tensor:
        """[batch, own words, other's words]: True for the same word, False for padding."""
        return (self.keys[:, :, None] == other.keys[:, None]) & self.mask[:, :, None]

    def join(self, other: "Words") -> "Words":
        width = max(self.pieces.shape[-1], other.pieces.shape[-1])
        pieces = [F.pad(part, (0, width - part.shape[-1])) for part in (self.pieces, other.pieces)]
        return Words(torch.cat([self.ids, other.ids], 1), torch.cat(pieces, 1))


def group_words(token_ids: Tensor, attention_mask: Tensor | None, num_words: int) -> Words:
    """Padding (or -100) may be on either side, and start and end tokens are skipped."""
    if not isinstance(token_ids, Tensor) or token_ids.dim() != 2:
        raise ValueError("Token ids must be a tensor of shape [batch, length]: tokenize with return_tensors='pt'.")
    token_ids = F.pad(token_ids.long(), (0, 1))
    real = token_ids >= UNKNOWN
    if attention_mask is not None:
        real &= F.pad(attention_mask.bool(), (0, 1))
    starts = real & (token_ids < num_words)
    word = starts.cumsum(1)  # from 1; column 0 collects what is no part of any word
    count = real.cumsum(1)
    offset = (count - (count * starts).cummax(1).values) * real
    most_words, most_pieces = torch.stack([word.max(), offset.max()]).clamp(min=1).tolist()
    if most_words > MAX_WORDS:
        raise ValueError(f"A sentence has {most_words} words, and the limit is {MAX_WORDS}.")
    grid = token_ids.new_zeros(len(token_ids), (most_words + 1) * (most_pieces + 1))
    grid.scatter_(1, word * real * (most_pieces + 1) + offset, token_ids * real)
    grid = grid.view(len(token_ids), most_words + 1, most_pieces + 1)[:, 1:]
    return Words(grid[..., 0], grid[..., 1:])


def teacher_forcing(ids: Tensor) -> tuple[Tensor, Tensor]:
    """The decoder's inputs (BOS first) and outputs (EOS last), both [batch, words + 1]."""
    outputs = F.pad(ids, (0, 1)).scatter(1, (ids != PAD).sum(1, keepdim=True), EOS)
    return F.pad(ids, (1, 0), value=BOS), outputs


def copy_ids(words: Words, source: Words, num_words: int) -> Tensor:
    """Word ids in which a spelt word that `source` holds is `num_words` plus its first position there."""
    same = words.same(source)
    return torch.where((words.ids == UNKNOWN) & same.any(-1), num_words + same.int().argmax(-1), words.ids)


def spell_out(ids: Tensor, source: Words, num_words: int) -> Tensor:
    """The inverse of `copy_ids`: [batch, returned, words] to padded token ids, [batch * returned, tokens]."""
    copied = ids >= num_words
    rows = torch.arange(len(ids), device=ids.device)[:, None, None]
    pieces = source.pieces[rows, (ids - num_words).clamp(min=0)] * copied[..., None]
    tokens = torch.cat([ids.masked_fill(copied, UNKNOWN)[..., None], pieces], -1).flatten(2).flatten(0, 1)
    order = (tokens == PAD).int().argsort(dim=1, stable=True)
    return tokens.gather(1, order)[:, : max(1, int((tokens != PAD).sum(1).max()))]


def last_pieces(words: Words) -> Tensor:
    last = ((words.pieces != PAD).sum(-1, keepdim=True) - 1).clamp(min=0)
    return words.pieces.gather(-1, last).squeeze(-1)


class Spelling(nn.Module):
    """A vector for a spelt word from its pieces, and above all its last; zero for any other word."""

    def __init__(self, vocab_size: int, num_words: int, size: int) -> None:
        super().__init__()
        self.first_piece = num_words
        self.pieces = nn.Embedding(vocab_size - num_words + 1, size, padding_idx=0)
        self.endings = nn.Embedding(vocab_size - num_words + 1, size, padding_idx=0)

    def forward(self, pieces: Tensor, endings: Tensor) -> Tensor:
        rows = (pieces - self.first_piece + 1).clamp(min=0)
        present = rows > 0
        counts = present.sum(-1).flatten()
        means = F.embedding_bag(rows[present], self.pieces.weight, counts.cumsum(0) - counts, mode="mean")
        return means.view(*endings.shape, -1) + self.endings((endings - self.first_piece + 1).clamp(min=0))


class WordEmbedding(nn.Module):
    def __init__(self, vocab_size: int, num_words: int, size: int) -> None:
        super().__init__()
        self.words = nn.Embedding(num_words, size)
        self.spelling = Spelling(vocab_size, num_words, size)

    def forward(self, words: Words) -> Tensor:
        return self.words(words.ids) + self.spelling(words.pieces, last_pieces(words))
