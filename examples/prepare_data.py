"""Clean and tag a file of pairs or sentences, and make pairs from it by rule (voice, clause order, fronting).

For NAME it writes NAME.tsv (or NAME.txt, for sentences) and NAME.rules.tsv, which the training scripts read.
"""

import random
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path

from paraform.data.cleaning import is_clean, is_faithful, mend_tokens, share_names
from paraform.data.tables import Table, is_table, read_sentences
from paraform.data.treebank import read_trees
from paraform.data.writers import delimited_bytes
from paraform.loading import choose_device
from paraform.pipelines.parsing import load_parser
from paraform.text.rules import rewrites
from paraform.text.spacing import join_words
from paraform.text.truecasing import Truecaser
from paraform.text.words import folded_words, split_words
from paraform.training.pairs import SIDES, TAG_COLUMNS
from paraform_cli.errors import run
from paraform_cli.options import add_file_options, at_least, file_options

Tagged = tuple[list[str], list[str]]
# The share that is kept of the forms that suit almost any sentence, which would crowd out the rest.
COMMON_FORMS = {"question": 0.05, "statement": 0.3, "cleft": 0.15, "indirect": 0.2, "modal": 0.25}


def parse_arguments() -> Namespace:
    arguments = ArgumentParser(description=__doc__)
    add = arguments.add_argument
    add("file", type=Path, help="columns `source` and `target`, or a sentence a line")
    add("--output-dir", type=Path, required=True)
    add(
        "--overlap",
        type=at_least(0, float, 1),
        default=0.3,
        help="the share of content that a pair must have in common",
    )
    add("--max-words", type=at_least(2, int, 150), default=36)
    add("--rows", type=at_least(0, int), help="keep a random sample of the clean rows")
    add("--rule-rows", type=at_least(0, int), default=0, help="sentences to parse for pairs made by rule")
    add("--case-from", type=Path, action="append", default=[], help="cased sentences or .trees: write running text")
    add("--seed", type=int, default=0)
    add("--device")
    add_file_options(arguments)
    return arguments.parse_args()


def read_clean_rows(args: Namespace, paired: bool) -> list[list[list[str]]]:
    if paired:
        table = Table(args.file, SIDES, options=file_options(args))
        texts = [[row.cells[side] for side in SIDES] for row in table.complete_rows()]
    else:
        texts = [[text] for text in read_sentences(args.file, file_options(args))]
    rows = [[folded_words(mend_tokens(text)) for text in row] for row in dict.fromkeys(map(tuple, texts))]
    rows = [row for row in rows if all(is_clean(words) and len(words) <= args.max_words for words in row)]
    rows = [row for row in rows if not paired or is_faithful(row[0], row[1], args.overlap)]
    print(f"{args.file}: {len(rows):,} of {len(texts):,} rows are fit to train on.", file=sys.stderr)
    return rows


def cased_sentences(args: Namespace) -> Iterable[Sequence[str]]:
    for path in args.case_from:
        if path.suffix == ".trees":
            yield from (tree.words() for tree in read_trees(path, args.encoding))
        else:
            yield from map(split_words, read_sentences(path, file_options(args)))


def write_pairs(path: Path, pairs: Iterable[Sequence[Tagged]], truecase: Truecaser | None) -> None:
    with open(path, "wb") as file:
        file.write(delimited_bytes([[*SIDES, *TAG_COLUMNS]], "\t"))
        for pair in pairs:
            texts = [join_words(truecase(words, tags)) if truecase else " ".join(words) for words, tags in pair]
            # Where running text splits into other words, the training script tags it afresh.
            tags = [" ".join(t) if folded_words(text) == w else "" for text, (w, t) in zip(texts, pair, strict=True)]
            file.write(delimited_bytes([[*texts, *tags]], "\t"))


def main() -> None:
    args = parse_arguments()
    paired = is_table(args.file, "source", file_options(args))
    output = args.output_dir / f"{args.file.stem}.{'tsv' if paired else 'txt'}"
    if output.resolve() == args.file.resolve():
        raise ValueError(f"{output} is the input. Choose another --output-dir.")
    parser, rng = load_parser(device=str(choose_device(args.device))), random.Random(args.seed)
    truecase = Truecaser(cased_sentences(args)) if args.case_from else None
    rows = read_clean_rows(args, paired)
    rng.shuffle(rows)
    args.output_dir.mkdir(parents=True, exist_ok=True)

    kept = rows[: args.rows]
    if paired:
        sides = [[row[side] for row in kept] for side in (0, 1)]
        tagged = (zip(sentences, parser.tag(sentences), strict=True) for sentences in sides)
        write_pairs(output, (pair for pair in zip(*tagged, strict=True) if share_names(*pair)), truecase)
    else:
        output.write_text("".join(" ".join(words) + "\n" for [words] in kept), encoding="utf-8")

    if args.rule_rows:
        sentences = list(dict.fromkeys(tuple(words) for row in reversed(rows) for words in row))[: args.rule_rows]
        pairs = []
        for tree in parser.parse(list(map(list, sentences))):
            for form, words, tags in rewrites(tree):
                if rng.random() < COMMON_FORMS.get(form, 1):
                    pairs.append(((tree.words(), tree.tags()), (words, tags)))
        write_pairs(output.with_suffix(".rules.tsv"), pairs, truecase)


if __name__ == "__main__":
    run(main)
