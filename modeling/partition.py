"""The normaliser of a softmax over a vocabulary, without autograd's several [tokens, vocabulary] tensors."""

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

_CHUNK = 2_000_000  # logits at a time, which a CPU's cache should hold
_LOG2_E = 1 / math.log(2)  # on a CPU, exp2 is three times as fast as exp


class _LogPartition(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, hidden: Tensor, table: Tensor, bias: Tensor, dtype: torch.dtype) -> Tensor:
        scaled_table, scaled_bias = (table * _LOG2_E).to(dtype), (bias * _LOG2_E).to(dtype)
        ctx.masses, peaks, totals = [], [], []
        for chunk in hidden.to(dtype).split(max(1, _CHUNK // len(table))):
            logits = F.linear(chunk, scaled_table, scaled_bias)
            peaks.append(logits.amax(1))
            # The floor keeps clear of subnormal numbers, which a CPU handles a hundred times more slowly.
            ctx.masses.append(logits.sub_(peaks[-1][:, None]).clamp_(min=-58).exp2_())
            totals.append(logits.sum(1).to(hidden.dtype))
        total = torch.cat(totals)
        ctx.save_for_backward(hidden, table, total)
        return (total.log2() + torch.cat(peaks)) / _LOG2_E

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:  # type: ignore[override]
        hidden, table, total = ctx.saved_tensors
        scales, dtype = (grad / total)[:, None], ctx.masses[0].dtype
        # A column of ones gives the bias's gradient from the same product as the table's.
        inputs = (F.pad(hidden, (0, 1), value=1.0) * scales).to(dtype).split(list(map(len, ctx.masses)))
        d_both = table.new_zeros(table.shape[1] + 1, len(table))
        for chunk, mass in zip(inputs, ctx.masses, strict=True):
            d_both += chunk.T @ mass
        cast = table.to(dtype)
        return torch.cat([mass @ cast for mass in ctx.masses]) * scales, d_both[:-1].T, d_both[-1], None


def log_partition(hidden: Tensor, table: Tensor, bias: Tensor) -> Tensor:
    """`F.linear(hidden, table, bias).logsumexp(1)`, for `hidden` [tokens, size]."""
    if hidden.device.type != "cpu":
        return F.linear(hidden, table, bias).float().logsumexp(1)
    dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else table.dtype
    with torch.autocast("cpu", enabled=False):
        return _LogPartition.apply(hidden.to(table.dtype), table, bias, dtype)
