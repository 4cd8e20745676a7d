"""What paraform's `evaluate` modules share.

Import this module rather than its class: `evaluate.load` takes the first metric class that it finds in a file.
"""

import inspect
from collections.abc import Sequence
from typing import Any

import datasets
import evaluate


def _texts(name: str, column: Sequence[Any]) -> list[str]:
    """`evaluate`'s own text metrics take a list of references for each row, so a list of one is taken too."""
    if isinstance(column, str):
        raise ValueError(f"{name} must be a list of texts, not one text.")
    texts = [text[0] if isinstance(text, list | tuple) and len(text) == 1 else text for text in column]
    for row, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise ValueError(f"{name}, row {row}: it must be one text, not {type(text).__name__}.")
    return texts


class TextMetric(evaluate.Metric):
    """Its description is the docstring of the subclass."""

    inputs = ("predictions", "references")

    def _info(self) -> evaluate.MetricInfo:
        about = inspect.getdoc(self) or ""
        return evaluate.MetricInfo(
            description=about.partition("\n")[0],
            citation="",
            inputs_description=about,
            features=datasets.Features({name: datasets.Value("string") for name in self.inputs}),
        )

    def add_batch(self, **columns: Any) -> None:
        """Add rows to be scored by `compute`."""
        if missing := [name for name in self.inputs if columns.get(name) is None]:
            raise ValueError(f"{self.name} needs {missing[0]}.")
        columns |= {name: _texts(name, columns[name]) for name in self.inputs}
        if len({len(columns[name]) for name in self.inputs}) > 1:
            raise ValueError(f"There are {' and '.join(f'{len(columns[name]):,} {name}' for name in self.inputs)}.")
        if len(columns["predictions"]):
            super().add_batch(**columns)

    def add(self, *, prediction: Any = None, reference: Any = None, **others: Any) -> None:
        """Add one row to be scored by `compute`."""
        row = {"predictions": prediction, "references": reference, **others}  # `combine` passes the plural names
        self.add_batch(**{name: [row.get(name)] for name in self.inputs})

    def _finalize(self) -> None:
        if self.writer is None and self.num_process == 1:
            raise ValueError("There are no predictions to score.")
        super()._finalize()
