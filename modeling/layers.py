"""Small layers that the models share.

A decoder layer takes [batch, n, size] and a cache. With no cache, n is time (teacher forcing). With one, n is the
beams of a single step, and the layer keeps its state in the cache as [batch, beams, ...].
"""

from typing import Any

import torch
from torch import Tensor, nn

Cache = dict[Any, Any]


def mlp(input_size: int, hidden_size: int, output_size: int, hidden_layers: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    for size in [input_size] + [hidden_size] * (hidden_layers - 1):
        layers += [nn.Linear(size, hidden_size), nn.ReLU()]
    return nn.Sequential(*layers, nn.Linear(hidden_size, output_size))


def masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    """The mean over dimension 1 where `mask` [batch, n] is True."""
    weights = mask / mask.sum(1, keepdim=True).clamp(min=1)
    return (values * (weights if values.dim() == 2 else weights[..., None])).sum(1).to(values.dtype)


def beside(states: Tensor, vector: Tensor) -> Tensor:
    """[batch, n, a] and [batch, b] to [batch, n, a + b]."""
    return torch.cat([states, vector[:, None].expand(-1, states.shape[1], -1)], -1)


class Recurrent(nn.LSTM):
    """One LSTM layer. It ignores autocast, under which its small gradients underflow."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__(input_size, hidden_size, batch_first=True)

    def run(self, inputs: Tensor, cache: Cache | None = None, first_hidden: Tensor | None = None) -> Tensor:
        inputs = inputs.to(self.all_weights[0][0].dtype)
        zero = inputs.new_zeros(len(inputs), self.hidden_size)
        first = (zero if first_hidden is None else first_hidden.to(inputs.dtype), zero)
        with torch.autocast(inputs.device.type, enabled=False):
            if cache is None:
                return self(inputs, (first[0][None].contiguous(), first[1][None]))[0]
            state = cache.get(self) or [part[:, None].expand(-1, inputs.shape[1], -1) for part in first]
            stepped = torch.lstm_cell(
                inputs.flatten(0, 1), [part.flatten(0, 1) for part in state], *self.all_weights[0]
            )
            cache[self] = [part.unflatten(0, inputs.shape[:2]) for part in stepped]
            return cache[self][0]


class Bidirectional(nn.Module):
    """A biLSTM over right-padded rows. Reversing each row is exact, and on a CPU much faster than packing."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.rightward = Recurrent(input_size, hidden_size)
        self.leftward = Recurrent(input_size, hidden_size)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        positions = torch.arange(mask.shape[1], device=mask.device)
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)[..., None]
        leftward = self.leftward.run(inputs.gather(1, mirror.expand_as(inputs)))
        return torch.cat([self.rightward.run(inputs), leftward.gather(1, mirror.expand_as(leftward))], -1)
