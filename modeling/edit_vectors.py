"""The Neural Editor's prior over edits and its inverse editor (Guu et al. 2018)."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..configuration.configuration_neural_editor import NeuralEditorConfig
from .distributions import random_directions, random_uniform, sample_vmf, vmf_kl


class EditDistribution(nn.Module):
    def __init__(self, config: NeuralEditorConfig) -> None:
        super().__init__()
        self.size, self.kappa = config.edit_size, config.kappa
        self.norm_noise, self.norm_max = config.norm_noise, config.norm_max
        self.projection = nn.Linear(config.embedding_size, config.edit_size // 2, bias=False)

    def kl(self) -> float:
        """KL(posterior || prior): a constant, which training ignores and any likelihood must add."""
        return float(vmf_kl(torch.tensor(self.kappa), self.size)) + math.log(self.norm_max / self.norm_noise)

    def _edit(self, inserted: Tensor, deleted: Tensor) -> Tensor:
        return torch.cat([self.projection(inserted), self.projection(deleted)], -1).float()

    def log_ratio(self, inserted: Tensor, deleted: Tensor, drawn: Tensor) -> Tensor:
        """log posterior - log prior at the posterior's draws. For an edit that is not empty, its mean is `kl()`."""
        edit = self._edit(inserted, deleted)
        # Over uniform directions, the mean of exp(kappa cos) is the series 0F1(; size / 2; kappa^2 / 4).
        steps = torch.arange(1, 50 + int(self.kappa), dtype=torch.float64)
        terms = (self.kappa**2 / 4 / (steps * (steps + self.size / 2 - 1))).log().cumsum(0)
        direction = self.kappa * F.cosine_similarity(edit, drawn.float()) - float(F.pad(terms, (1, 0)).logsumexp(0))
        return direction * (edit.norm(dim=-1) > 0) + math.log(self.norm_max / self.norm_noise)

    def prior(self, count: int, generator: torch.Generator | None = None) -> Tensor:
        weight = self.projection.weight
        directions = random_directions(count, self.size, device=weight.device, generator=generator)
        norms = self.norm_max * random_uniform(count, 1, device=weight.device, generator=generator)
        return (norms * directions).to(weight.dtype)

    def posterior(self, inserted: Tensor, deleted: Tensor, noisy: bool, generator: torch.Generator | None) -> Tensor:
        """From the sums of the inserted and of the deleted words' vectors, each [batch, embedding size]."""
        edit = self._edit(inserted, deleted)
        length = edit.norm(dim=-1, keepdim=True)
        direction, norm = edit / length.clamp(min=1e-12), length.clamp(max=self.norm_max - self.norm_noise)
        if not noisy:
            return (direction * (norm + self.norm_noise / 2)).to(inserted.dtype)
        # Around a uniform mean, a vMF draw is itself uniform, which is the posterior of the empty edit.
        anywhere = random_directions(*edit.shape, device=edit.device, generator=generator)
        direction = torch.where(length > 0, direction, anywhere)
        direction = sample_vmf(direction, edit.new_full((len(edit),), self.kappa), generator)
        norm = norm + self.norm_noise * random_uniform(len(edit), 1, device=edit.device, generator=generator)
        return (direction * norm).to(inserted.dtype)
