"""The Neural Editor (Guu et al. 2018): a sentence is a prototype, changed by an edit vector."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import GenerationMixin
from transformers.utils import ModelOutput

from ..configuration.configuration_base import PAD
from ..configuration.configuration_neural_editor import NeuralEditorConfig
from .constraints import Phrases
from .edit_vectors import EditDistribution
from .editor_decoder import EditContext, EditorDecoder
from .generation import Generated, SearchOptions, generate_words
from .layers import Bidirectional, Cache
from .pretrained import ParaformModel
from .stepping import Stepper
from .word_groups import WordEmbedding, Words, copy_ids, teacher_forcing


@dataclass
class NeuralEditorOutput(ModelOutput):
    """`loss` is the mean NLL per token. `nll` is each sentence's total, end token included and KL not.

    `logits` are log-probabilities, [batch, words + 1, vocabulary]. They are None in training.
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    nll: Tensor | None = None
    edit_vector: Tensor | None = None


class NeuralEditorModel(ParaformModel, GenerationMixin):
    config_class = NeuralEditorConfig
    config: NeuralEditorConfig

    def __init__(self, config: NeuralEditorConfig) -> None:
        super().__init__(config)
        assert config.num_words
        size = config.hidden_size
        self.embedding = WordEmbedding(config.vocab_size, config.num_words, config.embedding_size)
        self.decoder = EditorDecoder(config)
        self.dropout = nn.Dropout(config.dropout)
        if config.use_prototype:
            self.edits = EditDistribution(config)
            self.encoder = nn.ModuleList(
                Bidirectional(size if index else config.embedding_size, size // 2) for index in range(config.num_layers)
            )
            self.agenda = nn.Linear(size + config.edit_size, config.agenda_size)
            self.key = nn.Linear(size, config.attention_size)
        if config.copy:
            self.marks = nn.Embedding(3, config.embedding_size)  # the edit is not shown; the word stays; it goes
            self.inserted = nn.Linear(config.embedding_size, size)
        self.post_init()

    def word_tables(self) -> list[Tensor]:
        """The tables with a row for each word, which pretrained vectors can fill."""
        return [self.embedding.words.weight]

    def edit_kl(self) -> float:
        """The constant KL of the posterior from the prior. The ELBO of a sentence is `-nll - edit_kl()`."""
        return self.edits.kl()

    def sample_edits(self, count: int, generator: torch.Generator | None = None) -> Tensor:
        """[count, edit_size] from the prior."""
        return self.edits.prior(count, generator)

    def encode_edit(
        self, insert_ids: Tensor, delete_ids: Tensor, *, sample: bool = False, generator: torch.Generator | None = None
    ) -> Tensor:
        """The inverse editor: [batch, edit_size] for the padded token ids of the inserted and the deleted words."""
        return self.edits.posterior(self._sum(insert_ids), self._sum(delete_ids), sample, generator)

    def edit_log_ratio(self, insert_ids: Tensor, delete_ids: Tensor, edit_vector: Tensor) -> Tensor:
        """log q(z) - log p(z), [batch], for vectors that `encode_edit` drew for these words."""
        return self.edits.log_ratio(self._sum(insert_ids), self._sum(delete_ids), edit_vector)

    def _sum(self, token_ids: Tensor) -> Tensor:
        words = self._words(token_ids)
        return (self.embedding(words) * words.mask[..., None]).sum(1)

    def _context(
        self, prototype: Words, edit_vector: Tensor, edit: tuple[Tensor, Tensor] | None, shown: Tensor | None
    ) -> tuple[EditContext, Words | None]:
        """What the decoder reads, and the words that it can copy. In the rows `shown`, it sees `edit`'s words."""
        if edit_vector.shape != (len(prototype.ids), self.config.edit_size):
            raise ValueError(
                f"edit_vector must have shape {[len(prototype.ids), self.config.edit_size]}, "
                f"not {list(edit_vector.shape)}."
            )
        states = embeddings = self.embedding(prototype)
        inserted = None
        if self.config.copy:
            marks = torch.zeros_like(prototype.ids)
            if edit is not None and shown is not None:
                inserted, deleted = (self._words(ids * shown[:, None]) for ids in edit)
                marks = (1 + prototype.same(deleted).any(-1)) * shown[:, None]
            states = states + self.marks(marks)
        for index, layer in enumerate(self.encoder):
            states = layer(self.dropout(states), prototype.mask) + (states if index else 0)
        half = self.config.hidden_size // 2
        last = states[torch.arange(len(states), device=states.device), prototype.mask.sum(1) - 1, :half]
        agenda = self.agenda(torch.cat([last, states[:, 0, half:], edit_vector], -1))
        words = prototype
        if inserted is not None:
            words, extra = prototype.join(inserted), self.embedding(inserted)
            embeddings, states = torch.cat([embeddings, extra], 1), torch.cat([states, self.inserted(extra)], 1)
        context = EditContext(agenda, states, self.key(states), words.mask)
        if self.decoder.copier is None:
            return context, None
        return context._replace(copyable=self.decoder.copier.source(words, embeddings, states)), words

    def _no_context(self, batch: int) -> tuple[EditContext, None]:
        return EditContext(self.embedding.words.weight.new_zeros(batch, 0)), None

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        labels: Tensor | None = None,
        insert_ids: Tensor | None = None,
        delete_ids: Tensor | None = None,
        edit_vector: Tensor | None = None,
        show_edit: Tensor | None = None,
        output_logits: bool = True,
    ) -> NeuralEditorOutput:
        """Decode `labels` from the prototype `input_ids`, which a language model ignores.

        Args:
            labels: Without them there is no loss, and the logits are those of the first word.
            insert_ids, delete_ids: The edit's words, from which the edit vector is inferred: a draw from the
                posterior in training, and its centre otherwise. They default to none.
            show_edit: [batch] booleans: the rows in which a copying decoder sees those words too. Leave it out for
                a likelihood, in which the decoder may depend only on the prototype and the edit vector.
        """
        target = self._words(input_ids[:, :0] if labels is None else labels)
        if self.config.use_prototype:
            edit = _both(insert_ids, delete_ids, input_ids)
            if edit_vector is None:
                edit_vector = self.encode_edit(*edit, sample=self.training)
            prototype = self._sentences(input_ids, attention_mask, "input_ids")
            context, copyable = self._context(prototype, edit_vector, edit, show_edit)
        else:
            context, copyable = self._no_context(len(input_ids))
        ids = copy_ids(target, copyable, self.embedding.words.num_embeddings) if copyable else target.ids
        inputs, outputs = teacher_forcing(ids)
        table = self.embedding.words
        logits = None if self.training or not output_logits else self.decoder.log_probs(inputs, table, context, None)
        if labels is None:
            return NeuralEditorOutput(logits=None if logits is None else logits[:, :1], edit_vector=edit_vector)
        nll = self.decoder.nll(inputs, outputs, table, context).sum(1)
        return NeuralEditorOutput(nll.sum() / (outputs != PAD).sum(), logits, nll, edit_vector)

    @torch.no_grad()
    def generate(  # type: ignore[override]
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        *,
        edit_vector: Tensor | None = None,
        insert_ids: Tensor | None = None,
        delete_ids: Tensor | None = None,
        keep_ids: Phrases | None = None,
        ban_ids: Sequence[Sequence[int]] | None = None,
        **kwargs: Any,
    ) -> Tensor | Generated:
        """Token ids, [batch * num_return_sequences, length], for edits of the prototypes `input_ids`.

        Args:
            edit_vector: [batch, edit_size]. By default it is inferred from `insert_ids` and `delete_ids` or,
                without those, drawn from the prior.
            insert_ids, delete_ids: Padded token ids of words. A copying decoder sees them as well as the vector.
            keep_ids, ban_ids, kwargs: As for `VGVAEModel.generate`.
        """
        options = SearchOptions.resolve(self.generation_config, kwargs)
        prototype = self._sentences(input_ids, attention_mask, "input_ids")
        batch, lengths = len(input_ids), prototype.mask.sum(1)
        if not self.config.use_prototype:
            context, copyable = self._no_context(batch)
        elif insert_ids is None and delete_ids is None:
            if edit_vector is None:
                edit_vector = torch.cat([self.sample_edits(1, generator) for generator in options.generators(batch)])
            context, copyable = self._context(prototype, edit_vector, None, None)
        else:
            edit = _both(insert_ids, delete_ids, input_ids)
            edit_vector = self.encode_edit(*edit) if edit_vector is None else edit_vector
            context, copyable = self._context(prototype, edit_vector, edit, lengths > 0)
            lengths = lengths + self._words(edit[0]).mask.sum(1)

        def advance(tokens: Tensor, context: EditContext, cache: Cache) -> Tensor:
            return self.decoder.log_probs(tokens, self.embedding.words, context, cache)

        return generate_words(
            Stepper(advance, context),
            options,
            num_words=self.embedding.words.num_embeddings,
            lengths=lengths,
            copyable=copyable,
            keep_ids=keep_ids,
            ban_ids=ban_ids,
        )


def _both(insert_ids: Tensor | None, delete_ids: Tensor | None, input_ids: Tensor) -> tuple[Tensor, Tensor]:
    none = input_ids[:, :0]
    edit = (none if insert_ids is None else insert_ids, none if delete_ids is None else delete_ids)
    if any(len(ids) != len(input_ids) for ids in edit):
        raise ValueError(f"insert_ids and delete_ids need a row for each of the {len(input_ids)} prototypes.")
    return edit
