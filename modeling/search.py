"""Batched beam search and sampling over any `Stepper`. A sentence's result does not depend on its batch."""

import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from .constraints import Constraints
from .stepping import Stepper

_BLOCK = 64


class Found(NamedTuple):
    tokens: Tensor  # [batch, returned, length]: each ends with the end token, then padding
    scores: Tensor  # [batch, returned]: log-probability / length ** length_penalty; -inf where there is no result


def top_k(values: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """`values.topk(k)` for [batch, n]. The top k lie in the k blocks with the best maxima, which are cheap to find."""
    batch, size = values.shape
    blocks = size // _BLOCK
    if blocks <= 4 * k:
        best = F.pad(values, (0, max(0, k - size)), value=-math.inf).topk(k)
        return best.values, best.indices.clamp(max=size - 1)
    best_blocks = values[:, : blocks * _BLOCK].unflatten(1, (blocks, _BLOCK)).amax(-1).topk(k).indices
    inside = (best_blocks[..., None] * _BLOCK + torch.arange(_BLOCK, device=values.device)).flatten(1)
    columns = torch.cat([inside, torch.arange(blocks * _BLOCK, size, device=values.device).expand(batch, -1)], 1)
    best = values.gather(1, columns).topk(k)
    return best.values, columns.gather(1, best.indices)


def _pick(sequences: Tensor, beams: Tensor) -> Tensor:
    return sequences.gather(1, beams[..., None].expand(-1, -1, sequences.shape[-1]))


def beam_search(
    stepper: Stepper,
    rules: Constraints,
    *,
    bos: int,
    pad: int,
    num_beams: int,
    num_returned: int,
    length_penalty: float = 1.0,
    early_stopping: bool = False,
) -> Found:
    """With one beam, this is greedy search.

    A sentence leaves the batch once it has `num_beams` results and, unless `early_stopping`, no live beam that
    scores better so far than the worst of them.
    """
    batch, device, width = len(rules.max_lengths), rules.max_lengths.device, int(rules.max_lengths.max()) + 1
    found = Found(
        torch.full((batch, num_beams, width), pad, device=device),
        torch.full((batch, num_beams), -math.inf, device=device),
    )
    rows = torch.arange(batch, device=device)
    last = torch.full((batch, 1), bos, device=device)
    history = last.new_zeros(batch, 1, 0)
    scores = torch.zeros(batch, 1, device=device)
    for length in range(1, width + 1):
        log_probs = stepper.step(last)
        ranked = rules.apply(log_probs, rows, history)
        # Each beam has one end token, so twice the beams leaves enough to go on with.
        rank, index = top_k(ranked.add_((scores + rules.earned(rows, history))[..., None]).flatten(1), 2 * num_beams)
        beams, tokens = index // ranked.shape[-1], index % ranked.shape[-1]
        totals = rank if ranked is log_probs else log_probs.flatten(1).gather(1, index) + scores.gather(1, beams)
        totals = totals.masked_fill(rank == -math.inf, -math.inf)
        grown = torch.cat([_pick(history, beams), tokens[..., None]], -1)
        ended = tokens == rules.eos

        if ended[:, :num_beams].any():
            finals = (totals / length**length_penalty).masked_fill(~ended, -math.inf)[:, :num_beams]
            best, order = torch.cat([found.scores[rows], finals], 1).sort(dim=1, descending=True, stable=True)
            pool = torch.cat([found.tokens[rows], F.pad(grown[:, :num_beams], (0, width - length), value=pad)], 1)
            found.scores[rows], found.tokens[rows] = best[:, :num_beams], _pick(pool, order[:, :num_beams])

        live = ended.int().argsort(dim=1, stable=True)[:, :num_beams]
        scores = totals.masked_fill(ended, -math.inf).gather(1, live)
        worst = found.scores[rows, -1]
        hopeful = scores.amax(1) / length**length_penalty > worst
        going = (hopeful & (worst == -math.inf) if early_stopping or num_beams == 1 else hopeful).nonzero()[:, 0]
        if not len(going):
            break
        stepper.select(going, beams.gather(1, live)[going], (len(rows), last.shape[1]))
        rows, scores, history = rows[going], scores[going], _pick(grown, live)[going]
        last = history[..., -1]
    return Found(found.tokens[:, :num_returned, :length], found.scores[:, :num_returned])


def _truncated(log_probs: Tensor, temperature: float, top_k: int, top_p: float) -> Tensor:
    probs = (log_probs / temperature).softmax(-1)
    if 0 < top_k < probs.shape[-1]:
        probs = probs * (probs >= probs.topk(top_k).values[..., -1:])
    if top_p < 1:
        ordered = probs.sort(descending=True).values
        mass = ordered.cumsum(-1)
        last = (mass < top_p * mass[..., -1:]).sum(-1, keepdim=True).clamp(max=probs.shape[-1] - 1)
        probs = probs * (probs >= ordered.gather(-1, last))
    return probs


def sample(
    stepper: Stepper,
    rules: Constraints,
    uniforms: Tensor,
    *,
    bos: int,
    pad: int,
    temperature: float = 1.0,
    top_k: int = 0,
    top_p: float = 1.0,
    length_penalty: float = 1.0,
) -> Found:
    """Draw by inverse CDF from `uniforms` [batch, returned, max length + 1], so the caller owns all randomness."""
    batch, returned, width = uniforms.shape
    device = uniforms.device
    result = torch.full((batch, returned, width), pad, device=device)
    totals = torch.zeros(batch, returned, device=device)
    lengths = torch.zeros_like(totals)
    rows = torch.arange(batch, device=device)
    last = torch.full((batch, returned), bos, device=device)
    ended = torch.zeros_like(last, dtype=torch.bool)
    for step in range(width):
        log_probs = stepper.step(last)
        steered = rules.apply(log_probs, rows, result[rows, :, :step])
        stuck = steered.amax(-1) == -math.inf
        mass = _truncated(steered, temperature, top_k, top_p).cumsum(-1)
        drawn = torch.searchsorted(mass, (1 - uniforms[rows, :, step, None]) * mass[..., -1:])[..., 0]
        last = drawn.masked_fill(stuck | ended, rules.eos)
        totals[rows] += log_probs.gather(-1, last[..., None])[..., 0].masked_fill(ended, 0)
        lengths[rows] += ~ended
        result[rows, :, step] = last.masked_fill(ended, pad)
        ended = last == rules.eos
        going = (~ended.all(1)).nonzero()[:, 0]
        if not len(going):
            break
        if len(going) < len(rows):
            stepper.select(going, torch.arange(returned, device=device).expand(len(going), -1), (len(rows), returned))
            rows, last, ended = rows[going], last[going], ended[going]
    return Found(result[..., : step + 1], totals / lengths**length_penalty)
