"""The output layer and loss of the paper's VGVAE, fused. Nearly all of its training time is spent here.

A sentence is decoded twice, with logits `W h + r` that differ only in the row r = W_y y + b. Since
exp(W h + r) = exp(W h) exp(r), both softmaxes share one product and one exponential. Sentences are taken a few at
a time, by length, with the gradients made on the spot, so no [tokens, vocabulary] tensor outlives its chunk.
"""

from typing import Any

import torch
from torch import Tensor

_CHUNK_LOGITS = {"cpu": 2**23}
_ACCELERATOR_CHUNK_LOGITS = 2**26


class _SharedSoftmaxLoss(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, hidden: Tensor, weight: Tensor, rows: Tensor, targets: Tensor, shares: Tensor) -> Tensor:
        vocabulary, terms = len(weight), rows.shape[1]
        lengths, order = (shares > 0).sum(1).sort(descending=True)
        lengths = lengths.tolist()
        budget = max(_CHUNK_LOGITS.get(hidden.device.type, _ACCELERATOR_CHUNK_LOGITS) // vocabulary, lengths[0])
        buffers = hidden.new_empty(2, min(budget, len(lengths) * lengths[0]) * vocabulary)
        loss = hidden.new_zeros(())
        d_hidden, d_weight, d_rows = torch.zeros_like(hidden), torch.zeros_like(weight), torch.empty_like(rows)
        start = 0
        while start < len(lengths):
            length = lengths[start]
            chunk = order[start : start + budget // length]
            start += len(chunk)
            states, gold, share = hidden[chunk, :length], targets[chunk, :length], shares[chunk, :length, None]
            common, mixed = buffers[:, : gold.numel() * vocabulary].unflatten(1, (*gold.shape, vocabulary))
            torch.mm(states.flatten(0, 1), weight.T, out=common.flatten(0, 1))
            own = rows[chunk]
            common -= common.amax(-1, keepdim=True)
            own -= own.amax(-1, keepdim=True)
            gold_rows = gold[:, None].expand(-1, terms, -1)
            gold_logits = common.gather(-1, gold[..., None]) + own.gather(-1, gold_rows).mT
            # The floor keeps products clear of subnormal numbers, which a CPU handles a hundred times more slowly.
            common.clamp_(min=-40).exp_()
            own.clamp_(min=-40).exp_()
            totals = (own @ common.mT).mT  # [sentences, time, terms]
            loss += (share * (totals.log() - gold_logits)).sum()

            scales = share / totals
            d_rows[chunk] = (scales.mT @ common).mul_(own).scatter_add_(-1, gold_rows, -share.mT.expand_as(gold_rows))
            common.mul_(torch.bmm(scales, own, out=mixed)).scatter_add_(-1, gold[..., None], -terms * share)
            d_hidden[chunk, :length] = common @ weight
            d_weight.addmm_(common.flatten(0, 1).T, states.flatten(0, 1))
        ctx.save_for_backward(d_hidden, d_weight, d_rows)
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
