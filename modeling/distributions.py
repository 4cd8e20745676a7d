"""The von Mises-Fisher (vMF) and Gaussian distributions: samples, and KL divergences from their priors."""

import math

import torch
from torch import Tensor
from torch.nn import functional as F

_ANGLES = 512
_PROPOSALS = 8


def random_directions(*shape: int, device: torch.device, generator: torch.Generator | None = None) -> Tensor:
    drawn = torch.randn(shape, generator=generator, device=generator.device if generator else device)
    return F.normalize(drawn.to(device), dim=-1)


def random_uniform(*shape: int, device: torch.device, generator: torch.Generator | None = None) -> Tensor:
    return torch.rand(shape, generator=generator, device=generator.device if generator else device).to(device)


def vmf_kl(kappa: Tensor, size: int) -> Tensor:
    """KL(vMF(kappa) || uniform) for unit vectors of `size` dimensions.

    The closed form's Bessel functions underflow, so this integrates over the angle from the mean direction, in log
    space. The nodes crowd towards the poles, where a large kappa puts its mass.
    """
    steps = (torch.arange(_ANGLES, dtype=torch.float64, device=kappa.device) + 0.5) * (math.pi / _ANGLES)
    angles = math.pi * (1 - steps.cos()) / 2
    log_prior = ((size - 2) * angles.sin().log() + steps.sin().log()).log_softmax(0)
    log_posterior = (log_prior + kappa.double()[..., None] * angles.cos()).log_softmax(-1)
    return (log_posterior.exp() * (log_posterior - log_prior)).sum(-1).float()


def sample_vmf(mean: Tensor, kappa: Tensor, generator: torch.Generator | None = None) -> Tensor:
    """One draw for each unit vector in `mean` [batch, size], by Wood's (1994) rejection sampler.

    Gradients reach `mean` and `kappa` [batch] through the accepted proposal.
    """
    batch, size = mean.shape
    k = kappa.double()[:, None]
    b = (size - 1) / (2 * k + (4 * k**2 + (size - 1) ** 2).sqrt())
    mode = (1 - b) / (1 + b)
    cosine = torch.zeros_like(k)
    pending = torch.ones_like(k, dtype=torch.bool)
    while pending.any():
        # A coordinate of a uniform direction, moved to [0, 1], is Beta((size - 1) / 2, (size - 1) / 2).
        beta = (1 + random_directions(batch, _PROPOSALS, size, device=mean.device, generator=generator)[..., 0]) / 2
        proposals = (1 - (1 + b) * beta) / (1 - (1 - b) * beta)
        log_ratio = k * (proposals - mode) + (size - 1) * ((1 - mode * proposals) / (1 - mode**2)).log()
        # Written so that a NaN is accepted and reaches the loss, rather than looping for ever.
        accepted = ~(log_ratio < random_uniform(batch, _PROPOSALS, device=mean.device, generator=generator).log())
        cosine = torch.where(pending, proposals.gather(1, accepted.int().argmax(1, keepdim=True)), cosine)
        pending = pending & ~accepted.any(1, keepdim=True)
    noise = random_directions(batch, size, device=mean.device, generator=generator)
    tangent = F.normalize(noise - (noise * mean).sum(-1, keepdim=True) * mean, dim=-1)
    return (cosine * mean + (1 - cosine**2).clamp(min=1e-12).sqrt() * tangent).to(mean.dtype)


def gaussian_kl(mean: Tensor, log_variance: Tensor) -> Tensor:
    return 0.5 * (mean**2 + log_variance.exp() - 1 - log_variance).sum(-1)


def sample_gaussian(mean: Tensor, log_variance: Tensor) -> Tensor:
    return mean + torch.randn_like(mean) * (0.5 * log_variance).exp()
