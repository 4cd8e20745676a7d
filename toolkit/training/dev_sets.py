"""The triples that a paraphraser's checkpoints are chosen on."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from itertools import islice
from statistics import mean
from typing import NamedTuple

from paraform.data.exemplars import mine_exemplars
from paraform.data.tables import FileOptions, Table
from paraform.metrics.overlap import corpus_bleu
from paraform.text.tags import letter_tags
from paraform.text.words import check_sentence, folded_words
from paraform.training.batches import Part, Rows, sample_rows

_POOL = 30_000


class Triple(NamedTuple):
    source: str
    exemplar: str
    reference: str


def read_triples(path: str, options: FileOptions, limit: int | None = None) -> list[Triple]:
    table, triples = Table(path, Triple._fields, options=options), []
    for row in islice(table.complete_rows(), limit):
        try:
            triples.append(Triple(*(check_sentence(row.cells[name], name) for name in Triple._fields)))
        except ValueError as error:
            raise ValueError(f"{table.where(row)}: {error}") from None
    if not triples:
        raise ValueError(f"{path} has no rows.")
    return triples


def _hold_out(parts: Sequence[Part], limit: int) -> list[Triple]:
    """Takes the last twentieth of each part's pairs out of it, up to `limit` in all, and mines their exemplars."""
    paired = [part for part in parts if part.rows[0]["source"]]
    total = sum(len(part.rows) for part in paired)
    held: Rows = []
    for part in paired:
        size = len(part.rows)
        count = min(-(-size // 20), -(-limit * size // total), size - 1)
        held += part.rows.select(range(size - count, size)).to_list() if count else []
        part.rows = part.rows.select(range(size - count))
    if not held:
        raise ValueError("There are too few pairs to hold some out. Bring more, or a --dev-file.")
    pool = sample_rows(parts, _POOL, ["target", "target_tags"])
    references, candidates = (
        [(folded_words(row["target"]), letter_tags(row["target_tags"])) for row in rows] for rows in (held, pool)
    )
    chosen = mine_exemplars(references, candidates)
    return [
        Triple(row["source"], pool[index]["target"], row["target"]) for row, index in zip(held, chosen, strict=True)
    ]


def load_dev_sets(args: Namespace, parts: Sequence[Part]) -> list[list[Triple]]:
    options = FileOptions(args.encoding, {role: name for role, name in args.column if role in Triple._fields})
    return [read_triples(path, options, args.dev_rows) for path in args.dev_file] or [_hold_out(parts, args.dev_rows)]


def mean_bleu(dev_sets: list[list[Triple]], paraphrase: Callable[[list[Triple]], list[str]]) -> float:
    return mean(corpus_bleu(paraphrase(triples), [triple.reference for triple in triples]) for triples in dev_sets)
