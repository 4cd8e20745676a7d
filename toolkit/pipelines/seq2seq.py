"""Any of transformers' sequence-to-sequence models as a `Stepper`, so that it runs under our search."""

import inspect
from typing import Any

import torch
from torch import Tensor
from transformers.modeling_outputs import BaseModelOutput

from paraform.modeling.stepping import Stepper


class Seq2SeqStepper(Stepper):
    """`opening` holds the tokens that every output begins with. The last of them is the search's first."""

    def __init__(self, model: Any, input_ids: Tensor, attention_mask: Tensor, opening: list[int]) -> None:
        self.model, self.mask, self.opening = model, attention_mask, opening
        self.states = model.get_encoder()(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        self.past: Any = None
        # transformers renamed this argument within the versions that we support.
        self.cache_name = "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"

    def _spread(self, index: Tensor) -> None:
        self.states, self.mask = self.states[index], self.mask[index]
        if self.past is not None:
            self.past.cross_attention_cache.reorder_cache(index)

    def step(self, tokens: Tensor) -> Tensor:
        inputs = tokens.reshape(-1, 1)
        if self.past is None:
            self._spread(torch.arange(len(tokens), device=tokens.device).repeat_interleave(tokens.shape[1]))
            inputs = tokens.new_tensor(self.opening).expand(len(inputs), -1)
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
