"""transformers' `Pipeline` around an engine that takes text and does its own batching."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import asdict
from itertools import islice
from typing import Any, ClassVar

from transformers import Pipeline

Candidates = list[dict[str, Any]]

_ROWS_AT_ONCE = 1024


class TextPipeline(Pipeline):
    """A subclass gives `engine`, whose `run` takes what `preprocess` returns."""

    _load_tokenizer: Any = True
    _load_processor: Any = False
    _load_image_processor: Any = False
    _load_video_processor: Any = False
    _load_feature_extractor: Any = False

    row_options: ClassVar[tuple[str, ...]]  # these may differ from row to row
    call_options: ClassVar[tuple[str, ...]]
    engine: Any

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        options.pop("local_files_only", None)  # `pipeline()` has used it, and passes it on
        known = (*self.row_options, *self.call_options)
        if unknown := sorted(options.keys() - known):
            raise ValueError(f"The {self.task} pipeline has no option {unknown[0]!r}. It has: {', '.join(known)}.")
        for_rows = {name: options.pop(name) for name in self.row_options if name in options}
        return for_rows, options, {}

    def _request(self, row: Any, options: dict[str, Any]) -> Any:
        if not isinstance(row, Mapping):
            return self.preprocess(row, **options)
        if "source" not in row or row.keys() - {"source", *self.row_options}:
            raise ValueError(
                f"A row needs 'source' and may have {', '.join(self.row_options)}, but this one has: "
                f"{', '.join(map(str, row))}. From a dataset, pass one column, such as dataset['text']."
            )
        own = {name: value for name, value in row.items() if name != "source" and value is not None}
        return self.preprocess(row["source"], **options | own)

    def _forward(self, input_tensors: Any, **options: Any) -> Any:
        return self.engine.run(input_tensors, **options)

    def postprocess(self, model_outputs: Any, **_: Any) -> Candidates:
        return [asdict(candidate) for candidate in model_outputs.candidates]

    def _stream(self, rows: Iterable[Any], for_rows: dict[str, Any], for_call: dict[str, Any]) -> Iterator[Candidates]:
        waiting, done = iter(rows), 0
        while chunk := list(islice(waiting, max(_ROWS_AT_ONCE, for_call.get("batch_size", 0)))):
            for result in self._forward([self._request(row, for_rows) for row in chunk], **for_call):
                if result.error:
                    warnings.warn(f"Row {done} has no candidates: {result.error}", stacklevel=3)
                done += 1
                yield self.postprocess(result)

    def __call__(self, inputs: Any, *, batch_size: int | None = None, **options: Any) -> Any:  # type: ignore[override]
        """For one text or row, its candidates. For a list or a column, a list of those; for an iterator, an iterator.

        One input that cannot be done raises ValueError. Among many, it keeps its place, empty, with a warning.
        """
        for_rows, for_call, _ = self._sanitize_parameters(**options)
        for_rows, for_call = self._preprocess_params | for_rows, self._forward_params | for_call
        if (batch_size := self._batch_size if batch_size is None else batch_size) is not None:
            if not isinstance(batch_size, int) or batch_size < 1:
                raise ValueError(f"batch_size must be a whole number of at least 1, not {batch_size!r}.")
            for_call["batch_size"] = batch_size
        if isinstance(inputs, str | bytes | Mapping) or not isinstance(inputs, Iterable | Sized):
            [result] = self._forward([self._request(inputs, for_rows)], **for_call)
            if result.error:
                raise ValueError(result.error)
            return self.postprocess(result)
        stream = self._stream(inputs, for_rows, for_call)  # type: ignore[arg-type]  # KeyDataset iterates by index
        return list(stream) if isinstance(inputs, Sized) else stream
