"""The Neural Editor's residual LSTM decoder with attention. Without a prototype, it is a language model."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..configuration.configuration_base import PAD
from ..configuration.configuration_neural_editor import NeuralEditorConfig
from .copying import Copier, CopySource, TiedOutput
from .layers import Cache, Recurrent, beside


class EditContext(NamedTuple):
    agenda: Tensor  # [batch, agenda size]; empty for a language model
    states: Tensor | None = None  # [batch, words, hidden size]
    keys: Tensor | None = None
    mask: Tensor | None = None
    copyable: CopySource | None = None


class EditorDecoder(nn.Module):
    def __init__(self, config: NeuralEditorConfig) -> None:
        super().__init__()
        assert config.num_words
        size = config.hidden_size
        agenda, attended = (config.agenda_size, size) if config.use_prototype else (0, 0)
        self.input = nn.Linear(config.embedding_size, size)
        # The first layer's state asks for attention, and the layers above read the answer. Nothing is fed back to
        # the next step, so each layer runs over a whole sentence in one call.
        self.layers = nn.ModuleList(
            Recurrent(size + agenda + (attended if index else 0), size) for index in range(config.num_layers)
        )
        self.query = nn.Linear(size, config.attention_size) if config.use_prototype else None
        self.copier = Copier(size, config.num_words) if config.copy else None
        self.mix = nn.Sequential(nn.Linear(size + attended, size), nn.LayerNorm(size))
        self.output = TiedOutput(size, config.embedding_size, config.num_words)
        self.dropout = nn.Dropout(config.dropout)

    def _attend(self, hidden: Tensor, context: EditContext) -> Tensor:
        if self.query is None:
            return hidden[..., :0]
        assert context.keys is not None and context.mask is not None and context.states is not None
        scores = self.query(hidden) @ context.keys.mT / math.sqrt(context.keys.shape[-1])
        return scores.masked_fill(~context.mask[:, None], -math.inf).softmax(-1) @ context.states

    def _states(
        self, previous: Tensor, table: nn.Embedding, context: EditContext, cache: Cache | None
    ) -> tuple[Tensor, Tensor | None]:
        """The output states, and the scores for copying."""
        if self.copier and context.copyable:
            read, covered = self.copier.read(previous, context.copyable, cache)
            hidden = self.input(self.copier.embed(previous, table, context.copyable)) + read
        else:
            hidden = self.input(table(previous))
        attended = hidden[..., :0]
        for index, layer in enumerate(self.layers):
            assert isinstance(layer, Recurrent)
            hidden = hidden + layer.run(beside(self.dropout(torch.cat([hidden, attended], -1)), context.agenda), cache)
            attended = attended if index else self._attend(hidden, context)
        hidden = self.dropout(self.mix(torch.cat([hidden, attended], -1)))
        if self.copier and context.copyable:
            return hidden, self.copier.scores(hidden, context.copyable, covered)
        return hidden, None

    def log_probs(self, previous: Tensor, table: nn.Embedding, context: EditContext, cache: Cache | None) -> Tensor:
        hidden, scores = self._states(previous, table, context, cache)
        if self.copier and context.copyable and scores is not None:
            logits = self.output(hidden, table.weight, spare=scores.shape[-1])
            return self.copier.log_probs(logits, scores, context.copyable)
        return self.output(hidden, table.weight).float().log_softmax(-1)

    def nll(self, previous: Tensor, targets: Tensor, table: nn.Embedding, context: EditContext) -> Tensor:
        """[batch, time]; zero for padding."""
        hidden, scores = self._states(previous, table, context, None)
        real = targets != PAD
        gold, total = self.output.gold_and_total(hidden[real], table.weight, targets[real])
        if self.copier and context.copyable and scores is not None:
            return self.copier.nll(gold, total, scores, context.copyable, targets)
        return total.new_zeros(real.shape).masked_scatter(real, total - gold)
