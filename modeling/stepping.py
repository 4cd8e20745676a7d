"""The interface between a decoder and the search."""

from collections.abc import Callable
from typing import Any

from torch import Tensor

from .layers import Cache


def _each_tensor(value: Any, change: Callable[[Tensor], Tensor]) -> Any:
    if isinstance(value, Tensor):
        return change(value)
    if isinstance(value, dict):
        return {key: _each_tensor(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [_each_tensor(item, change) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else items
    return value


class Stepper:
    """A decoder part-way through a search.

    Args:
        advance: From the last tokens [batch, beams], `context` and the cache, to log-probabilities
            [batch, beams, vocabulary]. The search may overwrite them.
        context: Tensors [batch, ...] that a sentence's beams share, in any nest of tuples and lists.
    """

    def __init__(self, advance: Callable[[Tensor, Any, Cache], Tensor], context: Any) -> None:
        self.advance = advance
        self.context = context
        self.cache: Cache = {}

    def step(self, tokens: Tensor) -> Tensor:
        return self.advance(tokens, self.context, self.cache)

    def select(self, rows: Tensor, beams: Tensor, before: tuple[int, int]) -> None:
        """Of `before` = (batch, beams), go on with the sentences `rows`, each with its row of `beams`."""
        if len(rows) < before[0]:
            self.context = _each_tensor(self.context, lambda tensor: tensor[rows])
        flat = (rows[:, None] * before[1] + beams).flatten()
        self.cache = _each_tensor(
            self.cache, lambda tensor: tensor.flatten(0, 1).index_select(0, flat).unflatten(0, beams.shape)
        )
