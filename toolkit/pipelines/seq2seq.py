"""Any of transformers' sequence-to-sequence models as a `Stepper`, so that it runs under our search."""

import inspect
import math
from typing import Any

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutput

from paraform.modeling.stepping import Stepper


class TrimmedHead(nn.Module):
    """An output layer for the first `size` tokens, and for those that a sentence's own prompt holds.

    Vocabularies are listed from the most frequent, and a paraphrase seldom needs a rare token that its source lacks.
    The stepper sets `own` [rows, tokens] before each call, so a model that has this head serves one search at a time.
    """

    own: Tensor

    def __init__(self, head: nn.Linear, size: int) -> None:
        super().__init__()
        self.table = head.weight.detach()
        self.common = nn.Linear(head.in_features, size, bias=False, device="meta")
        self.common.weight = nn.Parameter(self.table[:size], requires_grad=False)

    def forward(self, hidden: Tensor) -> Tensor:
        common = self.common(hidden)
        logits = common.new_full((*hidden.shape[:2], len(self.table)), -math.inf)
        logits.scatter_(-1, self.own[:, None].expand(-1, hidden.shape[1], -1), hidden @ self.table[self.own].mT)
        logits[..., : common.shape[-1]] = common
        return logits


class Seq2SeqStepper(Stepper):
    """`opening` holds the tokens that every output begins with. The last of them is the search's first."""

    def __init__(self, model: Any, input_ids: Tensor, attention_mask: Tensor, opening: list[int]) -> None:
        self.model, self.mask, self.opening = model, attention_mask, opening
        self.states = model.get_encoder()(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        self.prompts = input_ids
        self.past: Any = None
        # transformers renamed this argument within the versions that we support.
        self.cache_name = "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"

    def _spread(self, index: Tensor) -> None:
        self.states, self.mask, self.prompts = self.states[index], self.mask[index], self.prompts[index]
        if self.past is not None:
            self.past.cross_attention_cache.reorder_cache(index)

    def step(self, tokens: Tensor) -> Tensor:
        inputs = tokens.reshape(-1, 1)
        if self.past is None:
            self._spread(torch.arange(len(tokens), device=tokens.device).repeat_interleave(tokens.shape[1]))
            inputs = tokens.new_tensor(self.opening).expand(len(inputs), -1)
        if isinstance(head := self.model.get_output_embeddings(), TrimmedHead):
            head.own = self.prompts
        output = self.model(
            encoder_outputs=BaseModelOutput(self.states),
            attention_mask=self.mask,
            decoder_input_ids=inputs,
            use_cache=True,
            **{self.cache_name: self.past},
        )
        self.past = output[self.cache_name]
        return output.logits[:, -1].float().log_softmax(-1).unflatten(0, tokens.shape)

    def select(self, rows: Tensor, beams: Tensor, before: tuple[int, int]) -> None:
        index = (rows[:, None] * before[1] + beams).flatten()
        self.past.self_attention_cache.reorder_cache(index)
        if beams.shape != before:  # otherwise each beam still faces its own sentence's keys and values
            self._spread(index)
