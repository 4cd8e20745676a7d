"""Which rows make each batch. Batch n depends only on the seed and n, so a run can restart anywhere."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from datasets import Dataset
from torch import Tensor

Rows = list[dict[str, Any]]
Collator = Callable[[Rows, random.Random], dict[str, Tensor]]

_SORTED_BATCHES = 50


@dataclass
class Part:
    """Rows with a `length` column. An epoch takes each row `weight` times, on average."""

    name: str
    rows: Dataset
    weight: float = 1.0


def sample_rows(parts: Sequence[Part], limit: int, columns: Sequence[str]) -> Rows:
    """Up to `limit` rows, spread evenly over all parts."""
    stride = -(-sum(len(part.rows) for part in parts) // limit)
    tables = [part.rows.select_columns(list(columns)).with_format("arrow") for part in parts]
    return [row for table in tables for block in table.iter(10_000 * stride) for row in block[::stride].to_pylist()]


class Batches:
    """An endless sequence of collated batches, each of rows of like length."""

    def __init__(self, parts: Sequence[Part], collator: Collator, batch_size: int, seed: int) -> None:
        self.parts, self.collator, self.batch_size, self.seed = parts, collator, batch_size, seed
        self.starts = np.cumsum([0, *(len(part.rows) for part in parts)])
        self.lengths = np.concatenate([part.rows.with_format("arrow")["length"].to_numpy() for part in parts])
        self.counts = [max(1, round(len(part.rows) * part.weight)) for part in parts]
        self.per_epoch = -(-sum(self.counts) // batch_size)
        self._epoch = -1

    def _plan(self, epoch: int) -> None:
        rng = np.random.default_rng([self.seed, epoch])
        drawn = [
            start + np.resize(rng.permutation(len(part.rows)), count)
            for part, start, count in zip(self.parts, self.starts, self.counts, strict=False)
        ]
        self._rows = rng.permutation(np.concatenate(drawn))
        self._order, self._epoch = rng.permutation(self.per_epoch), epoch

    def row_numbers(self, number: int) -> np.ndarray:
        epoch, place = divmod(number, self.per_epoch)
        if epoch != self._epoch:
            self._plan(epoch)
        group, place = divmod(self._order[place], _SORTED_BATCHES)
        size = _SORTED_BATCHES * self.batch_size
        rows = self._rows[group * size : (group + 1) * size]
        return rows[self.lengths[rows].argsort(kind="stable")][place * self.batch_size : (place + 1) * self.batch_size]

    def __getitem__(self, number: int) -> dict[str, Tensor]:
        numbers = self.row_numbers(number)
        owners = self.starts.searchsorted(numbers, side="right") - 1
        rows: Rows = []
        for owner in np.unique(owners):
            columns = self.parts[owner].rows[(numbers[owners == owner] - self.starts[owner]).tolist()]
            rows += [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
        return self.collator(rows, random.Random(f"{self.seed} {number}"))
