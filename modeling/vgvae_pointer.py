"""VGVAE's pointer decoder: a transformer that keeps y and z, attends to the exemplar's form and copies the source.

The form is the exemplar with each content word replaced by its POS tag, so that its topic cannot leak. A small
tagger inside the model finds the tags, so token ids are all that a caller needs.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..configuration.configuration_base import PAD
from ..configuration.configuration_vgvae import VGVAEConfig
from .copying import Copier, CopySource, TiedOutput
from .layers import Bidirectional, Cache, beside, masked_mean
from .stepping import Stepper
from .transformer_layers import DecoderLayer, EncoderLayer, sinusoids
from .vgvae_encoders import FormEmbedding
from .vgvae_network import Conditions, Decoded
from .word_groups import WordEmbedding, Words, copy_ids, teacher_forcing

_TAGGER_SIZE = 96


class _Context(NamedTuple):
    source: CopySource
    memories: list[Tensor]  # for each decoder layer, over the source and then the form
    mask: Tensor
    y: Tensor
    z: Tensor


class PointerNetwork(nn.Module):
    copies = True

    def __init__(self, config: VGVAEConfig) -> None:
        super().__init__()
        assert config.num_words
        self.num_words, self.size = config.num_words, config.hidden_size
        self.form_word_ids = sorted(config.form_word_ids or [PAD])
        self.embedding = WordEmbedding(config.vocab_size, config.num_words, config.embedding_size)
        self.tagger = Bidirectional(config.embedding_size, _TAGGER_SIZE)
        self.tag_output = nn.Linear(2 * _TAGGER_SIZE, config.num_tags)
        self.form = FormEmbedding(config, config.num_tags + len(self.form_word_ids))
        self.source_input = nn.Linear(config.embedding_size + 2 * _TAGGER_SIZE, self.size)
        self.form_input = nn.Linear(2 * config.encoder_hidden_size, self.size)
        self.decoder_input = nn.Linear(config.embedding_size + config.syntactic_size, self.size)
        self.y_output = nn.Linear(config.semantic_size, self.size)
        shape = (self.size, config.num_attention_heads, config.intermediate_size, config.dropout)
        self.encoder = nn.ModuleList(EncoderLayer(*shape) for _ in range(config.num_encoder_layers))
        self.decoder: Any = nn.ModuleList(DecoderLayer(*shape) for _ in range(config.num_decoder_layers))
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(self.size), nn.LayerNorm(self.size)
        self.copier = Copier(self.size, config.num_words)
        self.output = TiedOutput(self.size, config.embedding_size, config.num_words)
        self.dropout = nn.Dropout(config.dropout)

    def word_tables(self) -> list[nn.Embedding]:
        return [self.embedding.words]

    def embed_meaning(self, words: Words) -> Tensor:
        return self.embedding(words)

    def embed_form(self, words: Words, tag_ids: Tensor | None) -> Tensor:
        if tag_ids is None:
            tag_ids = self.tag_output(self.tagger(self.embedding(words), words.mask)).argmax(-1)
        kept = torch.tensor(self.form_word_ids, device=tag_ids.device)
        place = torch.searchsorted(kept, words.ids.contiguous()).clamp(max=len(kept) - 1)
        rows = torch.where(kept[place] == words.ids, self.tag_output.out_features + place, tag_ids.clamp(min=0))
        return self.form(rows)

    def _placed(self, vectors: Tensor, positions: Tensor) -> Tensor:
        return self.dropout(2 * vectors + sinusoids(positions, self.size).to(vectors.dtype))

    def _encode(self, given: Conditions) -> tuple[_Context, Tensor]:
        """What the decoder attends to, and the tagger's logits for the source."""
        source, embeddings, form = given.source, given.source_embeddings, given.form_states
        if source is None or embeddings is None or form is None or given.form_mask is None:
            raise ValueError("The pointer decoder needs input_ids and exemplar_input_ids, even with y and z.")
        tagged = self.tagger(self.dropout(embeddings), source.mask)
        parts = [self.source_input(torch.cat([embeddings, tagged], -1)), self.form_input(form)]
        hidden = torch.cat([self._placed(part, torch.arange(part.shape[1], device=part.device)) for part in parts], 1)
        mask = torch.cat([source.mask, given.form_mask], 1)
        hidden = hidden.to(embeddings.dtype)
        for layer in self.encoder:
            hidden = layer(hidden, mask)
        hidden = self.encoder_norm(hidden)
        memories = [layer.cross_attention.memory(hidden) for layer in self.decoder]
        copyable = self.copier.source(source, embeddings, hidden[:, : embeddings.shape[1]])
        return _Context(copyable, memories, mask, self.y_output(given.y), given.z), self.tag_output(tagged)

    def _decode(self, previous: Tensor, context: _Context, cache: Cache | None) -> tuple[Tensor, Tensor, Tensor]:
        """The previous words' embeddings, the hidden states, and the scores for copying."""
        if cache is None:
            positions = torch.arange(previous.shape[1], device=previous.device)
        else:
            positions = cache["position"] = cache.get("position", torch.full_like(previous, -1)) + 1
        embeddings = self.copier.embed(previous, self.embedding.words, context.source)
        read, covered = self.copier.read(previous, context.source, cache)
        hidden = self._placed(self.decoder_input(beside(embeddings, context.z)) + read / 2, positions)
        hidden = hidden.to(embeddings.dtype)
        for layer, memory in zip(self.decoder, context.memories, strict=True):
            hidden = layer.decode(hidden, memory, context.mask, cache)
        hidden = self.decoder_norm(hidden) + context.y[:, None]
        return embeddings, hidden, self.copier.scores(hidden, context.source, covered)

    def _log_probs(self, hidden: Tensor, scores: Tensor, source: CopySource) -> Tensor:
        logits = self.output(hidden, self.embedding.words.weight, spare=scores.shape[-1])
        return self.copier.log_probs(logits, scores, source)

    def decode(self, given: Conditions, target: Words, ys: list[Tensor], tag_ids: Tensor | None) -> Decoded:
        """One term, whatever `ys` holds: reconstructing a sentence from itself would only teach copying."""
        context, tag_logits = self._encode(given)
        assert given.source
        inputs, outputs = teacher_forcing(copy_ids(target, given.source, self.num_words))
        embeddings, hidden, scores = self._decode(inputs, context, None)
        real = outputs != PAD
        written = self.output.gold_and_total(hidden[real], self.embedding.words.weight, outputs[real])
        loss = masked_mean(self.copier.nll(*written, scores, context.source, outputs), real).mean()
        if tag_ids is not None:
            tagging = F.cross_entropy(tag_logits.flatten(0, 1), tag_ids.flatten(), reduction="sum")
            loss = loss + 0.5 * tagging / (tag_ids >= 0).sum().clamp(min=1)
        log_probs = None if self.training else self._log_probs(hidden, scores, context.source)
        return Decoded(loss, log_probs, embeddings[:, 1:], hidden)

    def stepper(self, given: Conditions) -> Stepper:
        first = self._encode(given)[0]
        output = self.output.over(self.embedding.words.weight, spare=first.source.ids.shape[1])

        def advance(tokens: Tensor, context: _Context, cache: Cache) -> Tensor:
            _, hidden, scores = self._decode(tokens, context, cache)
            return self.copier.log_probs(output(hidden), scores, context.source)

        return Stepper(advance, first)
