"""VGVAE's inference networks, latent codes and word position loss (Chen et al. 2019, sections 3 and 4.2)."""

import math
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..configuration.configuration_vgvae import VGVAEConfig
from .layers import Bidirectional, beside, masked_mean, mlp

_FIRST_CONCENTRATION = 500.0
_FIRST_LOG_VARIANCE = -4.0


class SemanticEncoder(nn.Module):
    """q(y | x): the direction [batch, semantic size] and concentration [batch] of a vMF."""

    def __init__(self, config: VGVAEConfig) -> None:
        super().__init__()
        self.direction = mlp(config.embedding_size, config.mlp_size, config.semantic_size, hidden_layers=2)
        self.concentration = mlp(config.embedding_size, config.mlp_size, 1, hidden_layers=2)

    def forward(self, embeddings: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        mean = masked_mean(embeddings, mask)
        return F.normalize(self.direction(mean), dim=-1), F.softplus(self.concentration(mean)[:, 0]) + 1


class SyntacticEncoder(nn.Module):
    """q(z | x): the mean and log-variance of a Gaussian, and the LSTM's states."""

    def __init__(self, config: VGVAEConfig) -> None:
        super().__init__()
        self.lstm = Bidirectional(config.embedding_size, config.encoder_hidden_size)
        self.mean = mlp(2 * config.encoder_hidden_size, config.mlp_size, config.syntactic_size, hidden_layers=2)
        self.log_variance = mlp(2 * config.encoder_hidden_size, config.mlp_size, config.syntactic_size, hidden_layers=2)

    def forward(self, embeddings: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        states = self.lstm(embeddings, mask)
        pooled = masked_mean(states, mask)
        return self.mean(pooled).to(states.dtype), self.log_variance(pooled).to(states.dtype), states


class LatentCodes(nn.Module):
    """Replaces an embedding with the expected class vector of each code, concatenated."""

    def __init__(self, config: VGVAEConfig) -> None:
        super().__init__()
        self.classifiers = nn.ModuleList(
            mlp(config.embedding_size, config.mlp_size, config.num_code_classes, hidden_layers=1)
            for _ in range(config.num_codes)
        )
        self.vectors = nn.Embedding(
            config.num_codes * config.num_code_classes, config.embedding_size // config.num_codes
        )

    def probabilities(self, embeddings: Tensor) -> Tensor:
        """[words, embedding size] to [words, codes, classes]."""
        return torch.stack([classifier(embeddings) for classifier in self.classifiers], 1).softmax(-1)

    def forward(self, embeddings: Tensor) -> Tensor:
        probabilities = self.probabilities(embeddings)
        vectors = self.vectors.weight.unflatten(0, probabilities.shape[1:])
        return torch.einsum("wkc,kcd->wkd", probabilities, vectors).flatten(1)


class FormEmbedding(nn.Module):
    """The syntactic encoder's embeddings, through latent codes if the config has them."""

    def __init__(self, config: VGVAEConfig, rows: int) -> None:
        super().__init__()
        self.table = nn.Embedding(rows, config.embedding_size)
        self.codes = LatentCodes(config) if config.num_codes else None

    def forward(self, ids: Tensor) -> Tensor:
        if self.codes is None:
            return self.table(ids)
        types, where = ids.unique(return_inverse=True)  # a word's codes do not depend on its context
        return F.embedding(where, self.codes(self.table(types)))


class PositionLoss(nn.Module):
    """Predicts each word's position from its vector and z. Positions past the last class share it."""

    def __init__(self, config: VGVAEConfig, input_size: int) -> None:
        super().__init__()
        self.classifier = mlp(
            input_size + config.syntactic_size, config.mlp_size, config.num_positions, hidden_layers=3
        )

    def forward(self, vectors: Tensor, z: Tensor, mask: Tensor) -> Tensor:
        logits = self.classifier(beside(vectors, z))
        classes = torch.arange(logits.shape[-1], device=mask.device)
        logits = logits.masked_fill(classes >= mask.sum(1)[:, None, None], -math.inf)
        positions = torch.arange(mask.shape[1], device=mask.device).clamp(max=len(classes) - 1) * mask
        losses = F.cross_entropy(logits.flatten(0, 1), positions.flatten(), reduction="none")
        return masked_mean(losses.view_as(mask), mask).mean()


def start_informative(module: nn.Module) -> None:
    """Initial values for a decoder that sees only y and z, which learns far sooner if they carry signal at once.

    By default the MLPs shrink their input to nearly nothing, and sampling then drowns it.
    """
    networks: list[nn.Module] = []
    if isinstance(module, SemanticEncoder):
        networks = [module.direction]
        nn.init.constant_(cast(nn.Linear, module.concentration[-1]).bias, _FIRST_CONCENTRATION)
    elif isinstance(module, SyntacticEncoder):
        networks = [module.mean]
        nn.init.constant_(cast(nn.Linear, module.log_variance[-1]).bias, _FIRST_LOG_VARIANCE)
    elif isinstance(module, LatentCodes | PositionLoss):
        networks = [module]
    for layer in (layer for network in networks for layer in network.modules() if isinstance(layer, nn.Linear)):
        nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
        nn.init.zeros_(layer.bias)
