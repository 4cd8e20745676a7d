"""A POS tagger and span-based constituency parser (after Stern et al. 2017), small enough to ship."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers.utils import ModelOutput

from ..configuration.configuration_base import BOS, UNKNOWN
from ..configuration.configuration_parser import ParserConfig
from .layers import Bidirectional
from .pretrained import ParaformModel
from .word_groups import Spelling, Words, last_pieces, teacher_forcing

Span = tuple[int, int, int]  # start, end, label


@dataclass
class ParserOutput(ModelOutput):
    """`logits` are the tags', [batch, words, tags]. `span_logits` follow the order of `span_bounds`."""

    loss: Tensor | None = None
    logits: Tensor | None = None
    span_logits: Tensor | None = None


def span_bounds(words: int, device: torch.device) -> tuple[Tensor, Tensor]:
    starts, ends = torch.triu_indices(words + 1, words + 1, 1, device=device)
    return starts, ends


def best_splits(scores: Tensor) -> Tensor:
    """CKY. For scores [batch, start, width], the width of the left child in each span's best binary tree."""
    size = scores.shape[1]
    by_start, by_end = torch.zeros_like(scores), torch.zeros_like(scores)
    splits = torch.zeros_like(scores, dtype=torch.uint8)
    for width in range(1, size):
        best = scores[:, : size - width, width]
        if width > 1:
            inside, left = (by_start[:, : size - width, 1:width] + by_end[:, width:, 1:width].flip(-1)).max(-1)
            best = best + inside
            splits[:, : size - width, width] = left + 1
        by_start[:, : size - width, width] = by_end[:, width:, width] = best
    return splits


class ParserModel(ParaformModel):
    config_class = ParserConfig
    config: ParserConfig
    vectors: Tensor
    endings: Tensor

    def __init__(self, config: ParserConfig) -> None:
        super().__init__(config)
        assert config.num_words and config.tags and config.span_labels
        self.register_buffer("vectors", torch.zeros(config.num_words, config.vector_size))
        # The last piece of each known word's spelling, so that rare words share suffixes with unknown ones.
        self.register_buffer("endings", torch.zeros(config.num_words, dtype=torch.int32))
        self.words = nn.Embedding(config.num_learned_words, config.embedding_size)
        self.spelling = Spelling(config.vocab_size, config.num_words, config.embedding_size)
        sizes = [config.vector_size + 2 * config.embedding_size] + [2 * config.hidden_size] * (config.num_layers - 1)
        self.layers = nn.ModuleList(Bidirectional(size, config.hidden_size) for size in sizes)
        self.tagger = nn.Linear(2 * config.hidden_size, len(config.tags))
        self.boundaries = nn.Linear(4 * config.hidden_size, 2 * config.span_size)
        self.labeller = nn.Linear(config.span_size, len(config.span_labels))
        self.dropout = nn.Dropout(config.dropout)
        self.post_init()

    def word_tables(self) -> list[Tensor]:
        """The tables with a row for each word, which pretrained vectors can fill."""
        return [self.vectors]

    def _hidden(self, ids: Tensor, rate: float) -> Tensor:
        return ids.masked_fill(torch.rand(ids.shape, device=ids.device) < rate, UNKNOWN) if self.training else ids

    def _states(self, words: Words) -> Tensor:
        """[batch, words + 2, 2 * hidden size], with a start and an end token."""
        ids = F.pad(teacher_forcing(words.ids)[1], (1, 0), value=BOS)
        endings = F.pad(last_pieces(words), (1, 1)) + self.endings[ids]
        spelling = self.spelling(F.pad(words.pieces, (0, 0, 1, 1)), endings)
        known = self._hidden(ids, self.config.word_dropout / 2)
        learned = self._hidden(
            known.masked_fill(known >= self.config.num_learned_words, UNKNOWN), self.config.word_dropout
        )
        states = torch.cat([self.vectors[known], self.words(learned), spelling], -1)
        states = F.dropout(states, self.config.dropout / 2, self.training)
        for layer in self.layers:
            states = self.dropout(layer(states, ids > 0))
        return states

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        tag_ids: Tensor | None = None,
        span_ids: Tensor | None = None,
    ) -> ParserOutput:
        """`tag_ids` [batch, words] and `span_ids` [batch, start, end] are the targets, with -100 for padding."""
        words = self._sentences(input_ids, attention_mask, "input_ids")
        states = self._states(words)
        logits = self.tagger(states[:, 1:-1])
        opening, closing = self.boundaries(torch.cat([states[:, :-1], states[:, 1:]], -1)).chunk(2, -1)
        starts, ends = span_bounds(words.ids.shape[1], states.device)
        span_logits = self.labeller((opening.index_select(1, starts) + closing.index_select(1, ends)).relu())
        if tag_ids is None or span_ids is None:
            return ParserOutput(logits=logits, span_logits=span_logits)
        loss = F.cross_entropy(logits.flatten(0, 1), tag_ids.flatten(), reduction="sum")
        loss = loss + F.cross_entropy(span_logits.flatten(0, 1), span_ids[:, starts, ends].flatten(), reduction="sum")
        return ParserOutput(loss / words.mask.sum(), logits, span_logits)

    @torch.no_grad()
    def tag(self, input_ids: Tensor, attention_mask: Tensor | None = None) -> list[list[int]]:
        """For each sentence, an index into `config.tags` for each word."""
        words = self._sentences(input_ids, attention_mask, "input_ids")
        tags = self.tagger(self._states(words)[:, 1:-1]).argmax(-1).tolist()
        return [row[:length] for row, length in zip(tags, words.mask.sum(1).tolist(), strict=True)]

    @torch.no_grad()
    def parse(self, input_ids: Tensor, attention_mask: Tensor | None = None) -> list[tuple[list[int], list[Span]]]:
        """For each sentence, its tags, and its constituents in preorder with indexes into `config.span_labels`."""
        output = self(input_ids, attention_mask)
        lengths = self._words(input_ids, attention_mask).mask.sum(1).tolist()
        size = max(lengths) + 1
        starts, ends = span_bounds(size - 1, output.logits.device)
        best, label = output.span_logits[..., 1:].max(-1)
        gain = (best - output.span_logits[..., 0]).float()
        scores = gain.new_zeros(len(gain), size, size)
        scores[:, starts, ends - starts] = gain.clamp(min=0)
        labels = torch.zeros_like(scores, dtype=torch.long)
        labels[:, starts, ends - starts] = torch.where(gain > 0, label + 1, -label - 1)  # negative: better left out
        results = []
        charts = zip(best_splits(scores).cpu().numpy(), labels.cpu().numpy(), strict=True)
        for length, tags, (splits, chosen) in zip(lengths, output.logits.argmax(-1).tolist(), charts, strict=True):
            spans, waiting = [], [(0, length)]
            while waiting:
                start, width = waiting.pop()
                if chosen[start, width] > 0 or width == length:
                    spans.append((start, start + width, abs(int(chosen[start, width]))))
                if left := int(splits[start, width]):
                    waiting += [(start + left, width - left), (start, left)]
            results.append((tags[:length], spans))
        return results
