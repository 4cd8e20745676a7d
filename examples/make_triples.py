"""Make a benchmark from pairs of paraphrases, by mining an exemplar for each (Chen et al. 2019, section 6.2).

The exemplar is the pool's sentence whose tags are nearest the reference's, among those that share at most one content
word with it. Each is used once, while the pool lasts.
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from paraform.data.exemplars import Tagged, mine_exemplars, says_something_else
from paraform.data.outputs import open_output, refuse_to_overwrite
from paraform.data.tables import FileOptions, Table, free_name, is_table, read_sentences
from paraform.data.writers import as_json, delimited_bytes
from paraform.pipelines.parsing import Parser, load_parser
from paraform.text.words import check_sentence, folded_words
from paraform_cli.errors import run
from paraform_cli.options import add_file_options, file_options

PAIR = ("source", "target")
DELIMITERS = {".tsv": "\t", ".csv": ","}
BLOCK = 20_000


def parse_arguments(argv: Sequence[str] | None) -> Namespace:
    parser = ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--pairs", required=True, help="source and target; the target becomes the reference")
    add("--pool", nargs="+", help="a sentence a line, or tables with a text or source column (default: the pairs)")
    add("--output", type=Path, help="a .tsv, .csv or .jsonl file (default: TSV on standard output)")
    add("--device", default="cpu")
    add_file_options(parser)
    args = parser.parse_args(argv)
    if args.output and args.output.suffix.lower() not in (*DELIMITERS, ".jsonl"):
        parser.error("--output must end in .tsv, .csv or .jsonl")
    if args.output and not args.output.parent.is_dir():
        parser.error(f"there is no folder {args.output.parent} for --output")
    return args


def read_pairs(table: Table) -> list[dict[str, Any]]:
    pairs = []
    for row in table.complete_rows():
        try:
            pairs.append(row.cells | {name: check_sentence(row.cells[name], name) for name in PAIR})
        except ValueError as error:
            raise ValueError(f"{table.where(row)}: {error}") from None
    if not pairs:
        raise ValueError(f"{table.path} has no rows.")
    return pairs


def pool_sentences(path: str, options: FileOptions) -> Iterator[str]:
    if not is_table(path, "source", options):
        yield from read_sentences(path, options)
        return
    table = Table(path, [], ["text", *PAIR], options)
    if not (columns := [name for name in table.wanted if name in table.columns]):
        raise ValueError(f"{path} has no column 'text' or 'source'. If it has another name, pass --column text=NAME.")
    yield from (row.cells[name] for row in table.complete_rows() for name in columns if row.cells[name])


def read_pool(paths: list[str], options: FileOptions) -> list[str]:
    pool, too_long = [], 0
    for text in dict.fromkeys(text for path in paths for text in pool_sentences(path, options)):
        try:
            pool.append(check_sentence(text))
        except ValueError:
            too_long += 1
    if too_long:
        print(f"Left out {too_long:,} of the pool's sentences, which are too long to tag.", file=sys.stderr)
    return pool


def tag(parser: Parser, texts: list[str]) -> list[Tagged]:
    tagged: list[Tagged] = []
    for start in tqdm(range(0, len(texts), BLOCK), "Tagging", delay=5, mininterval=5):
        sentences = [list(map(sys.intern, folded_words(text))) for text in texts[start : start + BLOCK]]
        tagged += zip(sentences, parser.tag(sentences), strict=True)
    return tagged


def main(argv: Sequence[str] | None = None) -> None:
    args = parse_arguments(argv)
    options, pool_files = file_options(args), args.pool or [args.pairs]
    refuse_to_overwrite(args.output, [args.pairs, *pool_files])
    table = Table(args.pairs, PAIR, options=options)
    pairs, texts = read_pairs(table), read_pool(pool_files, options)

    parser = load_parser(device=args.device)
    references, pool = tag(parser, [pair["target"] for pair in pairs]), tag(parser, texts)
    chosen = mine_exemplars(references, pool)
    alike = sum(not says_something_else(ours[0], pool[i][0]) for ours, i in zip(references, chosen, strict=True))
    if (repeated := len(chosen) - len(set(chosen))) or alike:
        print(f"The pool is small: {repeated:,} exemplars repeat, and {alike:,} share content.", file=sys.stderr)

    names, carried = ["source", "exemplar", "reference"], [name for name in table.columns if name not in PAIR]
    for name in carried:
        names.append(free_name(f"{name} (original)" if name.lower() in names[:3] else name, names))
    rows = [
        [pair["source"], texts[index], pair["target"], *map(pair.get, carried)]
        for pair, index in zip(pairs, chosen, strict=True)
    ]
    if delimiter := DELIMITERS.get(args.output.suffix.lower() if args.output else ".tsv"):
        data = delimited_bytes([names, *rows], delimiter)
    else:
        data = "".join(as_json(dict(zip(names, row, strict=True))) + "\n" for row in rows).encode()
    with open_output(args.output, {}) as output:
        output.write(data, len(rows), 0)


if __name__ == "__main__":
    run(main)
