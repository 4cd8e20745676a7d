"""Users' pairs and sentences as tagged rows on disk, which training reads through `datasets`.

A row has `source`, `target`, their `_tags` (a letter a word) and a `length`. A plain sentence has an empty source.
"""

import hashlib
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import datasets
import pyarrow as pa
from filelock import FileLock
from tqdm import tqdm

from paraform.data.outputs import digest
from paraform.data.tables import FileOptions, Table, read_sentences
from paraform.loading import checkpoint_path
from paraform.metrics.overlap import bleu_from_statistics, bleu_statistics
from paraform.pipelines.parsing import load_parser
from paraform.text.tags import TAG_IDS, tag_letters
from paraform.text.words import spaceless_words
from paraform.training.batches import Part

SIDES = ("source", "target")
TAG_COLUMNS = ("source_tags", "target_tags")

_SCHEMA = pa.schema([*((name, pa.string()) for name in (*SIDES, *TAG_COLUMNS)), ("length", pa.int16())])
_BLOCK = 10_000
_CACHE_VERSION = 1

Cells = tuple[str, dict[str, Any]]  # where the row is, and its columns


def _file_rows(path: str, options: FileOptions) -> Iterator[Cells]:
    table = Table(path, SIDES, TAG_COLUMNS, options)
    return ((table.where(row), row.cells) for row in table.complete_rows())


def _text_rows(path: str, options: FileOptions) -> Iterator[Cells]:
    return ((path, {"source": "", "target": text}) for text in read_sentences(path, options))


def _dataset_rows(name: str, rows: datasets.Dataset, options: FileOptions) -> Iterator[Cells]:
    columns = {side: options.columns.get(side, side) for side in SIDES}
    for side, column in columns.items():
        if column not in rows.column_names:
            found = ", ".join(rows.column_names)
            raise ValueError(f"{name} has no column {column!r}. Its columns are: {found}. Pass --column {side}=NAME.")
    for number, row in enumerate(rows.select_columns(list(columns.values())), 1):
        for column, value in row.items():
            if not isinstance(value, str) or not value.strip():
                raise ValueError(f"{name}, row {number}: its {column} is empty or is not text.")
        yield f"{name}, row {number}", {side: row[column] for side, column in columns.items()}


def _given_tags(where: str, cells: dict[str, Any], side: str, words: list[str]) -> str | None:
    tags = (cells.get(f"{side}_tags") or "").upper().split()
    if tags and (len(tags) != len(words) or not TAG_IDS.keys() >= set(tags)):
        raise ValueError(f"{where}: {side}_tags must hold a Penn tag for each of these words: {' '.join(words)}")
    return tag_letters(tags) if tags or not words else None


def _convert(block: list[Cells], args: Namespace, raw: bool, device: str) -> list[dict[str, Any]]:
    rows, untagged = [], []
    for where, cells in block:
        words = {side: spaceless_words(cells[side]) for side in SIDES}
        if max(map(len, words.values())) > args.max_words:
            continue
        if args.max_bleu is not None and bleu_from_statistics(bleu_statistics(*words.values())) > args.max_bleu:
            continue
        row: dict[str, Any] = {"length": len(words["source"] or words["target"]) + len(words["target"])}
        for side in SIDES:
            row[side] = cells[side] if raw else " ".join(words[side])
            row[f"{side}_tags"] = _given_tags(where, cells, side, words[side])
            if row[f"{side}_tags"] is None:
                untagged.append((row, f"{side}_tags", words[side]))
        rows.append(row)
    if untagged:
        found = load_parser(device=device).tag([words for _, _, words in untagged])
        for (row, column, _), tags in zip(untagged, found, strict=True):
            row[column] = tag_letters(tags)
    return rows


def _cached(name: str, key: object, rows: Iterable[Cells], args: Namespace, raw: bool, device: str) -> datasets.Dataset:
    parser = digest(Path(checkpoint_path("parser")) / "model.safetensors")
    settings = (_CACHE_VERSION, key, parser, raw, args.max_words, args.max_bleu, args.encoding, args.column)
    folder = Path(datasets.config.HF_DATASETS_CACHE) / "paraform"
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{hashlib.sha256(repr(settings).encode()).hexdigest()[:32]}.arrow"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            unfinished, read = path.with_suffix(".part"), 0
            remaining = iter(tqdm(rows, f"Reading {Path(name).name}", unit=" rows", delay=5, mininterval=5))
            with pa.ipc.new_stream(str(unfinished), _SCHEMA) as writer:
                while block := list(islice(remaining, _BLOCK)):
                    writer.write_table(pa.Table.from_pylist(_convert(block, args, raw, device), _SCHEMA))
                    read += len(block)
            path.with_suffix(".count").write_text(str(read))
            unfinished.replace(path)
    kept, read = datasets.Dataset.from_file(str(path)), int(path.with_suffix(".count").read_text())
    limits = f"--max-words {args.max_words}" + (
        f" or --max-bleu {args.max_bleu:g}" if args.max_bleu is not None else ""
    )
    if not len(kept):
        raise ValueError(f"{name} has no rows to train on" + (f": all are over {limits}." if read else "."))
    if len(kept) < read:
        print(f"{name}: left out {read - len(kept):,} of {read:,} rows, which are over {limits}.", file=sys.stderr)
    return kept


def load_parts(args: Namespace, device: str, raw: bool = False) -> list[Part]:
    """From the arguments of `add_pair_arguments`. Text is folded words between spaces, unless `raw`."""
    options, parts = FileOptions(args.encoding, dict(args.column)), []
    for reader, files in ((_file_rows, args.train_file), (_text_rows, args.text_file)):
        for path, weight in files:
            key, rows = (reader.__name__, digest(path)), reader(path, options)
            parts.append(Part(path, _cached(path, key, rows, args, raw, device), weight))
    if args.dataset:
        dataset = datasets.load_dataset(args.dataset, args.dataset_config, split=args.dataset_split)
        rows = _dataset_rows(args.dataset, dataset, options)
        parts.append(Part(args.dataset, _cached(args.dataset, dataset._fingerprint, rows, args, raw, device)))
    return parts
