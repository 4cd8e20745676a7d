"""The paper's three embedding tables and four LSTM decoders (Chen et al. 2019, Figures 3 and 6)."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..configuration.configuration_base import PAD
from ..configuration.configuration_vgvae import VGVAEConfig
from .layers import Cache, Recurrent, beside
from .shared_softmax import shared_softmax_loss
from .stepping import Stepper
from .vgvae_encoders import FormEmbedding
from .vgvae_network import Conditions, Decoded
from .word_groups import Words, teacher_forcing

# The variables that go to the initial state, to each step's input, and to the output layer.
_WIRING = {"standard": ("", "z", "y"), "swap": ("", "y", "z"), "concat": ("", "yz", ""), "init": ("yz", "", "")}


def _variables(names: str, y: Tensor, z: Tensor) -> Tensor:
    # A unit vector's entries are small, and Adam takes long to grow weights to match. The weights absorb the scale.
    scaled = y * y.shape[-1] ** 0.5
    return torch.cat([y[:, :0], *({"y": scaled, "z": z}[name] for name in names)], -1)


class PaperNetwork(nn.Module):
    copies = False

    def __init__(self, config: VGVAEConfig) -> None:
        super().__init__()
        assert config.num_words
        self.at_start, self.at_input, self.at_output = wiring = _WIRING[config.decoder_type]
        sizes = {"y": config.semantic_size, "z": config.syntactic_size}
        start_size, input_size, output_size = (sum(sizes[name] for name in names) for names in wiring)
        self.meaning = nn.Embedding(config.num_words, config.embedding_size)
        self.form = FormEmbedding(config, config.num_words)
        self.previous = nn.Embedding(config.num_words, config.embedding_size)
        self.initial = nn.Linear(start_size, config.hidden_size) if start_size else None
        self.lstm = Recurrent(config.embedding_size + input_size, config.hidden_size)
        self.dropout = nn.Dropout(config.dropout)
        # One layer over [hidden; variable], kept in two parts: the second gives one row for a whole sentence.
        self.output = nn.Linear(config.hidden_size, config.num_words)
        self.variable_output = nn.Linear(output_size, config.num_words, bias=False) if output_size else None

    def word_tables(self) -> list[nn.Embedding]:
        return [self.meaning, self.form.table, self.previous]

    def embed_meaning(self, words: Words) -> Tensor:
        return self.dropout(self.meaning(words.ids))

    def embed_form(self, words: Words, tag_ids: Tensor | None) -> Tensor:
        return self.form(words.ids)

    def _hidden(self, embeddings: Tensor, y: Tensor, z: Tensor, cache: Cache | None = None) -> Tensor:
        first = self.initial(_variables(self.at_start, y, z)) if self.initial else None
        inputs = beside(self.dropout(embeddings), _variables(self.at_input, y, z))
        return self.dropout(self.lstm.run(inputs, cache, first))

    def _row(self, y: Tensor, z: Tensor) -> Tensor:
        if self.variable_output is None:
            return self.output.bias.expand(len(y), -1)
        return F.linear(_variables(self.at_output, y, z), self.variable_output.weight, self.output.bias)

    def decode(self, given: Conditions, target: Words, ys: list[Tensor], tag_ids: Tensor | None) -> Decoded:
        """The loss has a term for each of `ys`: the mean NLL per token of a sentence, then the batch mean."""
        inputs, outputs = teacher_forcing(target.ids)
        embeddings = self.previous(inputs)
        real = outputs != PAD
        shares = real / real.sum(1, keepdim=True) / len(real)
        if self.at_output == "y":  # y never reaches the LSTM, so the terms share every hidden state
            hidden = self._hidden(embeddings, given.y, given.z)
            rows = self._row(torch.stack(ys, 1).flatten(0, 1), given.z.repeat_interleave(len(ys), 0))
            passes = [(hidden, rows.unflatten(0, (-1, len(ys))))]
        else:
            passes = [(self._hidden(embeddings, y, given.z), self._row(y, given.z)[:, None]) for y in ys]
        losses = [shared_softmax_loss(hidden, self.output.weight, rows, outputs, shares) for hidden, rows in passes]
        logits = None
        if not self.training:
            logits = F.linear(self._hidden(embeddings, given.y, given.z), self.output.weight)
            logits = logits + self._row(given.y, given.z)[:, None]
        return Decoded(torch.stack(losses).sum(), logits, embeddings[:, 1:], passes[0][0])

    def stepper(self, given: Conditions) -> Stepper:
        def advance(tokens: Tensor, context: list[Tensor], cache: Cache) -> Tensor:
            y, z, row = context
            logits = F.linear(self._hidden(self.previous(tokens), y, z, cache), self.output.weight)
            logits = logits.add_(row[:, None]).float()
            return torch.log_softmax(logits, -1, out=logits)

        return Stepper(advance, [given.y, given.z, self._row(given.y, given.z)])
