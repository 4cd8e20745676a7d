"""What passes between VGVAE and the network that embeds and decodes for it."""

from typing import NamedTuple

from torch import Tensor

from .word_groups import Words


class Conditions(NamedTuple):
    """All that a decoder may condition on. The paper's decoders use y and z alone."""

    y: Tensor
    z: Tensor
    source: Words | None = None
    source_embeddings: Tensor | None = None
    form_states: Tensor | None = None
    form_mask: Tensor | None = None


class Decoded(NamedTuple):
    """A teacher-forced pass, with time running over the target's words and the end token."""

    loss: Tensor
    logits: Tensor | None  # None in training, where they are never all held at once
    embeddings: Tensor  # of the target's words, without the end token
    hidden: Tensor
