"""Pre-norm transformer layers whose beams share one copy of the encoder's keys and values."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .layers import Cache


def sinusoids(positions: Tensor, size: int) -> Tensor:
    rates = torch.exp(torch.arange(0, size, 2, device=positions.device) * (-math.log(1000) / size))
    angles = positions[..., None] * rates
    return torch.cat([angles.sin(), angles.cos()], -1)


def _plain_attention(
    queries: Tensor, keys: Tensor, values: Tensor, attn_mask: Tensor | None, is_causal: bool
) -> Tensor:
    """For sentences, on a CPU, the fused kernel's backward pass is several times as slow as this."""
    scores = (queries / math.sqrt(queries.shape[-1])) @ keys.mT
    allowed = torch.ones(scores.shape[-2:], dtype=torch.bool).tril() if is_causal else attn_mask
    if allowed is not None:
        scores = scores + torch.where(allowed, 0.0, -math.inf)
    return scores.softmax(-1).to(values.dtype) @ values


class Attention(nn.Module):
    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(size)
        self.query = nn.Linear(size, size)
        self.key_value = nn.Linear(size, 2 * size)
        self.output = nn.Linear(size, size)

    def memory(self, states: Tensor) -> Tensor:
        """Keys and values, [batch, 2, heads, n, head size]."""
        return self.key_value(states).unflatten(-1, (2, self.heads, -1)).permute(0, 2, 3, 1, 4)

    def _attend(self, normed: Tensor, memory: Tensor, mask: Tensor | None, causal: bool = False) -> Tensor:
        queries = self.query(normed).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        mask = None if mask is None else mask[:, None, None]
        keys, values = memory.unbind(1)
        attend = _plain_attention if queries.requires_grad and queries.is_cpu else F.scaled_dot_product_attention
        mixed = attend(queries, keys, values, attn_mask=mask, is_causal=causal)
        return self.output(mixed.transpose(1, 2).flatten(2))

    def across(self, hidden: Tensor, memory: Tensor, mask: Tensor) -> Tensor:
        return self._attend(self.norm(hidden), memory, mask)

    def within(self, hidden: Tensor, mask: Tensor) -> Tensor:
        normed = self.norm(hidden)
        return self._attend(normed, self.memory(normed), mask)

    def backwards(self, hidden: Tensor, cache: Cache | None) -> Tensor:
        normed = self.norm(hidden)
        if cache is None:
            return self._attend(normed, self.memory(normed), None, causal=True)
        normed = normed.flatten(0, 1)[:, None]
        memory = self.memory(normed).unflatten(0, hidden.shape[:2])
        cache[self] = torch.cat([cache[self], memory], -2) if self in cache else memory
        return self._attend(normed, cache[self].flatten(0, 1), None).view_as(hidden)


class EncoderLayer(nn.Module):
    def __init__(self, size: int, heads: int, intermediate_size: int, dropout: float) -> None:
        super().__init__()
        self.attention = Attention(size, heads)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(size), nn.Linear(size, intermediate_size), nn.ReLU(), nn.Linear(intermediate_size, size)
        )
        self.dropout = nn.Dropout(dropout)

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        hidden = hidden + self.dropout(self.attention.within(hidden, mask))
        return hidden + self.dropout(self.feed_forward(hidden))


class DecoderLayer(EncoderLayer):
    def __init__(self, size: int, heads: int, intermediate_size: int, dropout: float) -> None:
        super().__init__(size, heads, intermediate_size, dropout)
        self.cross_attention = Attention(size, heads)

    def decode(self, hidden: Tensor, memory: Tensor, mask: Tensor, cache: Cache | None) -> Tensor:
        hidden = hidden + self.dropout(self.attention.backwards(hidden, cache))
        hidden = hidden + self.dropout(self.cross_attention.across(hidden, memory, mask))
        return hidden + self.dropout(self.feed_forward(hidden))
