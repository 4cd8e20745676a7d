"""VGVAE (Chen et al. 2019): a sentence's meaning y, said in an exemplar's form z."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import GenerationMixin
from transformers.utils import ModelOutput

from ..configuration.configuration_vgvae import VGVAEConfig
from .constraints import Phrases
from .distributions import gaussian_kl, sample_gaussian, sample_vmf, vmf_kl
from .generation import Generated, SearchOptions, generate_words
from .pretrained import ParaformModel
from .vgvae_encoders import PositionLoss, SemanticEncoder, SyntacticEncoder, start_informative
from .vgvae_network import Conditions
from .vgvae_paper import PaperNetwork
from .vgvae_pointer import PointerNetwork

_LENGTH_WITHOUT_IDS = 30


@dataclass
class VGVAEOutput(ModelOutput):
    """`logits` is [batch, words + 1, vocabulary] in evaluation mode, and None in training.

    With the pointer decoder, its last columns are the source's spelt words. `loss` is the weighted sum of the terms.
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    y: Tensor | None = None
    z: Tensor | None = None
    reconstruction_loss: Tensor | None = None
    semantic_kl: Tensor | None = None
    syntactic_kl: Tensor | None = None
    position_loss: Tensor | None = None


class VGVAEModel(ParaformModel, GenerationMixin):
    config_class = VGVAEConfig
    config: VGVAEConfig

    def __init__(self, config: VGVAEConfig) -> None:
        super().__init__(config)
        self.network = PointerNetwork(config) if config.decoder_type == "pointer" else PaperNetwork(config)
        self.semantic_encoder = SemanticEncoder(config)
        self.syntactic_encoder = SyntacticEncoder(config)
        places = {"none": [], "both": ["encoder", "decoder"]}.get(config.position_loss, [config.position_loss])
        self.position_losses = nn.ModuleDict(
            {
                place: PositionLoss(config, config.hidden_size if place == "hidden" else config.embedding_size)
                for place in places
            }
        )
        self.post_init()
        if not self.network.copies:
            self.apply(start_informative)

    def word_tables(self) -> list[Tensor]:
        """The tables with a row for each word, which pretrained vectors can fill."""
        return [table.weight for table in self.network.word_tables()]

    def encode_semantics(self, input_ids: Tensor, attention_mask: Tensor | None = None) -> Tensor:
        """The mean direction of y, [batch, semantic_size]."""
        words = self._sentences(input_ids, attention_mask, "input_ids")
        return self.semantic_encoder(self.network.embed_meaning(words), words.mask)[0]

    def encode_syntax(self, input_ids: Tensor, attention_mask: Tensor | None = None) -> Tensor:
        """The mean of z, [batch, syntactic_size]."""
        words = self._sentences(input_ids, attention_mask, "input_ids")
        return self.syntactic_encoder(self.network.embed_form(words, None), words.mask)[0]

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        exemplar_input_ids: Tensor | None = None,
        exemplar_attention_mask: Tensor | None = None,
        labels: Tensor | None = None,
        tag_ids: Tensor | None = None,
        exemplar_tag_ids: Tensor | None = None,
    ) -> VGVAEOutput:
        """Decode `labels` with the y of `input_ids` (its paraphrase) and the z of the exemplar.

        The paper's decoders also decode `labels` with its own y, so a batch that holds both directions of each pair
        has all four of the paper's terms. y and z are sampled in training, and are their means otherwise.

        Args:
            exemplar_input_ids: By default `labels` or, without those, `input_ids`.
            labels: Without them there is no loss, and the logits are those of the first word.
            tag_ids: [batch, words] or -100. They train the pointer decoder's tagger.
            exemplar_tag_ids: [batch, words]. They replace that tagger's own.
        """
        source = self._sentences(input_ids, attention_mask, "input_ids")
        target = self._words(input_ids[:, :0] if labels is None else labels)
        exemplar = source if labels is None else target
        if exemplar_input_ids is not None:
            exemplar = self._sentences(exemplar_input_ids, exemplar_attention_mask, "exemplar_input_ids")
        embeddings, form = self.network.embed_meaning(source), self.network.embed_form(exemplar, exemplar_tag_ids)
        z_mean, z_log_variance, form_states = self.syntactic_encoder(form, exemplar.mask)
        z = sample_gaussian(z_mean, z_log_variance) if self.training else z_mean

        posteriors = [self.semantic_encoder(embeddings, source.mask)]
        if not self.network.copies:
            posteriors.append(self.semantic_encoder(self.network.embed_meaning(target), target.mask))
        ys = [sample_vmf(mean.float(), kappa) if self.training else mean for mean, kappa in posteriors]
        given = Conditions(ys[0], z, source, embeddings, form_states, exemplar.mask)
        decoded = self.network.decode(given, target, ys if self.config.paraphrase_loss else ys[1:], tag_ids)
        if labels is None:
            return VGVAEOutput(logits=None if decoded.logits is None else decoded.logits[:, :1], y=ys[0], z=z)

        placed = {
            "encoder": (form, exemplar.mask),
            "decoder": (decoded.embeddings, target.mask),
            "hidden": (decoded.hidden[:, :-1], target.mask),
        }
        position_loss = sum(
            (head(placed[place][0], z, placed[place][1]) for place, head in self.position_losses.items()),
            z.new_zeros(()),
        )
        semantic_kl = vmf_kl(posteriors[-1][1], self.config.semantic_size).mean()
        syntactic_kl = gaussian_kl(z_mean, z_log_variance).mean()
        loss = (
            decoded.loss
            + self.config.semantic_kl_weight * semantic_kl
            + self.config.syntactic_kl_weight * syntactic_kl
            + self.config.position_loss_weight * position_loss
        )
        return VGVAEOutput(loss, decoded.logits, ys[0], z, decoded.loss, semantic_kl, syntactic_kl, position_loss)

    @torch.no_grad()
    def generate(  # type: ignore[override]
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        *,
        exemplar_input_ids: Tensor | None = None,
        exemplar_attention_mask: Tensor | None = None,
        y: Tensor | None = None,
        z: Tensor | None = None,
        keep_ids: Phrases | None = None,
        ban_ids: Sequence[Sequence[int]] | None = None,
        copy_penalty: float | Sequence[float] = 0.0,
        **kwargs: Any,
    ) -> Tensor | Generated:
        """Token ids, [batch * num_return_sequences, length], that say each sentence in its exemplar's form.

        Args:
            exemplar_input_ids: A row for each sentence, or one for all.
            y, z: Used in place of the sentence's y and the exemplar's z. The paper's decoders then need no ids.
            keep_ids: For each sentence, phrases (lists of token ids) that must appear, if the model can write them.
            ban_ids: For each sentence, the token ids of words that must not appear.
            copy_penalty: In nats, for all sentences or for each. The pointer decoder pays it for each word that
                follows the word that it follows in the source, so a higher one rewrites more.
            kwargs: `generation_config` and the fields of `SearchOptions`. Any other is refused.
        """
        options = SearchOptions.resolve(self.generation_config, kwargs)
        source = embeddings = form_states = form_mask = None
        if input_ids is not None:
            source = self._sentences(input_ids, attention_mask, "input_ids")
            embeddings = self.network.embed_meaning(source)
            y = self.semantic_encoder(embeddings, source.mask)[0] if y is None else y
        if exemplar_input_ids is not None:
            exemplar = self._sentences(exemplar_input_ids, exemplar_attention_mask, "exemplar_input_ids")
            form_mask = exemplar.mask
            z_mean, _, form_states = self.syntactic_encoder(self.network.embed_form(exemplar, None), form_mask)
            z = z_mean if z is None else z
        if y is None or z is None:
            raise ValueError(f"generate() needs {'input_ids or y' if y is None else 'exemplar_input_ids or z'}.")
        batch = len(y) if source is None else len(source.ids)
        for name, vector, size in (("y", y, self.config.semantic_size), ("z", z, self.config.syntactic_size)):
            if vector.dim() != 2 or vector.shape[1] != size:
                raise ValueError(f"{name} must have shape [batch, {size}], not {list(vector.shape)}.")

        def rows(tensor: Any) -> Any:
            if tensor is not None and len(tensor) not in (1, batch):
                raise ValueError(f"There are {len(tensor)} exemplars or vectors for {batch} sentences.")
            return None if tensor is None else tensor.expand(batch, *tensor.shape[1:])

        given = Conditions(rows(y), rows(z), source, embeddings, rows(form_states), rows(form_mask))
        counts = [mask.sum(1) for mask in (source and source.mask, given.form_mask) if mask is not None]
        counts += [torch.full((batch,), _LENGTH_WITHOUT_IDS, device=y.device)] * (len(counts) < 2)
        assert self.config.num_words
        return generate_words(
            self.network.stepper(given),
            options,
            num_words=self.config.num_words,
            lengths=torch.stack(counts).amax(0),
            copyable=source if self.network.copies else None,
            keep_ids=keep_ids,
            ban_ids=ban_ids,
            copy_penalty=copy_penalty,
        )
