"""The output layer and loss of the paper's VGVAE, fused. Nearly all of its training time is spent here.

A sentence is decoded twice, with logits `W h + r` that differ only in the row r = W_y y + b. Since
exp(W h + r) = exp(W h) exp(r), both softmaxes share one product and one exponential. Tokens are taken a chunk at a
time, with the gradients made on the spot, so no [tokens, vocabulary] tensor outlives its chunk.
"""

import math
from itertools import groupby
from typing import Any

import torch
from torch import Tensor

# Logits in a chunk, which the large products take at once, and in a group, which should fit in the cache.
_CPU_SIZES, _ACCELERATOR_SIZES = (8_000_000, 400_000), (2**26, 2**26)
_LOG2_E = 1 / math.log(2)  # on a CPU, exp2 is three times as fast as exp

Group = tuple[int, int]  # sentences, and the length that they share


def _plan(lengths: list[int], chunk_tokens: int, group_tokens: int) -> list[list[Group]]:
    chunks: list[list[Group]] = []
    room = 0
    for length, run in groupby(lengths):
        left = len(list(run))
        while left:
            if room < length:
                chunks.append([])
                room = max(chunk_tokens, length)
            count = min(left, room // length, max(1, group_tokens // length))
            chunks[-1].append((count, length))
            left, room = left - count, room - count * length
    return chunks


def _exponentiate(logits: Tensor) -> Tensor:
    """2 ** (logits - peak), in place. Returns the peaks."""
    peaks = logits.amax(-1, keepdim=True)
    # The floor keeps products clear of subnormal numbers, which a CPU handles a hundred times more slowly.
    logits.sub_(peaks).clamp_(min=-58).exp2_()
    return peaks


def _log_partitions(common: Tensor, own: Tensor, shares: Tensor, spare: Tensor) -> Tensor:
    """The sum of shares[b, t] * logsumexp(common[b, t] + own[b, k]), all in base 2. Both become their gradients."""
    peaks = _exponentiate(common) + _exponentiate(own).mT
    totals = (own @ common.mT).mT  # [sentences, time, terms]
    scales = shares / totals
    by_row = scales.mT @ common
    common.mul_(torch.bmm(scales, own, out=spare[: common.numel()].view_as(common)))
    own.mul_(by_row)
    return (shares * (totals.log2() + peaks)).sum()


class _SharedSoftmaxLoss(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, hidden: Tensor, weight: Tensor, rows: Tensor, targets: Tensor, shares: Tensor) -> Tensor:
        vocabulary, terms, on_cpu = len(weight), rows.shape[1], hidden.device.type == "cpu"
        # A CPU skips the padding. An accelerator does better with it, in a few large kernels.
        taken = shares > 0 if on_cpu else torch.ones_like(shares, dtype=torch.bool)
        lengths = taken.sum(1).tolist()
        sizes = _CPU_SIZES if on_cpu else _ACCELERATOR_SIZES
        plan = _plan(lengths, *(size // vocabulary for size in sizes))
        counts = [sum(map(math.prod, chunk)) for chunk in plan]
        buffer = hidden.new_empty(max(counts), vocabulary)
        spare = hidden.new_empty(max(math.prod(group) for chunk in plan for group in chunk) * vocabulary)

        states, gold, share = hidden[taken], targets[taken], shares[taken][:, None]
        gold_columns, gold_shares = targets[:, None].expand(-1, terms, -1), shares[:, None].expand(-1, terms, -1)
        d_states = -terms * share * weight[gold]
        d_weight = torch.zeros_like(weight).index_add_(0, gold, -terms * share * states)
        loss = (d_states * states).sum() - (gold_shares * rows.gather(-1, gold_columns)).sum()
        d_rows = rows * _LOG2_E
        sentence = 0
        for chunk, inputs, d_inputs, weights in zip(
            plan, *(x.split(counts) for x in (states, d_states, share)), strict=True
        ):
            logits = torch.mm(inputs * _LOG2_E, weight.T, out=buffer[: len(inputs)])
            tokens = list(map(math.prod, chunk))
            for group, common, part in zip(chunk, logits.split(tokens), weights.split(tokens), strict=True):
                own = d_rows[sentence : sentence + group[0]]
                loss += _log_partitions(common.unflatten(0, group), own, part.unflatten(0, group), spare) / _LOG2_E
                sentence += group[0]
            d_inputs.addmm_(logits, weight)
            d_weight.addmm_(logits.T, inputs)
        d_hidden = torch.zeros_like(hidden).index_put_((taken,), d_states)
        ctx.save_for_backward(d_hidden, d_weight, d_rows.scatter_add_(-1, gold_columns, -gold_shares))
        return loss

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:  # type: ignore[override]
        return *(grad * saved for saved in ctx.saved_tensors), None, None


def shared_softmax_loss(hidden: Tensor, weight: Tensor, rows: Tensor, targets: Tensor, shares: Tensor) -> Tensor:
    """The sum over b, t and k of shares[b, t] * -log softmax(weight @ hidden[b, t] + rows[b, k])[targets[b, t]].

    `shares` is positive for a sentence's tokens and zero for the padding after them.
    """
    with torch.autocast(hidden.device.type, enabled=False):
        return _SharedSoftmaxLoss.apply(hidden.float(), weight.float(), rows.float(), targets, shares.float())
