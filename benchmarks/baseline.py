"""The paper's VGVAE computed plainly, in the way of the authors' code, as a yardstick for speed and for results.

Four decoder passes a pair, a full softmax over padded positions, latent codes for every token, word noise in a Python
loop, and beam search a hypothesis at a time. It copies its weights from a `VGVAEModel`.
"""

import copy
import math
from collections.abc import Sequence
from random import Random
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from paraform.configuration.configuration_base import BOS, EOS, PAD, UNKNOWN
from paraform.modeling.distributions import gaussian_kl, sample_gaussian, sample_vmf, vmf_kl
from paraform.modeling.layers import beside


def padded(sentences: Sequence[Sequence[int]]) -> Tensor:
    return pad_sequence([torch.tensor(sentence) for sentence in sentences], batch_first=True)


def noised(words: Sequence[int], tags: Sequence[int], groups: list[list[int]], rate: float, rng: Random) -> list[int]:
    """`groups` lists the words of each tag."""
    return [
        rng.choice(groups[tag]) if groups[tag] and rng.random() < rate else word
        for word, tag in zip(words, tags, strict=True)
    ]


def _trimmed(ids: Tensor) -> Tensor:
    return ids[:, : int((ids != PAD).sum(1).max())]


class PlainVGVAE(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.config = config = model.config
        if (config.decoder_type, config.position_loss, config.num_codes > 0) != ("standard", "both", True):
            raise ValueError("The baseline is the `paper` preset, and this model is another.")
        model = copy.deepcopy(model)
        self.network, self.position_losses = model.network, model.position_losses
        self.semantic_encoder, self.syntactic_encoder = model.semantic_encoder, model.syntactic_encoder
        output = self.network.output
        output.weight = nn.Parameter(torch.cat([output.weight, self.network.variable_output.weight], 1))
        del self.network.variable_output

    def _meaning(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        return self.semantic_encoder(self.network.meaning(ids), ids != PAD)

    def _form(self, ids: Tensor) -> Tensor:
        form = self.network.form
        return form.codes(form.table(ids).flatten(0, 1)).unflatten(0, ids.shape)

    def _reconstruction(self, ids: Tensor, y: Tensor, z: Tensor) -> Tensor:
        lengths = (ids != PAD).sum(1)
        gold = F.pad(ids, (0, 1)).scatter(1, lengths[:, None], EOS)
        hidden, _ = self.network.lstm(beside(self.network.previous(F.pad(ids, (1, 0), value=BOS)), z))
        logits = self.network.output(beside(hidden, y * y.shape[-1] ** 0.5))
        losses = F.cross_entropy(logits.flatten(0, 1), gold.flatten(), ignore_index=PAD, reduction="none")
        return (losses.view_as(gold).sum(1) / (lengths + 1)).mean()

    def forward(self, input_ids: Tensor, exemplar_input_ids: Tensor, labels: Tensor) -> Tensor:
        """The loss. `labels` holds one side of each pair and then the other, and draws are made as the model's are."""
        form, real = self._form(exemplar_input_ids), labels != PAD
        z_mean, z_log_variance, _ = self.syntactic_encoder(form, real)
        z = sample_gaussian(z_mean, z_log_variance)
        partner, own = self._meaning(input_ids), self._meaning(labels)
        ys = [sample_vmf(*partner), sample_vmf(*own)]
        sides = slice(len(labels) // 2), slice(len(labels) // 2, None)
        terms = [self._reconstruction(_trimmed(labels[side]), y[side], z[side]) for side in sides for y in ys]
        positions = self.position_losses["encoder"](form, z, real)
        positions = positions + self.position_losses["decoder"](self.network.previous(labels), z, real)
        return (
            torch.stack(terms).sum() / 2
            + self.config.semantic_kl_weight * vmf_kl(own[1], self.config.semantic_size).mean()
            + self.config.syntactic_kl_weight * gaussian_kl(z_mean, z_log_variance).mean()
            + self.config.position_loss_weight * positions
        )

    def gradient_error(self, model: Any) -> float:
        """After a backward pass of each: the largest relative difference between a tensor's two gradients."""
        theirs = {name: parameter.grad for name, parameter in model.named_parameters()}
        theirs["network.output.weight"] = torch.cat(
            [theirs["network.output.weight"], theirs.pop("network.variable_output.weight")], 1
        )
        own: dict[str, Any] = {name: parameter.grad for name, parameter in self.named_parameters()}
        return max(float((own[name] - theirs[name]).norm() / own[name].norm()) for name in theirs)

    @torch.no_grad()
    def beam_search(self, source: Sequence[int], exemplar: Sequence[int], beams: int) -> list[int]:
        """The best sentence by log-probability per token, with its end token."""
        device = self.network.output.weight.device
        y = self._meaning(padded([source]).to(device))[0]
        form_ids = padded([exemplar]).to(device)
        z = self.syntactic_encoder(self._form(form_ids), form_ids != PAD)[0]
        longer = max(len(source), len(exemplar))
        limit = longer + longer // 2 + 10
        live: list[tuple[float, list[int], tuple[Tensor, Tensor] | None]] = [(0.0, [BOS], None)]
        finished: list[tuple[float, list[int]]] = []
        for length in range(1, limit + 2):
            grown = []
            for score, words, state in live:
                previous = self.network.previous(torch.tensor([words[-1:]], device=device))
                hidden, after = self.network.lstm(beside(previous, z), state)
                log_probs = self.network.output(beside(hidden, y * y.shape[-1] ** 0.5))[0, 0].log_softmax(0)
                log_probs[[PAD, BOS, UNKNOWN, *[EOS] * (length == 1)]] = -math.inf
                best = log_probs.topk(beams + 1).indices.tolist() if length <= limit else [EOS]
                pairs = zip(log_probs[best].tolist(), best, strict=True)
                grown += [(score + gain, [*words, word], after) for gain, word in pairs]
            grown.sort(key=lambda hypothesis: -hypothesis[0])
            finished += [(score / length, words[1:]) for score, words, _ in grown[:beams] if words[-1] == EOS]
            finished = sorted(finished, key=lambda hypothesis: -hypothesis[0])[:beams]
            live = [hypothesis for hypothesis in grown if hypothesis[1][-1] != EOS][:beams]
            if not live or (len(finished) == beams and (beams == 1 or live[0][0] / length <= finished[-1][0])):
                break
        return finished[0][1]
