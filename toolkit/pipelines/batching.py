"""Batching by length, with the order restored."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_by_length(
    work: Callable[[list[Item]], Sequence[Result]],
    items: Sequence[Item],
    length: Callable[[Item], int],
    batch_size: int,
    usual_length: int = 24,
) -> list[Result]:
    """Batches of items longer than `usual_length` are smaller, so that memory stays level."""
    lengths = [length(item) for item in items]
    order = sorted(range(len(items)), key=lengths.__getitem__, reverse=True)
    results: dict[int, Result] = {}
    while len(results) < len(order):
        longest = max(lengths[order[len(results)]], usual_length)
        batch = order[len(results) : len(results) + max(1, int(batch_size * (usual_length / longest) ** 1.5))]
        results |= zip(batch, work([items[index] for index in batch]), strict=True)
    return [results[index] for index in range(len(items))]
