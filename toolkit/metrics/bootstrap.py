"""A bootstrap that streams: each resample weighs each row by a Poisson(1) draw, so only totals are kept."""

import numpy as np

CONFIDENCE = 95


class Bootstrap:
    """Totals of the rows' statistics. Systems that share a row share its weights, which pairs them."""

    def __init__(self, shape: tuple[int, ...], resamples: int, seed: int) -> None:
        self._random = np.random.default_rng(seed)
        self._totals = np.zeros((1 + resamples, *shape))
        self._rows = np.zeros(1 + resamples)

    def add(self, statistics: np.ndarray) -> None:
        """`statistics` is [rows, *shape]. The result does not depend on how rows are split between calls."""
        weights = np.ones((len(statistics), len(self._rows)))
        weights[:, 1:] = self._random.poisson(size=weights[:, 1:].shape)
        self._totals += np.tensordot(weights, statistics, (0, 0))
        self._rows += weights.sum(0)

    def totals(self) -> tuple[np.ndarray, np.ndarray]:
        """[1 + resamples, *shape], the data as it is first, and the rows in each. Empty resamples are left out."""
        return self._totals[self._rows > 0], self._rows[self._rows > 0]


def interval(scores: np.ndarray) -> list[float]:
    """The percentile interval, from a score followed by its resamples."""
    return np.percentile(scores, [50 - CONFIDENCE / 2, 50 + CONFIDENCE / 2]).tolist()


def p_value(differences: np.ndarray) -> float:
    """Two-sided, from a difference followed by its resamples: how often those stray from it as far as it is from 0."""
    observed = differences[0]
    return float(1 + np.sum(np.abs(differences[1:] - observed) >= abs(observed) - 1e-9)) / len(differences)
