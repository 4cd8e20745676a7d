"""Score a parser on the twentieth of a treebank that train_parser.py holds out, or on all of it."""

from argparse import ArgumentParser
from collections.abc import Sequence

from paraform.configuration.configuration_base import MAX_WORDS
from paraform.data.treebank import split_treebank
from paraform.metrics.brackets import bracket_scores
from paraform.pipelines.parsing import load_parser
from paraform_cli.errors import run
from paraform_cli.printing import format_table


def main(argv: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--trees", nargs="+", required=True, help="files of bracketed trees")
    parser.add_argument("--all", action="store_true", help="score every tree: for files that it was not trained on")
    parser.add_argument("--model", default="parser", help="a shipped name, a folder or a Hub id")
    parser.add_argument("--encoding", default="utf-8")
    args = parser.parse_args(argv)

    rows = [["", "trees", "labelled F1", "tag accuracy"]]
    for path in args.trees:
        split = split_treebank([path], args.encoding)
        gold = [tree for part in split.values() for tree in part] if args.all else split["test"]
        if not gold:
            raise ValueError(f"{path} has no trees to score.{'' if args.all else ' None is held out: try --all.'}")
        if odd := [tree for tree in gold if not len(tree.tags()) == len(tree.words()) <= MAX_WORDS]:
            raise ValueError(f"{path} has a tree that lacks words or has over {MAX_WORDS}: {str(odd[0])[:80]}")
        scores = bracket_scores(load_parser(args.model).parse([tree.words() for tree in gold]), gold)
        rows.append([path, f"{len(gold):,}", f"{scores['f1']:.1f}", f"{scores['tag_accuracy']:.1f}"])
    print(format_table(rows))


if __name__ == "__main__":
    run(main)
